"""Adding videos to a library. There is one writer at a time; marks are saved beside it."""

import io
import os
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from shotseek.engine.errors import ShotseekError
from shotseek.engine.features.local.vocabulary import VERSION as VOCABULARY_VERSION
from shotseek.engine.library import shot_cache
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.library.stores import FOLDER, Store
from shotseek.engine.library.vocabularies import VocabularyRecord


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
        self.library = library
        self._lock = FileLock(library.folder / "writer.lock", timeout=0)
        self.scratch = library.folder / "scratch"

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except Timeout:
            raise ShotseekError(
                f"Another Shotseek is indexing into {self.library.folder}. Try again when it has finished."
            ) from None
        shutil.rmtree(self.scratch, ignore_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        """Stores that were dropped are deleted only now, since a search may have been reading them."""
        try:
            shutil.rmtree(self.scratch, ignore_errors=True)
            catalogue = self.library.catalogue()
            shot_cache.save(self.library.folder, catalogue.revision, catalogue.shots)
            for file in (self.library.folder / FOLDER).glob("*-v[0-9]*"):
                if file.name not in catalogue.stores:
                    with suppress(OSError):
                        file.unlink()
        finally:
            self._lock.release()

    def add(self, source: SourceFile, analysed: AnalysedVideo, *, replacing: Video | None) -> None:
        """Store a video, whole or not at all. One that replaces another takes over its id and marks."""
        grown = self._append(analysed.files)
        with self._changing() as connection:
            video_id = _write_video(connection, source, analysed.track, replacing)
            connection.executemany(
                "INSERT INTO shots (video_id, start, end, face) VALUES (?, ?, ?, ?)",
                ((video_id, *shot) for shot in analysed.shots),
            )
            connection.executemany(
                "INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)", ((video_id, *row) for row in analysed.keyframes)
            )
            _write_extents(connection, video_id, grown)

    def extend(self, video: Video, files: Mapping[str, Path]) -> None:
        """Give a video its part of some more stores."""
        grown = self._append(files)
        with self._changing() as connection:
            _write_extents(connection, video.id, grown)

    def relink(self, moves: Mapping[Video, SourceFile]) -> None:
        """Point videos at the same content under new names or dates. They may be taking each other's."""
        with self._changing() as connection:
            connection.executemany("UPDATE videos SET path = id WHERE id = ?", ((video.id,) for video in moves))
            connection.executemany(
                "UPDATE videos SET path = ?, modified = ? WHERE id = ?",
                ((os.fsencode(source.path), source.modified, video.id) for video, source in moves.items()),
            )

    def add_vocabulary(self, data: bytes, files: int, size: int, pieces: int) -> VocabularyRecord:
        """Store a vocabulary that is not yet active, in the place of any other such."""
        with self._changing() as connection:
            _drop_vocabularies(connection, "NOT active")
            values = (VOCABULARY_VERSION, files, size, pieces)
            row = connection.execute("INSERT INTO vocabularies VALUES (NULL, ?, ?, ?, ?, 0) RETURNING *", values)
            record = VocabularyRecord(*row.fetchone())
            store = Store(self.library.folder, record.store("vocabulary"), 0).append(io.BytesIO(data))
            connection.execute("INSERT INTO stores VALUES (?, ?)", (store.name, store.size))
        return record

    def activate(self, record: VocabularyRecord) -> None:
        with self._changing() as connection:
            _drop_vocabularies(connection, "active")
            connection.execute("UPDATE vocabularies SET active = 1 WHERE id = ?", (record.id,))

    def _sizes(self) -> dict[str, int]:
        with self.library.database.reading() as connection:
            return dict(connection.execute("SELECT name, size FROM stores"))

    def _append(self, files: Mapping[str, Path]) -> list[tuple[int, Store]]:
        """Where each store's new bytes begin, and the store as it will be once they are recorded."""
        sizes, grown = self._sizes(), []
        for name, path in files.items():
            store = Store(self.library.folder, name, sizes.get(name, 0))
            with path.open("rb") as file:
                grown.append((store.size, store.append(file)))
        return grown

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self.library.database.writing() as connection:
            yield connection
            connection.execute("UPDATE state SET revision = revision + 1")


def _write_extents(connection: sqlite3.Connection, video_id: int, grown: list[tuple[int, Store]]) -> None:
    for offset, store in grown:
        connection.execute(
            "INSERT INTO stores VALUES (?, ?) ON CONFLICT DO UPDATE SET size = excluded.size", (store.name, store.size)
        )
        connection.execute(
            "INSERT INTO extents VALUES (?, ?, ?, ?)", (video_id, store.name, offset, store.size - offset)
        )


def _drop_vocabularies(connection: sqlite3.Connection, condition: str) -> None:
    for row in connection.execute(f"DELETE FROM vocabularies WHERE {condition} RETURNING *").fetchall():
        record = VocabularyRecord(*row)
        names = [record.store("vocabulary"), *record.video_stores]
        connection.executemany("DELETE FROM stores WHERE name = ?", ((name,) for name in names))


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
