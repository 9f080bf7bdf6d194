"""Adding videos to a library. There is one writer at a time; marks are saved beside it."""

import os
import shutil
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.library.stores import Store


@dataclass(frozen=True)
class AnalysedVideo:
    """A decoded video, ready to be stored."""

    track: Track
    shots: list[tuple[int, int, bool]]  # start, end, face
    keyframes: list[tuple[int, bool | None, int, int]]  # time, face, offset, size
    files: dict[str, Path]  # for each store, the bytes to append
    damage: str | None


class LibraryWriter:
    def __init__(self, library: StoredLibrary) -> None:
        self._library = library
        self._lock = FileLock(library.folder / "writer.lock", timeout=0)
        self.scratch = library.folder / "scratch"

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except Timeout:
            raise ShotseekError(
                f"Another Shotseek is indexing into {self._library.folder}. Try again when it has finished."
            ) from None
        shutil.rmtree(self.scratch, ignore_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._lock.release()

    def add(self, source: SourceFile, analysed: AnalysedVideo, *, replacing: Video | None) -> None:
        """Store a video, whole or not at all. One that replaces another takes over its id and marks."""
        with self._library.database.reading() as connection:
            sizes = dict(connection.execute("SELECT name, size FROM stores"))
        grown = []
        for name, path in analysed.files.items():
            with path.open("rb") as file:
                grown.append(Store(self._library.folder, name, sizes.get(name, 0)).append(file))

        with self._library.database.writing() as connection:
            video_id = _write_video(connection, source, analysed.track, replacing)
            connection.executemany(
                "INSERT INTO shots (video_id, start, end, face) VALUES (?, ?, ?, ?)",
                ((video_id, *shot) for shot in analysed.shots),
            )
            connection.executemany(
                "INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)", ((video_id, *row) for row in analysed.keyframes)
            )
            for store in grown:
                offset = sizes.get(store.name, 0)
                connection.execute(
                    "INSERT INTO stores VALUES (?, ?) ON CONFLICT DO UPDATE SET size = excluded.size",
                    (store.name, store.size),
                )
                connection.execute(
                    "INSERT INTO extents VALUES (?, ?, ?, ?)", (video_id, store.name, offset, store.size - offset)
                )
            connection.execute("UPDATE state SET revision = revision + 1")

    def relink(self, moves: Mapping[Video, SourceFile]) -> None:
        """Point videos at the same content under new names or dates. They may be taking each other's."""
        with self._library.database.writing() as connection:
            connection.executemany("UPDATE videos SET path = id WHERE id = ?", ((video.id,) for video in moves))
            connection.executemany(
                "UPDATE videos SET path = ?, modified = ? WHERE id = ?",
                ((os.fsencode(source.path), source.modified, video.id) for video, source in moves.items()),
            )
            connection.execute("UPDATE state SET revision = revision + 1")


def _write_video(connection: sqlite3.Connection, source: SourceFile, track: Track, old: Video | None) -> int:
    columns = """(path, fingerprint, size, modified, tick_numerator, tick_denominator,
                  origin, duration, width, height)"""
    slots = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    values = (
        *(os.fsencode(source.path), source.fingerprint, source.size, source.modified),
        *(*track.time_base.as_integer_ratio(), track.origin, track.duration, track.width, track.height),
    )
    if old is None:
        return connection.execute(f"INSERT INTO videos {columns} VALUES {slots} RETURNING id", values).fetchone()[0]

    connection.execute(f"UPDATE videos SET {columns} = {slots} WHERE id = ?", (*values, old.id))
    for table in ("shots", "keyframes", "extents"):
        connection.execute(f"DELETE FROM {table} WHERE video_id = ?", (old.id,))
    marks = connection.execute("DELETE FROM marks WHERE video_id = ? RETURNING *", (old.id,)).fetchall()
    for search_id, _, start, end, positive in marks:
        start, end = (min(track.ticks(old.track.seconds(time)), track.duration) for time in (start, end))
        if end > start:
            connection.execute(
                "INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?, ?)", (search_id, old.id, start, end, positive)
            )
    return old.id
