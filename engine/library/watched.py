"""The folders that a library watches, and the files that watching must not bring in."""

import os
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from shotseek.engine.library.library import StoredLibrary

Stamp = tuple[int, int]  # a file's size, and when it was modified, in nanoseconds


@dataclass(frozen=True)
class WatchedFolder:
    """With how the videos that arrive in it are cut."""

    path: Path
    whole_files: bool = False
    sensitivity: float | None = None


class Declined(NamedTuple):
    stamp: Stamp
    removed: bool  # by a person, and not skipped


def load_watched(library: StoredLibrary) -> list[WatchedFolder]:
    """In order of path, so a folder comes before those inside it."""
    with library.database.reading() as connection:
        rows = connection.execute("SELECT path, whole_files, sensitivity FROM watched_folders ORDER BY path")
        return [WatchedFolder(Path(os.fsdecode(path)), bool(whole), sensitivity) for path, whole, sensitivity in rows]


def save_watched(library: StoredLibrary, folder: WatchedFolder) -> None:
    with library.database.writing() as connection:
        values = os.fsencode(folder.path), folder.whole_files, folder.sensitivity
        connection.execute("INSERT OR REPLACE INTO watched_folders VALUES (?, ?, ?)", values)


def forget_watched(library: StoredLibrary, folder: Path) -> bool:
    """Returns whether it was watched."""
    with library.database.writing() as connection:
        return connection.execute("DELETE FROM watched_folders WHERE path = ?", (os.fsencode(folder),)).rowcount > 0


def load_declined(library: StoredLibrary) -> dict[str, Declined]:
    """By path."""
    with library.database.reading() as connection:
        rows = connection.execute("SELECT path, size, modified, removed FROM declined_files")
        return {os.fsdecode(path): Declined((size, modified), bool(removed)) for path, size, modified, removed in rows}


def decline(library: StoredLibrary, stamps: Mapping[Path, Stamp]) -> None:
    """For files that indexing has looked at and not taken."""
    if stamps:
        with library.database.writing() as connection:
            rows = ((os.fsencode(path), *stamp) for path, stamp in stamps.items())
            connection.executemany("INSERT INTO declined_files VALUES (?, ?, ?, 0)", rows)


def decline_removed(connection: sqlite3.Connection, video_ids: Iterable[int]) -> None:
    """Call before the videos are deleted."""
    query = "INSERT INTO declined_files SELECT path, size, modified, 1 FROM videos WHERE id = ? AND NOT guest"
    connection.executemany(query, ((each,) for each in video_ids))


def forget_declined(connection: sqlite3.Connection, paths: Iterable[Path]) -> None:
    connection.executemany("DELETE FROM declined_files WHERE path = ?", ((os.fsencode(each),) for each in paths))
