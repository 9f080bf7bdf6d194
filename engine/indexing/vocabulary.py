"""Keeping a library's vocabulary fit for its footage as it grows."""

from pathlib import Path

import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.decoding import decode, task_key
from shotseek.engine.indexing.outputs import Outputs
from shotseek.engine.indexing.planning import AnalysisJob, is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.sampling import probe, sample_points
from shotseek.engine.indexing.tasks import Task
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.marks import count_marks
from shotseek.engine.library.records import SourceFile, Video
from shotseek.engine.library.vocabularies import VocabularyRecord
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.progress import Progress
from shotseek.engine.streams.local.learning import learn_vocabulary
from shotseek.engine.streams.registry import decoded_streams

MOST_PIECES = 320  # in a sample
_PROBED = 64  # of the largest new files, before their size is believed
_MOST_LEFT_BEHIND = 0.1  # of the library
_LEAST_PIECES = 40  # are taken if the footage holds them
# Learning again means decoding the old videos again. Doing so only at such growth keeps that a small part of the work.
_GROWTH_FROM_FULL_SAMPLE, _GROWTH_FROM_SMALL_SAMPLE = 8, 3


def ready_vocabulary(
    writer: LibraryWriter, pool: Workers, jobs: list[AnalysisJob], report: IndexReport, progress: Progress
) -> VocabularyRecord | None:
    """The vocabulary to encode new footage with, learned now if need be. None if there is no readable footage."""
    catalogue = writer.library.catalogue()
    replaced = {job.replacing.id for job in jobs if job.replacing}
    staying = [video for video in catalogue.videos.values() if video.id not in replaced]
    active = catalogue.vocabulary
    record = next((each for each in catalogue.vocabularies if each.readable and not each.active), None)

    def sources() -> list[SourceFile]:
        return [video.source for video in staying] + [
            job.source for job in jobs if job.source.path not in report.skipped
        ]

    def must_wait(left_behind: list[Video]) -> bool:
        """A video that cannot be encoded again ranks last until it can, so there may be only a few, with no marks."""
        marked = count_marks(writer.library)
        few = len(left_behind) <= _MOST_LEFT_BEHIND * len(sources()) and all(v.id not in marked for v in left_behind)
        if active and not few:
            report.notes.append(
                f"Learning from the larger library waits until {left_behind[0].path} is back or removed."
            )
        return bool(active) and not few

    if active and not record:
        if _outgrown(active, sources()):
            report.skipped |= _unreadable(pool, [job.source for job in jobs], progress)
        if not _outgrown(active, sources()):
            return active
    absent = [video for video in staying if not is_in_place(video)]
    if must_wait(absent):
        return active
    if record is None or _outgrown(record, sources()):
        record, unreadable = _learn(writer, pool, sources(), progress)
        report.skipped |= {
            job.source.path: unreadable[job.source.path] for job in jobs if job.source.path in unreadable
        }
    if record is None:
        return active
    left_behind = absent + _encode_again(
        writer, pool, record, sorted(set(staying) - set(absent), key=lambda video: video.id), progress
    )
    if must_wait(left_behind):
        return active
    writer.activate(record)
    report.relearned = bool(staying)
    report.notes += [
        f"{video.path} could not be read, and ranks last until it is indexed again." for video in left_behind
    ]
    return record


def _size(sources: list[SourceFile]) -> tuple[int, int]:
    """Files and bytes of footage that moves. Stills say nothing about motion."""
    sizes = [source.size for source in sources if not source.is_still]
    return len(sizes), sum(sizes)


def _outgrown(record: VocabularyRecord, sources: list[SourceFile]) -> bool:
    growth = _GROWTH_FROM_FULL_SAMPLE if record.pieces > MOST_PIECES / 2 else _GROWTH_FROM_SMALL_SAMPLE
    files, size = _size(sources)
    if not files:
        return record.pieces < min(MOST_PIECES / 2, len(sources) / growth)
    return files >= growth * record.files or size >= growth * record.bytes


def _unreadable(pool: Workers, sources: list[SourceFile], progress: Progress) -> dict[Path, str]:
    largest = sorted(sources, key=lambda source: -source.size)[:_PROBED]
    tasks = [
        Task(source.path, 1, probe, {"sequence_rate": source.sequence_rate}, task_key(source, "probe"))
        for source in largest
    ]
    return {
        task.path: str(found) for task, found in pool.run(tasks, "Checking", progress) if not isinstance(found, list)
    }


def _learn(
    writer: LibraryWriter, pool: Workers, sources: list[SourceFile], progress: Progress
) -> tuple[VocabularyRecord | None, dict[Path, str]]:
    """Returns the vocabulary, and the files that could not be read with their causes."""
    # In order of content: as good as a seeded draw, and the same whatever the files are called.
    ordered = sorted(sources, key=lambda source: source.fingerprint)
    kinds = [[source for source in ordered if source.is_still == still] for still in (False, True)]
    unreadable: dict[Path, str] = {}
    # This goes round again only if none could be read.
    for chosen in (kind[first : first + MOST_PIECES] for kind in kinds for first in range(0, len(kind), MOST_PIECES)):
        shares = np.sqrt([source.size + 1 for source in chosen])
        shares /= shares.sum()
        tasks = [
            Task(
                source.path,
                share,
                sample_points,
                {
                    "least": _LEAST_PIECES * share,
                    "most": max(1, int(MOST_PIECES * share)),
                    "sequence_rate": source.sequence_rate,
                },
                task_key(source, "sample"),
            )
            for source, share in zip(chosen, shares.tolist(), strict=True)
        ]
        outcomes = dict(pool.run(tasks, "Sampling", progress))
        parts = [part for task in tasks if isinstance(found := outcomes[task], list) for part in found]
        sample = [points for part in parts for points in part]
        unreadable |= {task.path: str(found) for task, found in outcomes.items() if not isinstance(found, list)}
        if sample:
            size = *_size([source for source in sources if source.path not in unreadable]), len(sample)
            return writer.add_vocabulary(learn_vocabulary(sample, progress).to_bytes(), *size), unreadable
    return None, unreadable


def _encode_again(
    writer: LibraryWriter, pool: Workers, record: VocabularyRecord, videos: list[Video], progress: Progress
) -> list[Video]:
    """Goes on from where an earlier run stopped. Returns the videos that could not be read."""
    catalogue = writer.library.catalogue()
    outputs = Outputs(tuple(stream for stream in decoded_streams() if stream.learned))
    jobs = {
        AnalysisJob.again(catalogue, video, outputs): video
        for video in videos
        if not all(catalogue.has(video.id, store) for store in record.video_stores)
    }
    failed = []
    for job, outcome in decode(pool, catalogue, record, list(jobs), progress, "Updating"):
        if isinstance(outcome, UnreadableVideoError):
            failed.append(jobs[job])
        else:
            writer.extend(jobs[job], outcome)
    return failed
