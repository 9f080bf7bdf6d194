"""Learning from a library's coding, and labelling the rest."""

from collections.abc import Iterable

import numpy as np
from scipy.ndimage import uniform_filter1d

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.coding_rules import one_frame
from shotseek.engine.library.groups import Group, groups_of
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.segments import LabelledSpan, Segments, bouts, persons_segments, whole_video
from shotseek.engine.streams.local import local_motion
from shotseek.engine.timeline import Span

_STEP = 0.2  # seconds
_FOLDS = 5
_MOST_DOUBTS = 200


def segment(
    library: StoredLibrary,
    catalogue: Catalogue,
    coding: Coding,
    progress: Progress,
    video_ids: Iterable[int] | None = None,
) -> Segments:
    found = persons_segments(catalogue, coding, video_ids)
    taught = [each for each in catalogue.videos if any(bouts(coding, group, each) for group in found.groups)]
    if not taught:
        raise ShotseekError("There is nothing to learn from yet. Label some ranges first.")
    _fill(found, catalogue, coding, coding, taught, list(found.in_videos), progress)
    machines = [each for own in found.in_videos.values() for each in own if not each.by_person]
    found.doubts.extend(each.span for each in sorted(machines, key=lambda each: each.confidence)[:_MOST_DOUBTS])
    return found


def held_out(library: StoredLibrary, catalogue: Catalogue, coding: Coding, progress: Progress) -> Segments:
    """The machine's segments alone for the coded videos, each by a model that never saw that video's coding."""
    groups = groups_of(catalogue, coding)
    coded = [
        each
        for each in catalogue.videos
        if coding.fully_coded(each) or any(bouts(coding, group, each) for group in groups)
    ]
    unknown = {each: {group.name: [whole_video(catalogue, each)] for group in groups} for each in coded}
    found = Segments(groups, {each: [] for each in coded}, unknown)
    for fold in range(min(_FOLDS, len(coded))):
        tested = coded[fold::_FOLDS]
        _fill(found, catalogue, coding, Coding(), [each for each in coded if each not in tested], tested, progress)
    return found


def _fill(
    found: Segments,
    catalogue: Catalogue,
    coding: Coding,
    standing: Coding,
    taught: list[int],
    asked: list[int],
    progress: Progress,
) -> None:
    for group in found.groups:
        progress.report("Segmenting")
        if not any(bouts(coding, group, each) for each in taught):
            continue
        steps = np.vstack([_steps(catalogue, each) for each in taught])
        targets = np.vstack([_targets(catalogue, coding, group, each) for each in taught])
        known = targets.any(axis=1)
        means = targets[known].T @ steps[known] / (targets[known].sum(axis=0)[:, None] + 1e-6)
        for video_id in asked:
            scores = -np.square(_steps(catalogue, video_id)[:, None] - means).sum(axis=2)
            odds = np.exp(scores - scores.max(axis=1, keepdims=True)) * targets.any(axis=0) + 1e-12
            best, track = odds.argmax(axis=1), catalogue.videos[video_id].track
            edges = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist(), len(best)]
            free = Stretches(found.unknown[video_id][group.name])
            for first, end in zip(edges, edges[1:]):  # noqa: B905, RUF007
                if best[first] < len(group.labels):
                    label = group.labels[best[first]]
                    confidence = float((odds[first:end, best[first]] / odds[first:end].sum(axis=1)).mean())
                    for part in free.inside(Span(video_id, track.ticks(first * _STEP), track.ticks(end * _STEP))):
                        for span in standing.rejected(label, video_id).outside(part):
                            kept = one_frame(track, span) if group.point else span
                            found.in_videos[video_id].append(LabelledSpan(kept, label, confidence, False))
            found.in_videos[video_id].sort()
            found.unknown[video_id][group.name] = []


def _steps(catalogue: Catalogue, video_id: int) -> np.ndarray:
    rows = StepRows.of(catalogue, local_motion.STREAM)
    steps = uniform_filter1d(rows.seen(rows.in_videos(np.array([video_id])).numbers()), 5, axis=0)
    return 2 * steps / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-3)


def _targets(catalogue: Catalogue, coding: Coding, group: Group, video_id: int) -> np.ndarray:
    targets = np.zeros((len(_steps(catalogue, video_id)), len(group.labels) + 1))
    seconds, classes = catalogue.videos[video_id].track.seconds, np.eye(len(group.labels) + 1)
    said = [(span, -1) for span in coding.fully_coded(video_id)]
    said += [(each.span, group.labels.index(each.label)) for each in bouts(coding, group, video_id)]
    for span, number in said:
        first = round(seconds(span.start) / _STEP)
        targets[first : max(round(seconds(span.end) / _STEP), first + 1)] = classes[number]
    return targets
