"""Adding files and folders to a library."""

import os
from collections.abc import Iterable
from pathlib import Path

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.indexing.analysis import analyse
from shotseek.engine.indexing.discovery import existing, find_footage
from shotseek.engine.indexing.planning import Job, plan
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.vocabulary import ready_vocabulary
from shotseek.engine.indexing.workers import Task, Workers
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.parallel import core_count
from shotseek.engine.progress import Progress


def index_footage(
    library: StoredLibrary,
    paths: Iterable[str | os.PathLike[str]],
    *,
    whole_files: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    report: IndexReport | None = None,
) -> IndexReport:
    """Each video is committed as it is finished, so cancelling keeps the work done so far.

    `report` is filled in as the work goes, for a caller that wants it even after a cancel.
    """
    progress, report = progress or Progress(), report or IndexReport()
    if workers is not None and workers < 1:
        raise ShotseekError("There must be at least one worker.")
    roots = existing(paths)
    files, errors = find_footage(roots, progress)
    report.skipped |= {Path(error.filename): cause_of(error) for error in errors}
    try:
        with LibraryWriter(library) as writer, Workers(workers or core_count(), writer.scratch) as pool:
            jobs = plan(library.catalogue(), writer, files, report, progress)
            known = {video.path for video in library.catalogue().videos.values()}.difference(files)
            folders = set(roots)
            report.missing = sorted(path for path in known if folders.intersection(path.parents) and not path.exists())
            _decode(jobs, pool, writer, whole_files, report, progress)
    except OSError as error:
        raise ShotseekError(f"Cannot write to the library {library.folder}: {cause_of(error)}.") from error
    return report


def _decode(
    jobs: list[Job], pool: Workers, writer: LibraryWriter, whole: bool, report: IndexReport, progress: Progress
) -> None:
    record = ready_vocabulary(writer, pool, jobs, report, progress)
    if record is None:
        return
    vocabulary = writer.library.catalogue().stores[record.store("vocabulary")]
    options = {"whole": whole, "record": record, "vocabulary": vocabulary}
    readable = [job for job in jobs if job.source.path not in report.skipped]
    tasks = {Task(job.source.path, job.source.size, analyse, options): job for job in readable}
    for task, outcome in pool.run(list(tasks), "Indexing", progress):
        job = tasks[task]
        if isinstance(outcome, UnreadableVideoError):
            report.skipped[task.path] = str(outcome)
            continue
        writer.add(job.source, outcome, replacing=job.replacing)
        report.added.append(task.path)
        report.shots += len(outcome.shots)
        if outcome.damage:
            report.damaged[task.path] = outcome.damage
