"""From scored spans to hits that do not overlap."""

from bisect import bisect_left

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.moments.judge import Judge

_LEAST_LEFT = 0.6  # of a span, once better ones have taken their part
_DIP = 0.1  # in score, across a join that is no break
_LIKE = 0.25  # in score, between two parts of one event
_GAP = 0.5  # of the examples' length


def without_overlaps(spans: np.ndarray, scores: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span gives way to marks and to better spans, and goes if little is left. In order of video and time."""
    taken: list[tuple[int, int, int]] = []
    for video_id, start, end in sorted(marks.tolist()):
        if taken and taken[-1][0] == video_id and taken[-1][2] > start:
            taken[-1] = (video_id, taken[-1][1], max(end, taken[-1][2]))
        else:
            taken.append((video_id, start, end))
    kept = {}
    best_first = np.argsort(-scores, kind="stable")
    for (video_id, start, end), score in zip(spans[best_first].tolist(), scores[best_first].tolist(), strict=True):
        place = bisect_left(taken, (video_id, (start + end) // 2))
        first, stop = start, end
        if place and taken[place - 1][0] == video_id:
            first = max(start, taken[place - 1][2])
        if place < len(taken) and taken[place][0] == video_id:
            stop = min(end, taken[place][1])
        if stop - first >= _LEAST_LEFT * (end - start):
            taken.insert(place, (video_id, first, stop))
            kept[taken[place]] = score
    return np.array(sorted(kept), SPAN_TYPE), np.array([kept[span] for span in sorted(kept)])


def joined(
    judge: Judge, spans: np.ndarray, scores: np.ndarray, rows: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Neighbours in one shot become one hit where the span across their join matches as well as they do.

    So an action that goes on is one hit, and one that is done twice is two.
    """
    middles = (spans["start"] + spans["end"]) // 2
    near = spans["start"][1:] - spans["end"][:-1] <= _GAP * (spans["end"] - spans["start"])[1:]
    pairs = np.flatnonzero(near & (np.diff(rows) == 0) & (np.abs(np.diff(scores)) <= _LIKE))
    bridges = spans[pairs]
    bridges["start"], bridges["end"] = middles[pairs], middles[pairs + 1]
    unbroken = judge.scores(bridges, progress) >= (scores[pairs] + scores[pairs + 1]) / 2 - _DIP
    firsts = np.delete(np.arange(len(spans)), pairs[unbroken] + 1)
    hits = spans[firsts]
    hits["end"] = np.maximum.reduceat(spans["end"], firsts)
    return hits, np.maximum.reduceat(scores, firsts), rows[firsts]
