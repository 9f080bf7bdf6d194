"""Adding files and folders to a library."""

import os
import shutil
from collections import defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import wait
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.indexing.discovery import find_footage
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import SourceFile, Video
from shotseek.engine.library.stores import current_stores
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.parallel import core_count
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress

_POLL_SECONDS = 0.1


@dataclass
class IndexReport:
    """What became of each file. `skipped` and `damaged` give the cause; a damaged file is also in `added`."""

    added: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    relinked: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    damaged: dict[Path, str] = field(default_factory=dict)
    shots: int = 0

    def summary(self) -> str:
        counts = {
            f"Indexed {counted(len(self.added), 'file')} into {counted(self.shots, 'shot')}.": self.added,
            f"{counted(len(self.unchanged), 'file')} already indexed.": self.unchanged,
            f"{counted(len(self.relinked), 'moved file')} relinked.": self.relinked,
            f"{counted(len(self.skipped), 'file')} skipped.": self.skipped,
        }
        return " ".join(sentence for sentence, files in counts.items() if files) or "Found no footage."

    def problems(self) -> list[str]:
        return [f"Skipped {path}: {cause}." for path, cause in self.skipped.items()] + [
            f"Indexed the readable part of {path}: {cause}." for path, cause in self.damaged.items()
        ]


@dataclass(frozen=True)
class _Job:
    source: SourceFile
    replacing: Video | None


def index_footage(
    library: StoredLibrary,
    paths: Iterable[str | os.PathLike[str]],
    *,
    whole_files: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
) -> IndexReport:
    """Each video is committed as it is finished, so cancelling keeps the work done so far."""
    progress = progress or Progress()
    if workers is not None and workers < 1:
        raise ShotseekError("There must be at least one worker.")
    files, errors = find_footage(paths, progress)
    report = IndexReport(skipped={Path(error.filename): cause_of(error) for error in errors})
    try:
        with LibraryWriter(library) as writer:
            jobs = _plan(library, writer, files, report, progress)
            with Workers(workers or core_count()) as pool:
                _run(jobs, pool, writer, whole_files, report, progress)
    except OSError as error:
        raise ShotseekError(f"Cannot write to the library {library.folder}: {cause_of(error)}.") from error
    return report


def _plan(
    library: StoredLibrary, writer: LibraryWriter, files: list[Path], report: IndexReport, progress: Progress
) -> list[_Job]:
    """Settle the files that need no decoding, and return the rest."""
    catalogue = library.catalogue()
    by_path = {video.path: video for video in catalogue.videos.values()}
    by_content = defaultdict(list)
    for video in catalogue.videos.values():
        by_content[video.source.fingerprint].append(video)

    jobs = []
    for number, path in enumerate(files):
        progress.report("Checking files", number / len(files))
        known = by_path.get(path)
        try:
            source = _identify(path, known)
        except OSError as error:
            report.skipped[path] = cause_of(error)
            continue
        twins = by_content[source.fingerprint]
        if known is None and (known := next((twin for twin in twins if _is_now_at(twin, path)), None)):
            twins.remove(known)
        complete = known and all(catalogue.has(known.id, store) for store in current_stores())
        if not known or not complete or known.source.fingerprint != source.fingerprint:
            jobs.append(_Job(source, known))
        elif known.path != path and not known.path.exists():
            writer.relink(known, source)
            report.relinked.append(path)
        else:
            if known.path == path and known.source != source:
                writer.relink(known, source)
            report.unchanged.append(path)
    return jobs


def _identify(path: Path, known: Video | None) -> SourceFile:
    status = path.stat()
    if not path.is_file():
        raise OSError("it is not an ordinary file")
    if known and (known.source.size, known.source.modified) == (status.st_size, status.st_mtime_ns):
        return known.source
    return SourceFile.of(path)


def _is_now_at(video: Video, path: Path) -> bool:
    """Given the same content: has it moved there, or is that a link to it? A copy is another video."""
    return not video.path.exists() or video.path.samefile(path)


def _run(
    jobs: list[_Job], pool: Workers, writer: LibraryWriter, whole: bool, report: IndexReport, progress: Progress
) -> None:
    """Videos are stored in order of path, so that ids do not depend on which worker was quicker."""
    total_bytes, done_bytes = sum(job.source.size for job in jobs) or 1, 0
    waiting = deque(
        (job, pool.submit(job.source.path, writer.scratch / str(number), whole=whole))
        for number, job in enumerate(jobs)
    )
    while waiting:
        job, task = waiting[0]
        path = job.source.path
        under_way = sum(each.source.size * its.share_done() for each, its in islice(waiting, 4 * core_count()))
        stage = f"Indexing {path.name}, {len(jobs) - len(waiting) + 1:,} of {len(jobs):,}"
        progress.report(stage, (done_bytes + under_way) / total_bytes)
        if not wait([task.result], _POLL_SECONDS).done:
            continue
        waiting.popleft()
        done_bytes += job.source.size
        try:
            analysed = task.result.result()
        except UnreadableVideoError as error:
            report.skipped[path] = str(error)
        else:
            writer.add(job.source, analysed, replacing=job.replacing)
            report.added.append(path)
            report.shots += len(analysed.shots)
            if analysed.damage:
                report.damaged[path] = analysed.damage
        shutil.rmtree(task.spool, ignore_errors=True)
