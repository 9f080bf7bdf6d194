"""Finding videos that have moved, without adding any."""

import os
from collections.abc import Iterable
from pathlib import Path

from shotseek.engine.indexing.discovery import existing, find_footage
from shotseek.engine.indexing.gathering import gather
from shotseek.engine.indexing.planning import is_in_place, plan
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.progress import Progress


def relink_footage(library: StoredLibrary, paths: Iterable[str | os.PathLike[str]], progress: Progress) -> IndexReport:
    """The report's `missing` are all the library's videos that are still not where they were."""
    files, others, errors = find_footage(existing(paths), progress)
    planned = IndexReport(skipped={Path(error.filename): cause_of(error) for error in errors})
    with LibraryWriter(library) as writer:
        before = library.catalogue().videos
        # Planning relinks, and leaves the rest as jobs.
        sequences = gather(library, {*files, *others}, None, progress)
        plan(writer, sequences.among(files), sequences, None, planned, progress)
        after = library.catalogue().videos
    return IndexReport(
        relinked=[video.path for video in after.values() if video.path != before[video.id].path],
        missing=[video.path for video in after.values() if not is_in_place(video)],
        skipped=planned.skipped,
        notes=planned.notes,
        outcome="No video had moved.",
    )
