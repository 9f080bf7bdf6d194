"""Adding files and folders to a library, and cutting its videos again."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.carrying import MarkCarrier
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.decoding import decode
from shotseek.engine.indexing.discovery import existing, find_footage
from shotseek.engine.indexing.planning import AnalysisJob, is_in_place, plan
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.sidecars import update_sidecars, without_sidecars
from shotseek.engine.indexing.vocabulary import ready_vocabulary
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.progress import Progress


def index_footage(
    library: StoredLibrary,
    paths: Iterable[str | os.PathLike[str]],
    *,
    whole_files: bool = False,
    sensitivity: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    report: IndexReport | None = None,
) -> IndexReport:
    """Each video is committed as it is finished, so cancelling keeps the work done so far.

    `report` is filled in as the work goes, for a caller that wants it even after a cancel.
    """
    progress, report = progress or Progress(), report or IndexReport()
    asked = Cutting.asked_for(whole_files, sensitivity)
    roots = existing(paths)
    files, errors = find_footage(roots, progress)
    files = without_sidecars(files)
    report.skipped |= {Path(error.filename): cause_of(error) for error in errors}
    with LibraryWriter(library) as writer, Workers(writer.scratch, count=workers, scheduler=scheduler) as pool:
        jobs = plan(writer, files, asked, report, progress)
        known = {video.path for video in library.catalogue().videos.values()}.difference(files)
        folders = set(roots)
        report.missing = sorted(path for path in known if folders.intersection(path.parents) and not path.exists())
        run_jobs(writer, pool, jobs, report, progress)
        update_sidecars(library, files, report, progress)
    return report


def import_cuts(
    library: StoredLibrary, cuts: Mapping[Video, list[int]], progress: Progress, report: IndexReport | None = None
) -> IndexReport:
    """Give videos these boundaries, in ticks. They are decoded again, as features follow the shots. Marks stay."""
    report, jobs = report or IndexReport(), []
    with LibraryWriter(library) as writer, Workers(writer.scratch) as pool:
        for video, boundaries in cuts.items():
            cutting = Cutting.imported(boundaries)
            if video.cutting == cutting.label:
                report.unchanged.append(video.path)
            elif is_in_place(video):
                jobs.append(AnalysisJob(video.source.as_now(), video, cutting))
            else:
                report.skipped[video.path] = "it is missing, or has changed since it was indexed"
        run_jobs(writer, pool, jobs, report, progress)
    return report


def run_jobs(
    writer: LibraryWriter, pool: Workers, jobs: list[AnalysisJob], report: IndexReport, progress: Progress
) -> None:
    active = writer.library.catalogue().vocabulary if jobs and all(job.guest for job in jobs) else None
    record = active or ready_vocabulary(writer, pool, jobs, report, progress)
    if record is None:
        return
    catalogue = writer.library.catalogue()
    readable = [job for job in jobs if job.source.path not in report.skipped]
    for job, outcome in decode(pool, catalogue, record, readable, progress, "Indexing"):
        path, old = job.source.path, job.replacing
        if isinstance(outcome, UnreadableVideoError):
            report.skipped[path] = str(outcome)
            continue
        changed = old and old.source.fingerprint != job.source.fingerprint
        carrier = MarkCarrier(catalogue, old, outcome) if old and changed else None
        writer.add(job.source, outcome, replacing=old, cutting=job.cutting.label, carry=carrier, guest=job.guest)
        report.added.append(path)
        report.shots += len(outcome.shots)
        if outcome.damage:
            report.damaged[path] = outcome.damage
        if carrier and (note := carrier.note()):
            report.notes.append(note)
