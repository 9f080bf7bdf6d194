"""Adding videos to a library. There is one writer at a time; marks and labels are saved beside it."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import shot_cache
from shotseek.engine.library.database import new_revision
from shotseek.engine.library.file_facts import FileFacts, write_file_facts
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.patches import PATCHES, Splice, record_of
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.library.recutting import Layout, Stretch, read_extents
from shotseek.engine.library.shelf import Carry, carry_work, restore_work, shelve_work
from shotseek.engine.library.stores import KEYFRAMES, Extent, Store, files_in, read_stores
from shotseek.engine.library.transcripts import Origin, Transcript, retime_cues, write_transcripts
from shotseek.engine.library.vocabularies import VocabularyRecord
from shotseek.engine.library.watched import decline_removed, forget_declined
from shotseek.engine.media.container import cause_of
from shotseek.engine.streams.local.version import VERSION as VOCABULARY_VERSION

SCRATCH = "scratch"  # in the library's folder
FINISHED = "done"  # a file that marks a part of the work in the scratch folder as worth keeping
_SCRATCH_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class AnalysedVideo:
    """A decoded video, ready to be stored."""

    track: Track
    shots: list[tuple[int, int, bool]]  # start, end, face
    keyframes: list[tuple[int, bool | None, int, int]]  # time, face, offset, size
    files: dict[str, list[Path]]  # for each store, the bytes to append
    damage: str | None
    transcripts: list[Transcript] = field(default_factory=list)  # its text tracks
    facts: FileFacts | None = None


@contextmanager
def writer_lock(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "writer.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise ShotseekError(f"Another Shotseek is changing {folder}. Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()


class LibraryWriter:
    """Use it in a `with` block, inside which a failure of the disk becomes a message."""

    def __init__(self, library: StoredLibrary) -> None:
        self.library = library
        self._held = ExitStack()
        self._indexed = False
        self.scratch = library.folder / SCRATCH

    def __enter__(self) -> Self:
        if not self.library.database.writable:  # it may be read through a copy, which no longer fits the stores
            self.library.database.require_writable()
        try:
            self._held.enter_context(writer_lock(self.library.folder))
        except OSError as error:
            raise self._refusal(error) from error
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """Finished work in the scratch folder is kept for a later run to go on from, but not on a full disk."""
        try:
            if isinstance(error, OSError):
                shutil.rmtree(self.scratch, ignore_errors=True)
            if self._indexed and not error:
                self.library.back_up_quietly()
            with suppress(OSError, ShotseekError):
                self._tidy()
        finally:
            self._held.close()
        if isinstance(error, OSError):
            raise self._refusal(error) from error

    def _refusal(self, error: OSError) -> ShotseekError:
        return ShotseekError(
            f"Cannot write to the library {self.library.folder}: {cause_of(error)}. Nothing in it is lost."
        )

    def _tidy(self) -> None:
        """Stores that were dropped are deleted only now, since a search may have been reading them."""
        catalogue = self.library.catalogue()
        shot_cache.save(self.library.folder, catalogue.revision, catalogue.shots)
        self.delete_stray_files()
        for work in self.scratch.glob("*"):
            if not any(work.glob(f"*/{FINISHED}")) or time.time() - work.stat().st_mtime > _SCRATCH_KEPT_SECONDS:
                shutil.rmtree(work)
        self.scratch.rmdir()

    def delete_stray_files(self) -> None:
        """Windows keeps one that a program has open, so that is left for the next time."""
        files = files_in(self.library.folder)
        with self.library.database.reading() as connection:
            in_use = read_stores(self.library.folder, connection).values()
        if any(store.is_cut_short() for store in in_use):
            return  # the database may be an older copy, and the others a later one's
        for file in set(files) - {store.path for store in in_use}:
            with suppress(OSError):
                file.unlink()

    def add(
        self,
        source: SourceFile,
        analysed: AnalysedVideo,
        *,
        replacing: Video | None,
        cutting: str = "",
        carry: Carry | None = None,
        guest: bool = False,
    ) -> None:
        """Store a video, whole or not at all.

        One that replaces another takes over its id, its imported text, and its marks and labels,
        which `carry` moves if the content is new.
        With the same content, the shots that stay the same keep their ids too.
        """
        extents, self._indexed = self._append(analysed.files), True
        with self.changing() as connection:
            video_id = _write_video(connection, source, analysed.track, cutting, replacing)
            connection.execute("UPDATE videos SET guest = 1 WHERE id = ? AND ?", (video_id, guest))
            old = connection.execute("DELETE FROM shots WHERE video_id = ? RETURNING start, end, id", (video_id,))
            ids = {(start, end): shot_id for start, end, shot_id in old if not carry}
            connection.executemany(
                "INSERT INTO shots VALUES (?, ?, ?, ?, ?)",
                ((ids.get(shot[:2]), video_id, *shot) for shot in analysed.shots),
            )
            _write_keyframes(connection, video_id, analysed)
            connection.execute("DELETE FROM file_facts WHERE video_id = ?", (video_id,))
            if analysed.facts:
                write_file_facts(connection, video_id, analysed.facts)
            forget_declined(connection, [source.path])
            connection.execute("DELETE FROM extents WHERE video_id = ?", (video_id,))
            _write_extents(connection, video_id, extents)
            if carry and replacing:
                carry_work(connection, replacing, carry)
                write_transcripts(connection, video_id, Origin.RECOGNISED, [], keep_others=False)
                retime_cues(connection, video_id, replacing.track, analysed.track)
            restore_work(connection, video_id, source.fingerprint)
            write_transcripts(connection, video_id, Origin.EMBEDDED, analysed.transcripts, keep_others=False)

    def extend(self, video: Video, analysed: AnalysedVideo) -> None:
        """Give a video its part of some more stores, and leave the rest of it alone."""
        extents, self._indexed = self._append(analysed.files), True
        with self.changing() as connection:
            _write_extents(connection, video.id, extents)
            if KEYFRAMES in analysed.files:
                _write_keyframes(connection, video.id, analysed)

    def patch(self, stretch: Stretch) -> tuple[Layout, list[Extent]]:
        """Append a stretch's bytes. Gives its layout, and what `changing` must record along with that."""
        catalogue, video_id = self.library.catalogue(), stretch.span.video_id
        new = {extent.store: extent for extent in self._append(stretch.files)}
        splices = {name: Splice(*stretch.replaced.get(name, (0, 0)), *new[name].row[1:]) for name in new}
        patches = catalogue.stores.get(PATCHES) or Store(self.library.folder, PATCHES, 0)
        latest = patches.append([record_of(splices, catalogue.latest_patch(video_id))])
        with self.library.database.reading() as connection:
            # Any others, such as those of a vocabulary that is not yet active, have the old cuts.
            own = {extent.store: extent for extent in read_extents(connection, video_id) if extent.store in new}
        shift = new[KEYFRAMES].offset - own[KEYFRAMES].offset
        keyframes = tuple((time, face, shift + offset, size) for time, face, offset, size in stretch.keyframes)
        return Layout(stretch.span, keyframes, frozenset([*own.values(), latest])), [*new.values(), latest]

    def remove(self, video_ids: Iterable[int]) -> None:
        video_ids = list(video_ids)
        with self.changing() as connection:
            decline_removed(connection, video_ids)
            connection.executemany("DELETE FROM videos WHERE id = ?", ((each,) for each in video_ids))

    def fill_out_stores(self) -> None:
        for store in self.library.catalogue().stores.values():
            store.fill_out()

    def forget(self, extents: list[tuple[int, str]]) -> None:
        """Drop videos' parts of stores, given as (video id, store)."""
        with self.changing() as connection:
            connection.executemany("DELETE FROM extents WHERE video_id = ? AND store = ?", extents)

    def drop_vocabulary(self, record: VocabularyRecord) -> None:
        with self.changing() as connection:
            _drop_vocabularies(connection, "active" if record.active else "NOT active")

    def relink(self, moves: Mapping[Video, SourceFile], overwritten: list[Video]) -> None:
        """Point videos at the same content under new names or dates. They may be taking each other's."""
        with self.changing() as connection:
            for video in overwritten:
                shelve_work(connection, video.id, video.source.fingerprint)
                connection.execute("DELETE FROM videos WHERE id = ?", (video.id,))
            forget_declined(connection, (source.path for source in moves.values()))
            connection.executemany("UPDATE videos SET path = id WHERE id = ?", ((video.id,) for video in moves))
            connection.executemany(
                "UPDATE videos SET path = ?, modified = ? WHERE id = ?",
                ((os.fsencode(source.path), source.modified, video.id) for video, source in moves.items()),
            )

    def add_vocabulary(self, data: bytes, files: int, size: int, pieces: int) -> VocabularyRecord:
        """Store a vocabulary that is not yet active, in the place of any other such."""
        with self.changing() as connection:
            _drop_vocabularies(connection, "NOT active")
            values = (VOCABULARY_VERSION, files, size, pieces)
            row = connection.execute("INSERT INTO vocabularies VALUES (NULL, ?, ?, ?, ?, 0) RETURNING *", values)
            record = VocabularyRecord(*row.fetchone())
            extent = Store(self.library.folder, record.store("vocabulary"), 0).append([data])
            connection.execute("INSERT INTO stores (name, size) VALUES (?, ?)", (extent.store, extent.size))
        return record

    def activate(self, record: VocabularyRecord) -> None:
        with self.changing() as connection:
            _drop_vocabularies(connection, "active")
            connection.execute("UPDATE vocabularies SET active = 1 WHERE id = ?", (record.id,))

    def _append(self, files: Mapping[str, list[Path]]) -> list[Extent]:
        with self.library.database.reading() as connection:
            stores = read_stores(self.library.folder, connection)
        return [
            stores.get(name, Store(self.library.folder, name, 0)).append(_blocks(paths))
            for name, paths in files.items()
        ]

    @contextmanager
    def changing(self, appended: Iterable[Extent] = ()) -> Iterator[sqlite3.Connection]:
        """A transaction that changes the catalogue."""
        with self.library.database.writing() as connection:
            _record_sizes(connection, appended)
            yield connection
            new_revision(connection)


def remove_videos(library: StoredLibrary, video_ids: Iterable[int]) -> None:
    """With their shots, marks, labels and text. Their bytes stay in the stores until those are compacted."""
    with LibraryWriter(library) as writer:
        writer.remove(video_ids)


def _blocks(paths: list[Path]) -> Iterator[bytes]:
    for path in paths:
        with path.open("rb") as file:
            yield from iter(partial(file.read, 1 << 20), b"")


def _record_sizes(connection: sqlite3.Connection, appended: Iterable[Extent]) -> None:
    connection.executemany(
        "INSERT INTO stores (name, size) VALUES (?, ?) ON CONFLICT DO UPDATE SET size = excluded.size",
        ((extent.store, extent.offset + extent.size) for extent in appended),
    )


def _write_keyframes(connection: sqlite3.Connection, video_id: int, analysed: AnalysedVideo) -> None:
    connection.execute("DELETE FROM keyframes WHERE video_id = ?", (video_id,))
    connection.executemany(
        "INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)", ((video_id, *row) for row in analysed.keyframes)
    )


def _write_extents(connection: sqlite3.Connection, video_id: int, extents: list[Extent]) -> None:
    _record_sizes(connection, extents)
    connection.executemany(
        "INSERT OR REPLACE INTO extents VALUES (?, ?, ?, ?, ?)", ((video_id, *extent.row) for extent in extents)
    )


def _drop_vocabularies(connection: sqlite3.Connection, condition: str) -> None:
    for row in connection.execute(f"DELETE FROM vocabularies WHERE {condition} RETURNING *").fetchall():
        record = VocabularyRecord(*row)
        names = [record.store("vocabulary"), *record.video_stores]
        connection.executemany("DELETE FROM stores WHERE name = ?", ((name,) for name in names))


def _write_video(
    connection: sqlite3.Connection, source: SourceFile, track: Track, cutting: str, old: Video | None
) -> int:
    columns = """(path, fingerprint, size, modified, tick_numerator, tick_denominator,
                  origin, duration, width, height, rate, timecode, recorded, cutting)"""
    values = (
        *(os.fsencode(source.path), source.fingerprint, source.size, source.modified),
        *(*track.time_base.as_integer_ratio(), track.origin, track.duration, track.width, track.height),
        *(str(track.rate), track.timecode, track.recorded, cutting),
    )
    slots = f"({', '.join('?' * len(values))})"
    if old is None:
        return connection.execute(f"INSERT INTO videos {columns} VALUES {slots} RETURNING id", values).fetchone()[0]
    connection.execute(f"UPDATE videos SET {columns} = {slots} WHERE id = ?", (*values, old.id))
    return old.id
