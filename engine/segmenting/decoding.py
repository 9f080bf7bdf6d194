"""From a group's model to its segments in one video."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.coding_rules import one_frame
from shotseek.engine.library.groups import Group
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.features import Features
from shotseek.engine.segmenting.lessons import UNKNOWN, Lesson
from shotseek.engine.segmenting.model import GroupModel
from shotseek.engine.segmenting.segments import LabelledSpan, unknown_time
from shotseek.engine.takes.steps import cut_up, ticks_at, whole_videos, widened
from shotseek.engine.timeline import Span

with deferred_imports():
    from scipy.ndimage import uniform_filter1d
    from scipy.signal import find_peaks

_STEPS_AT_ONCE, _OVERLAP = 4096, 256
_TEMPER = 0.3  # neighbouring steps say much the same, so at their full weight the HMM is far too sure
_DOUBT_STEPS = 15
_LEAST_DOUBT = 0.02


@dataclass(frozen=True)
class Decoded:
    segments: list[LabelledSpan]
    doubts: list[tuple[float, Span]]


def decode(
    features: Features, model: GroupModel, coding: Coding, group: Group, video_id: int, progress: Progress
) -> Decoded:
    """Only the time that `coding` leaves open gets segments."""
    catalogue = features.views.catalogue
    unknown = Stretches(unknown_time(catalogue, coding, group, video_id))
    if not unknown:
        return Decoded([], [])
    lesson = Lesson.of(catalogue, coding, group, video_id)
    states, confidences = _states(features, model, lesson, video_id, progress)
    free = lesson.slots == UNKNOWN
    classes, shortest = np.where(free, model.chains.classes[states], UNKNOWN), model.chains.shortest
    edges = np.flatnonzero(np.concatenate([[True], (np.diff(classes) != 0) | (np.diff(states) < 0), [True]]))
    track, segments, reached = catalogue.videos[video_id].track, [], 0
    for first, end, own in zip(edges[:-1].tolist(), edges[1:].tolist(), classes[edges[:-1]].tolist(), strict=True):
        if own in (UNKNOWN, lesson.none) or end - first < min(shortest[own], len(states)):
            continue
        label = group.labels[own]
        # Next to a person's span it runs right up to that, though the steps do not.
        span = _span(
            catalogue, video_id, first - (first and not free[first - 1]), end + (not free[end : end + 1].all())
        )
        left = [each for part in unknown.inside(span) for each in coding.rejected(label, video_id).outside(part)]
        span = max(left, key=lambda each: each.end - each.start, default=Span(video_id, 0, 0))
        if span.end > reached:
            span, reached = Span(video_id, max(span.start, reached), span.end), span.end
            if group.point:
                span = one_frame(track, Span(video_id, (span.start + span.end) // 2, span.end))
            segments.append(LabelledSpan(span, label, round(float(confidences[first:end].mean()), 3), by_person=False))
    return Decoded(segments, _doubts(catalogue, video_id, (1 - confidences) * free, unknown))


def _states(
    features: Features, model: GroupModel, lesson: Lesson, video_id: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each step's state, and the chance that its class is right. A long video is done in parts that overlap."""
    catalogue, chains = features.views.catalogue, model.chains
    parts = cut_up(whole_videos(catalogue, np.array([video_id])), _STEPS_AT_ONCE)
    states, confidences = np.empty(len(lesson.slots), np.int32), np.empty(len(lesson.slots), np.float32)
    for (_, first, end), read in zip(parts.tolist(), widened(catalogue, parts, _OVERLAP), strict=True):
        progress.check()
        evidence = model.evidence(model.scores(features.rows(read[None])))
        constraints = model.constraints(lesson, read["first"], read["end"])
        sure, tempered = (chains.posteriors(weight * evidence + constraints) for weight in (1, _TEMPER))
        own = slice(first - read["first"], end - read["first"])
        states[first:end], chances = chains.path(sure + tempered)[own], chains.by_class(tempered[own])
        confidences[first:end] = chances[np.arange(end - first), chains.classes[states[first:end]]]
    return states, confidences


def _doubts(catalogue: Catalogue, video_id: int, doubt: np.ndarray, unknown: Stretches) -> list[tuple[float, Span]]:
    """A few seconds around each peak. It may be in a segment, or where one was nearly found."""
    smooth = uniform_filter1d(doubt, _DOUBT_STEPS, mode="constant") * (doubt > 0)
    peaks = find_peaks(np.pad(smooth, 1), height=_LEAST_DOUBT, distance=2 * _DOUBT_STEPS)[0] - 1
    found = []
    for peak in peaks.tolist():
        parts = unknown.inside(_span(catalogue, video_id, peak - _DOUBT_STEPS // 2, peak + 1 + _DOUBT_STEPS // 2))
        found += [(float(smooth[peak]), max(parts, key=lambda each: each.end - each.start))] if parts else []
    return found


def _span(catalogue: Catalogue, video_id: int, first: int, end: int) -> Span:
    start, stop = ticks_at(catalogue, np.array([video_id]), np.array([first, end])).tolist()
    return Span(video_id, start, stop)
