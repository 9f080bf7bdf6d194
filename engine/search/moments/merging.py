"""From scored spans to hits that do not overlap."""

from bisect import bisect_left

import numpy as np

from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.order import unit_rows
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.moments.views import MOTION

_LEAST_LEFT = 0.75  # of a span, once better ones have taken their part
_GAP = 0.5  # of a span's length: across more, nothing is joined
_DIP = 0.25  # in score, across a join that is no break
_ALIKE = 0.8  # a cosine between the mean motions of two parts of one event


def without_overlaps(spans: np.ndarray, scores: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span gives way to marks and to better spans, and goes if little is left.

    Returns what is left, in order of video and time, and the place of each in `spans`.
    """
    taken: list[tuple[int, int, int]] = []
    for video_id, start, end in sorted(marks.tolist()):
        if taken and taken[-1][0] == video_id and taken[-1][2] > start:
            taken[-1] = (video_id, taken[-1][1], max(end, taken[-1][2]))
        else:
            taken.append((video_id, start, end))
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


def unbroken(model: SpanModel, spans: np.ndarray, scores: np.ndarray, progress: Progress) -> np.ndarray:
    """For each span but the last, in order of time: whether it and the next are matches that make one event.

    They do if they move alike, and the span across their join matches as well as they do. So an action that
    goes on is one hit, and one that is done twice is two.
    """
    lower = np.minimum(scores[:-1], scores[1:])
    gaps = spans["start"][1:] - spans["end"][:-1]
    found = (np.diff(spans["video_id"]) == 0) & (lower >= model.threshold)
    found &= gaps <= _GAP * (spans["end"] - spans["start"])[1:]
    if len(pairs := np.flatnonzero(found)):
        bridges, middles = spans[pairs], (spans["start"] + spans["end"]) // 2
        bridges["start"], bridges["end"] = middles[pairs], middles[pairs + 1]
        before, after = (unit_rows(model.views.means(MOTION, spans[pairs + side])) for side in (0, 1))
        alike = (before * after).sum(axis=1) >= _ALIKE
        found[pairs] = alike & (model.scores(bridges, progress) >= lower[pairs] - _DIP)
    return found
