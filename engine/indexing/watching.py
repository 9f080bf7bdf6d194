"""Noticing the footage that arrives in watched folders."""

import os
import stat
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.discovery import files_under, has_footage_suffix
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.watched import Stamp, WatchedFolder, load_declined, load_watched
from shotseek.engine.progress import Progress

SETTLING_SECONDS = 2.0  # FAT keeps a file's date no more finely


class Watcher:
    """For one thread at a time. It remembers its last look, to tell a file that is whole from one that is growing."""

    def __init__(self, library: StoredLibrary, settling_seconds: float = SETTLING_SECONDS) -> None:
        self._library, self._settling = library, settling_seconds
        self._seen: dict[tuple[str, Stamp, int], float] = {}  # since when each file has been as it is

    def look(self, progress: Progress | None = None) -> list[Path]:
        """The files that are new or changed, and are as they were at an earlier look. No file is opened.

        Each is given at every look until it has been indexed or skipped. So the first look gives none.
        """
        if not (folders := [each.path for each in load_watched(self._library)]):
            self._seen = {}
            return []
        progress, catalogue, declined = progress or Progress(), self._library.catalogue(), load_declined(self._library)
        known = catalogue.derived(
            "stamps", lambda: {str(each.path): each.source.stamp for each in catalogue.videos.values()}
        )
        seen, ready = {}, []
        for path in {
            file for folder in folders for file in files_under(folder, [], progress) if has_footage_suffix(file)
        }:
            progress.check()
            with suppress(OSError):
                status, refusal = os.stat(path), declined.get(path)  # noqa: PTH116
                stamp = status.st_size, status.st_mtime_ns
                if stamp == known.get(path) or (refusal and (refusal.removed or refusal.stamp == stamp)):
                    continue
                # A copier may give a file its full size and its old date first. Then only this third time moves.
                state, now = (path, stamp, status.st_ctime_ns), time.monotonic()
                seen[state] = self._seen.get(state, now)
                whole = stat.S_ISREG(status.st_mode) and status.st_size > 0
                if whole and state in self._seen and now - seen[state] >= self._settling:
                    ready.append(Path(path))
        self._seen = seen
        return sorted(ready)


def stamp_of(path: Path) -> Stamp | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def cutting_for(path: Path, watched: Sequence[WatchedFolder]) -> Cutting | None:
    """That of the innermost watched folder that holds a file. They are in order of path."""
    folder = next((each for each in reversed(watched) if path.is_relative_to(each.path)), None)
    return Cutting.asked_for(folder.whole_files, folder.sensitivity) if folder else None
