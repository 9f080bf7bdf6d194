"""Adding files and folders to a library, and cutting its videos again."""

import os
from collections.abc import Container, Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.carrying import MarkCarrier
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.decoding import decode
from shotseek.engine.indexing.discovery import existing, find_footage, notes_on
from shotseek.engine.indexing.gathering import drop_stills, gather, with_their_frames
from shotseek.engine.indexing.planning import AnalysisJob, is_in_place, plan
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.sidecars import passed_over, update_sidecars, without_sidecars
from shotseek.engine.indexing.vocabulary import ready_vocabulary
from shotseek.engine.indexing.watching import stamp_of
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.library.watched import Stamp, decline, load_declined, load_watched
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.media.sequences import sequence_rate_of
from shotseek.engine.precompiling import compiling_meanwhile
from shotseek.engine.progress import Progress


def index_footage(
    library: StoredLibrary,
    paths: Iterable[str | os.PathLike[str]],
    *,
    whole_files: bool = False,
    sensitivity: float | None = None,
    sequence_rate: float | str | Fraction | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    report: IndexReport | None = None,
    leaving: Container[str] = (),
) -> IndexReport:
    """Each video is committed as it is finished, so cancelling keeps the work done so far.

    `report` is filled in as the work goes, for a caller that wants it even after a cancel.
    `leaving` are the paths of files that a person has removed from the library.
    """
    progress, report = progress or Progress(), report or IndexReport()
    asked = Cutting.asked_for(whole_files, sensitivity)
    rate = None if sequence_rate is None else sequence_rate_of(sequence_rate)
    roots = existing(paths)
    found, others, errors = find_footage(roots, progress)
    sequences = gather(library, {path for path in (*found, *others) if str(path) not in leaving}, rate, progress)
    others = sorted(set(others) - sequences.files)
    report.passed_over |= passed_over(found, others)
    report.notes += notes_on(others)
    if rate and not sequences.sources:
        report.notes.append("Found no numbered pictures and no stacks, so the sequence rate was not used.")
    report.passed_over |= {path: "it was removed from the library" for path in found if str(path) in leaving}
    files = without_sidecars([path for path in found if str(path) not in leaving])
    stamps = _stamps(files, progress)
    report.skipped |= {Path(error.filename): cause_of(error) for error in errors}
    with (
        compiling_meanwhile(progress),
        LibraryWriter(library) as writer,
        Workers(writer.scratch, count=workers, scheduler=scheduler) as pool,
    ):
        jobs = plan(writer, files := sequences.among(files), sequences, asked, report, progress)
        known = {video.path for video in library.catalogue().videos.values()}.difference(files)
        known -= {video.path for video in sequences.renamed.values()}
        folders = set(roots)
        report.missing = sorted(path for path in known if folders.intersection(path.parents) and not path.exists())
        run_jobs(writer, pool, jobs, report, progress)
        drop_stills(writer, sequences, report)
        _decline_the_rest(library, stamps)
        update_sidecars(library, files, report, progress)
    return report


def index_watched(library: StoredLibrary, progress: Progress, report: IndexReport, **options: Any) -> None:
    """As `index_footage` on the watched folders, but the videos that a person has removed stay out."""
    folders = {each.path: os.path.isdir(each.path) for each in load_watched(library)}  # noqa: PTH112 (never raises)
    report.notes += [f"The watched folder {path} is out of reach." for path, there in folders.items() if not there]
    if roots := [path for path, there in folders.items() if there]:
        removed = with_their_frames({path: each for path, each in load_declined(library).items() if each.removed})
        index_footage(library, roots, progress=progress, report=report, leaving=removed, **options)


def _stamps(files: list[Path], progress: Progress) -> dict[Path, Stamp]:
    stamps = {}
    for path in files:
        progress.check()
        if stamp := stamp_of(path):
            stamps[path] = stamp
    return stamps


def _decline_the_rest(library: StoredLibrary, stamps: dict[Path, Stamp]) -> None:
    """Files that were skipped, or are links to footage. One that changed or went away meanwhile has another chance."""
    held = {video.path: video.source.stamp for video in library.catalogue().videos.values()}
    decline(library, {path: own for path, own in stamps.items() if held.get(path) != own and stamp_of(path) == own})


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
        retimed = old and changed and old.source.sequence_rate and old.source.contents == job.source.contents
        carrier = MarkCarrier(catalogue, old, outcome) if old and changed and not retimed else None
        carry = (lambda span, _: span) if retimed else carrier  # a sequence's ticks count its frames
        writer.add(job.source, outcome, replacing=old, cutting=job.cutting.label, carry=carry, guest=job.guest)
        report.notes += outcome.notes
        report.added.append(path)
        report.shots += len(outcome.shots)
        if outcome.damage:
            report.damaged[path] = outcome.damage
        if carrier and (note := carrier.note()):
            report.notes.append(note)
