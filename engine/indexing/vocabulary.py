"""Keeping a library's vocabulary fit for its footage as it grows."""

import math
from pathlib import Path

import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.analysis import encode_again, sample_points
from shotseek.engine.indexing.planning import Job, is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.workers import Task, Workers
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import SourceFile, Video
from shotseek.engine.library.vocabularies import VocabularyRecord
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.progress import Progress

MOST_PIECES = 320  # in a sample
_LEAST_PIECES = 48  # are taken if the footage holds them
# Learning again means decoding the old videos again. Doing so only at such growth keeps that a small part of the work.
_GROWTH_FROM_FULL_SAMPLE, _GROWTH_FROM_SMALL_SAMPLE = 8, 3


def ready_vocabulary(
    writer: LibraryWriter, pool: Workers, jobs: list[Job], report: IndexReport, progress: Progress
) -> VocabularyRecord | None:
    """The vocabulary to encode new footage with, learned now if need be. None if there is no readable footage."""
    catalogue = writer.library.catalogue()
    replaced = {job.replacing.id for job in jobs if job.replacing}
    staying = [video for video in catalogue.videos.values() if video.id not in replaced]
    sources = [video.source for video in staying] + [job.source for job in jobs]
    active = catalogue.vocabulary
    record = next((each for each in catalogue.vocabularies if each.readable and not each.active), None)
    if active and not record and not _outgrown(active, sources):
        return active

    if absent := [video for video in staying if not is_in_place(video)]:
        if active:
            report.notes.append(f"Learning from the larger library waits until {absent[0].path} is back.")
            return active
        staying = [video for video in staying if video not in absent]
    if record is None or _outgrown(record, sources):
        record, unreadable = _learn(writer, pool, sources, progress)
        report.skipped |= {
            job.source.path: unreadable[job.source.path] for job in jobs if job.source.path in unreadable
        }
    if record is None:
        return active
    failed = _encode_again(writer, pool, record, staying, progress)
    if failed and active:
        report.notes.append(f"Learning from the larger library waits until {failed[0].path} can be read.")
        return active
    writer.activate(record)
    report.relearned = bool(staying)
    return record


def _outgrown(record: VocabularyRecord, sources: list[SourceFile]) -> bool:
    growth = _GROWTH_FROM_FULL_SAMPLE if record.pieces > MOST_PIECES / 2 else _GROWTH_FROM_SMALL_SAMPLE
    return len(sources) >= growth * record.files or sum(source.size for source in sources) >= growth * record.bytes


def _learn(
    writer: LibraryWriter, pool: Workers, sources: list[SourceFile], progress: Progress
) -> tuple[VocabularyRecord | None, dict[Path, str]]:
    """Returns the vocabulary, and the files that could not be read with their causes."""
    from shotseek.engine.features.local.learning import learn_vocabulary  # scikit-learn takes a second to import

    # In order of content: as good as a seeded draw, and the same whatever the files are called.
    ordered = sorted(sources, key=lambda source: source.fingerprint)
    unreadable: dict[Path, str] = {}
    for first in range(0, len(ordered), MOST_PIECES):  # goes round again only if none could be read
        chosen = ordered[first : first + MOST_PIECES]
        shares = np.sqrt([source.size + 1 for source in chosen])
        shares /= shares.sum()
        tasks = [
            Task(
                source.path,
                share,
                sample_points,
                {"least": math.ceil(_LEAST_PIECES * share), "most": max(1, int(MOST_PIECES * share))},
            )
            for source, share in zip(chosen, shares.tolist(), strict=True)
        ]
        outcomes = dict(pool.run(tasks, "Sampling", progress))
        sample = [points for task in tasks if isinstance(found := outcomes[task], list) for points in found]
        unreadable |= {task.path: str(found) for task, found in outcomes.items() if not isinstance(found, list)}
        if sample:
            size = len(sources), sum(source.size for source in sources), len(sample)
            return writer.add_vocabulary(learn_vocabulary(sample, progress).to_bytes(), *size), unreadable
    return None, unreadable


def _encode_again(
    writer: LibraryWriter, pool: Workers, record: VocabularyRecord, videos: list[Video], progress: Progress
) -> list[Video]:
    """Goes on from where an earlier run stopped. Returns the videos that could not be read."""
    catalogue = writer.library.catalogue()
    options = {"record": record, "vocabulary": catalogue.stores[record.store("vocabulary")]}
    tasks = {
        Task(video.path, video.source.size, encode_again, {"cuts": _cuts(catalogue, video), **options}): video
        for video in videos
        if not catalogue.has(video.id, record.store("pieces"))
    }
    failed = []
    for task, outcome in pool.run(list(tasks), "Updating", progress):
        if isinstance(outcome, UnreadableVideoError):
            failed.append(tasks[task])
        else:
            writer.extend(tasks[task], outcome)
    return failed


def _cuts(catalogue: Catalogue, video: Video) -> list[int]:
    rows = catalogue.rows_of(video.id)
    return catalogue.shots["start"][rows.start + 1 : rows.stop].tolist()
