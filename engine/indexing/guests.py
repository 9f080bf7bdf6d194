"""Examples from outside. The library keeps a copy and its features, but it is never listed, found or counted."""

import os
import shutil
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.indexer import run_jobs
from shotseek.engine.indexing.planning import AnalysisJob
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.catalogue import GUESTS
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import count_marks
from shotseek.engine.library.records import SourceFile, Video
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.progress import Progress

LARGEST = 2 * 10**9  # bytes
_KEPT_SECONDS = 7 * 24 * 3600  # for one that no search has marked


def admit(library: StoredLibrary, paths: Iterable[Path], progress: Progress) -> dict[Path, Video]:
    """Where the library has a file's content already, that video stands for it. A lost copy is made again."""
    sources = {path: _identified(path) for path in paths}
    known = _by_content(library)
    if new := {each.fingerprint: each for each in sources.values() if each.fingerprint not in known}:
        library.database.require_writable()
        with LibraryWriter(library) as writer, Workers(writer.scratch, count=min(2, len(new))) as pool:
            _send_away(writer, keeping={each.fingerprint for each in sources.values()})
            jobs = {
                each.path: AnalysisJob(_copied(library, each), None, Cutting.whole(), guest=True)
                for each in new.values()
            }
            run_jobs(writer, pool, list(jobs.values()), report := IndexReport(), progress)
            for path, job in jobs.items():
                if cause := report.skipped.get(job.source.path):
                    shutil.rmtree(job.source.path.parent)
                    raise ShotseekError(f"Cannot use {path} as an example: {cause}.")
        known = _by_content(library)
    for source in sources.values():
        if (video := known[source.fingerprint]).guest and not video.path.exists():
            video.path.parent.mkdir(parents=True, exist_ok=True)
            os.utime(shutil.copyfile(source.path, video.path), ns=(video.source.modified,) * 2)
    return {path: known[each.fingerprint] for path, each in sources.items()}


def _identified(path: Path) -> SourceFile:
    try:
        source = SourceFile.of(path)
    except OSError as error:
        raise ShotseekError(f"Cannot use {path} as an example: {cause_of(error)}.") from error
    if source.size > LARGEST:
        raise ShotseekError(
            f"{path} is over {LARGEST // 10**9} GB. Add it as footage, and mark the part that you want."
        )
    return source


def _by_content(library: StoredLibrary) -> dict[str, Video]:
    """Footage comes before guests."""
    return {video.source.fingerprint: video for video in reversed(library.catalogue().videos.values())}


def _copied(library: StoredLibrary, source: SourceFile) -> SourceFile:
    target = library.folder / GUESTS / source.fingerprint[:12] / source.path.name
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source.path, target)
    return replace(source, path=target, modified=target.stat().st_mtime_ns)


def _send_away(writer: LibraryWriter, keeping: set[str]) -> None:
    marked, guests = (
        count_marks(writer.library),
        (each for each in writer.library.catalogue().videos.values() if each.guest),
    )
    unused = [each for each in guests if each.id not in marked and each.source.fingerprint not in keeping]
    if old := [each for each in unused if time.time() - each.source.modified / 1e9 > _KEPT_SECONDS]:
        writer.remove(each.id for each in old)
        for each in old:
            shutil.rmtree(each.path.parent, ignore_errors=True)
