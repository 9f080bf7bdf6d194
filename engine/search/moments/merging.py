"""From scored spans to hits that do not overlap."""

from bisect import bisect_left

import numpy as np

from shotseek.engine.progress import Progress
from shotseek.engine.search.moments.aspects import Aspect, means_of
from shotseek.engine.search.moments.span_model import SpanModel

_LEAST_LEFT = 0.75  # of a span, once better ones have taken their part
_GAP = 0.5  # of a span's length: across more, nothing is joined
_MATCH, _DIP = 0.4, 0.2  # shares of the examples' own likeness: the least in a part, and what a join may lose of it
_ALIKE = 0.8  # a cosine between two parts of one event, in the view that counts most


def without_overlaps(spans: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span gives way to better spans, and goes if little is left.

    Returns what is left, in order of video and time, and the place of each in `spans`.
    """
    taken: list[tuple[int, int, int]] = []
    kept = {}
    best_first = np.argsort(-scores, kind="stable")
    for (video_id, start, end), origin in zip(spans[best_first].tolist(), best_first.tolist(), strict=True):
        place = bisect_left(taken, (video_id, (start + end) // 2))
        first, stop = start, end
        if place and taken[place - 1][0] == video_id:
            first = max(start, taken[place - 1][2])
        if place < len(taken) and taken[place][0] == video_id:
            stop = min(end, taken[place][1])
        if stop - first >= _LEAST_LEFT * (end - start):
            taken.insert(place, (video_id, first, stop))
            kept[taken[place]] = origin
    return np.array(sorted(kept), spans.dtype), np.array([kept[span] for span in sorted(kept)], np.int64)


def unbroken(model: SpanModel, spans: np.ndarray, progress: Progress) -> np.ndarray:
    """For each span but the last, in order of time: whether it and the next are matches that make one event.

    They do if they are alike, and the span across their join is as like the examples as they are, edges apart.
    So an action that goes on is one hit, and one that is done twice is two.
    """
    gaps, lengths = spans["start"][1:] - spans["end"][:-1], spans["end"] - spans["start"]
    found = (np.diff(spans["video_id"]) == 0) & (gaps <= _GAP * np.maximum(lengths[:-1], lengths[1:]))
    if not found.any():
        return found
    near = np.append(found, False) | np.append(False, found)
    leading = list(means_of(model.views, spans[near]).values())[model.weighing.aspects[Aspect.MEAN].argmax()]
    found[found] = ((leading[:-1] * leading[1:]).sum(axis=1) >= _ALIKE)[np.append(found, False)[near][:-1]]
    if len(pairs := np.flatnonzero(found)):
        bridges, middles = spans[pairs], (spans["start"] + spans["end"]) // 2
        bridges["start"], bridges["end"] = middles[pairs], middles[pairs + 1]
        inside = model.weighing.inside()
        example = model.vectors(model.positives, progress, inside, model.lanes).mean(axis=0)
        before, after, across = (
            model.vectors(each, progress, inside) @ example / (example @ example + 1e-9)
            for each in (spans[pairs], spans[pairs + 1], bridges)
        )
        lower = np.minimum(before, after)
        found[pairs] = (lower >= _MATCH) & (across >= (1 - _DIP) * lower)
    return found
