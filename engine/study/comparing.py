"""One group of labels in one video, as a person coded it and as the machine did."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.evaluation.overlap import match
from shotseek.engine.library.groups import Group
from shotseek.engine.library.records import Video
from shotseek.engine.segmenting.segments import LabelledSpan
from shotseek.engine.study.bouts import by_label, covered_before, holding, ranges_of
from shotseek.engine.timeline import Span

with deferred_imports():
    from sklearn.metrics import confusion_matrix

LEAST_OVERLAP = 0.5  # the intersection over union at which two bouts are the same one
POINT_TOLERANCE = 1  # seconds within which two point events are


@dataclass(frozen=True, eq=False)
class Compared:
    video: Video
    group: Group
    has_background: bool  # whether the person said of any time that it has none of the labels
    # (labels + 1, labels + 1) seconds: the person's down, the machine's across, and "none" last. Points take none.
    confusion: np.ndarray
    bouts: np.ndarray  # (labels, 3): the person's, the machine's, and the pairs that match


def compare(
    video: Video, group: Group, persons: Sequence[LabelledSpan], machines: Sequence[LabelledSpan], time: Sequence[Span]
) -> Compared:
    """On the `time` that both judged, of which there is some."""
    judged, tick, size = ranges_of(time), float(video.track.time_base), len(group.labels) + 1
    true, found = (
        [ranges_of(each.span for each in own[label]) for label in group.labels]
        for own in map(by_label, (persons, machines))
    )
    length = int(np.ptp(judged, axis=1).sum())
    labelled = sum(np.ptp(covered_before(judged, ranges), axis=1).sum() for ranges in true)
    if group.point:
        reach = float(POINT_TOLERANCE / video.track.time_base)
        confusion = np.zeros((size, size))
        bouts = [_match_points(one[:, 0], other[:, 0], judged, reach) for one, other in zip(true, found, strict=True)]
    else:
        true, found = ([_closed_up(ranges, judged) for ranges in side] for side in (true, found))
        confusion = _confusion(true, found, length) * tick
        bouts = [
            (len(one), len(other), int((match(other, one, LEAST_OVERLAP) >= 0).sum()))
            for one, other in zip(true, found, strict=True)
        ]
    return Compared(video, group, labelled < length, confusion, np.array(bouts))


def _closed_up(ranges: np.ndarray, judged: np.ndarray) -> np.ndarray:
    """On a clock that runs in judged time alone, so that a bout across a gap in it stays one."""
    ranges = covered_before(judged, ranges)
    return ranges[ranges[:, 0] < ranges[:, 1]]


def _confusion(true: list[np.ndarray], found: list[np.ndarray], length: int) -> np.ndarray:
    edges = np.union1d(np.concatenate(true + found), [0, length])
    answers = np.full((2, len(edges) - 1), len(true))  # for each stretch in which neither changes
    for answer, side in zip(answers, (true, found), strict=True):
        for number, ranges in enumerate(side):
            for first, last in edges.searchsorted(ranges).tolist():
                answer[first:last] = number
    return confusion_matrix(*answers, labels=range(len(true) + 1), sample_weight=np.diff(edges))


def _match_points(true: np.ndarray, found: np.ndarray, judged: np.ndarray, reach: float) -> tuple[int, int, int]:
    """One that the machine puts just outside the judged time counts only if it matches."""
    true, inside = true[holding(judged, true)], holding(judged, found)
    matched, free = np.zeros(len(found), bool), 0
    for time, earliest in zip(true.tolist(), found.searchsorted(true - reach).tolist(), strict=True):
        free = max(free, earliest)  # giving each the earliest that it can take makes the most pairs
        if free < len(found) and found[free] <= time + reach:
            matched[free] = True
            free += 1
    return len(true), int((inside | matched).sum()), int(matched.sum())
