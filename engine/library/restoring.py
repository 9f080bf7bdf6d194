"""Putting a sound database in the place of a damaged one: the newest sound backup, and all that can still be read."""

import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import backups, disks, schema, shot_cache
from shotseek.engine.library.backups import Backup, DamagedLibraryError, fault_in, newest_sound
from shotseek.engine.library.database import FILE_NAME
from shotseek.engine.library.library import StoredLibrary, folder_of
from shotseek.engine.library.salvage import Found, columns_of, opened_wreck, read_table
from shotseek.engine.library.shelf import restore_work, shelve_work
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress

with deferred_imports():
    from shotseek.engine.library.writer import writer_lock

_SIDE_FILES = [f"{FILE_NAME}{suffix}" for suffix in ("-wal", "-journal", "-shm")]
# Each group's tables hold only together, so all come from the damaged database or all from the backup.
_FOOTAGE = ("videos", "shots", "keyframes", "stores", "extents", "vocabularies", "networks", "embeddings")
_TEXT = ("transcripts", "cues", "cue_words")
_MADE_AGAIN = ("detections", "file_facts", "declined_files", "state")
_NOTHING_LEFT = (
    "It has no sound backup, and its videos cannot be read from what is left. Put a copy of your own in the place of "
    f"{FILE_NAME}, or index the footage into a new folder."
)


@dataclass
class Restoration:
    summary: str
    notes: list[str] = field(default_factory=list)


def offer_for(error: DamagedLibraryError) -> str:
    """What restoring would do. It reads the backups through, to find one that is sound."""
    if backup := newest_sound(error.folder):
        return f"Restoring it takes {backup}, which is sound, and all later work that can still be read."
    return (
        "It has no sound backup. Restoring it can only keep what can still be read. If you have a copy of your own, "
        f"put that in the place of {FILE_NAME} instead, and move any {FILE_NAME}-wal and -shm away."
    )


def restore(place: str | os.PathLike[str], progress: Progress) -> Restoration:
    """A sound library is left alone. A damaged database is kept among the backups, and the stores are not touched."""
    folder = folder_of(place)
    if not _is_damaged(folder, progress):
        return Restoration("The database is sound, so nothing was restored.")
    work = folder / backups.FOLDER / "restoring"
    try:
        with writer_lock(folder):
            if not _is_damaged(folder, progress):  # another program got there first
                return Restoration("The database has been restored already.")
            try:
                shutil.rmtree(work, ignore_errors=True)
                return _restore(folder, work, progress)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except (OSError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ShotseekError(f"Cannot restore the library {folder}: {cause}. Nothing more is lost.") from error


def _is_damaged(folder: Path, progress: Progress) -> bool:
    progress.report("Checking the database")
    with suppress(DamagedLibraryError), StoredLibrary(folder) as library, library.database.reading() as connection:
        return bool(fault_in(connection))
    return True


def _restore(folder: Path, work: Path, progress: Progress) -> Restoration:
    progress.report("Checking the backups")
    backup, draft = newest_sound(folder), work / "restored.sqlite"
    work.mkdir(parents=True)
    _copy_files(folder, work)
    if backup:
        shutil.copyfile(backup.path, draft)
    with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
        if not backup and not disks.is_on_network(folder.resolve()):
            connection.execute("PRAGMA journal_mode = WAL")
        with connection:
            connection.execute("BEGIN")
            schema.migrate(connection)
    with (
        opened_wreck(work / FILE_NAME, backup.path if backup else draft) as wreck,
        closing(sqlite3.connect(draft, isolation_level=None)) as connection,
    ):
        merger = _Merger(connection, wreck, progress)
        with connection:
            connection.execute("BEGIN")
            merger.merge()
        if not backup and not merger.has_footage:
            raise ShotseekError(f"Cannot restore the library {folder}. {_NOTHING_LEFT}")
        if fault := fault_in(connection):
            raise sqlite3.DatabaseError(fault)
    progress.report("Restoring the database")
    with draft.open("r+b") as file:
        disks.flush(file.fileno())
    kept = next(path for number in count(1) if not (path := work.with_name(f"damaged-{number}")).exists())
    notes = [f"What was left of the damaged database is in {kept}."] if _copy_files(folder, kept) else []
    shot_cache.discard(folder)
    for name in _SIDE_FILES:
        (folder / name).unlink(missing_ok=True)
    draft.replace(folder / FILE_NAME)
    disks.flush_folder(folder)
    return Restoration(merger.summary(backup), merger.notes + notes)


def _copy_files(folder: Path, target: Path) -> bool:
    """The database's. Returns whether it has any bytes."""
    files = [path for name in (FILE_NAME, *_SIDE_FILES[:2]) if (path := folder / name).exists() and path.stat().st_size]
    for path in files:
        target.mkdir(exist_ok=True)
        with Path(shutil.copyfile(path, target / path.name)).open("r+b") as file:
            disks.flush(file.fileno())
    return bool(files)


class _Merger:
    """Brings a copy of a backup up to date. A table that is whole replaces its own, and any other adds to it."""

    def __init__(self, connection: sqlite3.Connection, wreck: sqlite3.Connection | None, progress: Progress) -> None:
        self._connection, self._wreck, self._progress = connection, wreck, progress
        self._from_backup: list[str] = []  # tables, wholly or in part
        self._read_any = self.has_footage = False
        self.notes: list[str] = []

    def merge(self) -> None:
        query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'cue_words_*' ORDER BY rowid"
        tables = [name for (name,) in self._connection.execute(query)]
        if self._wreck and not self._is_blank():
            self.has_footage = self._take_together(_FOOTAGE)
            self._take_together(_TEXT)
            for table in tables:
                if table not in (*_FOOTAGE, *_TEXT, "sqlite_sequence", "state"):
                    self._take(table)
            if not self.has_footage:
                self._shelve_work_without_footage()
            self._name_the_nameless()
            self._drop_orphans(tables)
        # Past any that a program which has the library open has seen.
        self._connection.execute("UPDATE state SET revision = max(revision + 1, ?)", (time.time_ns() // 10**6,))

    def _is_blank(self) -> bool:
        """Then its empty tables do not say that anything was deleted."""
        assert self._wreck
        return read_table(self._wreck, "state", ["revision"]).rows == [(0,)]

    def summary(self, backup: Backup | None) -> str:
        if not self._read_any:
            return f"Restored {backup}. Changes since then could not be read: index any newer footage again."
        if not self._from_backup:
            return "Restored the database. All your work could still be read."
        parts = ", ".join(table.replace("_", " ") for table in self._from_backup)
        if backup:
            return f"Restored the database. All could still be read but these, for which {backup} fills in: {parts}."
        return f"Restored the database. With no backup, some of these may be lost: {parts}."

    def _found(self, table: str) -> tuple[list[str], Found]:
        assert self._wreck
        self._progress.report("Reading what is left of the database")
        theirs = columns_of(self._wreck, table)
        columns = [name for name in columns_of(self._connection, table) if name in theirs]
        columns = ["rowid", *columns] if table == "cue_words" and columns else columns
        found = read_table(self._wreck, table, columns)
        self._read_any |= bool(found.rows)
        return columns, found

    def _put(self, table: str, columns: list[str], found: Found) -> bool:
        """Returns whether every row was taken."""
        if found.whole:
            self._connection.execute(f"DELETE FROM {table}")
        query, taken = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({('?,' * len(columns))[:-1]})", 0
        for row in found.rows:
            with suppress(sqlite3.IntegrityError):
                self._connection.execute(query, row)
                taken += 1
        return taken == len(found.rows)

    def _take(self, table: str) -> None:
        columns, found = self._found(table)
        if not (self._put(table, columns, found) and found.whole) and table not in _MADE_AGAIN:
            self._from_backup.append(table)

    def _take_together(self, tables: tuple[str, ...]) -> bool:
        self._connection.execute("SAVEPOINT together")
        taken = all((read := self._found(table))[1].whole and self._put(table, *read) for table in tables)
        for table in tables if taken else ():
            taken &= all(row[2] not in tables for row in self._connection.execute(f"PRAGMA foreign_key_check({table})"))
        if not taken:
            self._connection.execute("ROLLBACK TO together")
            self._from_backup.append("videos and their cuts" if tables == _FOOTAGE else tables[0])
        return taken

    def _shelve_work_without_footage(self) -> None:
        """Work on videos that are newer than the backup waits for them to be indexed again."""
        assert self._wreck
        held = dict(self._connection.execute("SELECT id, fingerprint FROM videos"))
        newer = []
        for video_id, fingerprint, path in read_table(self._wreck, "videos", ["id", "fingerprint", "path"]).rows:
            if isinstance(path, bytes) and fingerprint and held.get(video_id) != fingerprint:
                shelve_work(self._connection, video_id, fingerprint)
                newer.append(os.fsdecode(path))
        for video_id, fingerprint in held.items():
            restore_work(self._connection, video_id, fingerprint)
        if newer:
            self.notes.append(
                f"Index {counted(len(newer), 'video')} again. Their marks, labels, clips and ratings then come back:"
                f"{listed(newer)}"
            )

    def _name_the_nameless(self) -> None:
        """Marks and clips outlast their search's or their bin's own row."""
        for shelved in ("", "shelved_"):
            self._connection.execute(
                f"""INSERT OR IGNORE INTO searches (id, name, settings)
                    SELECT search_id, 'Recovered ' || search_id, '{{}}' FROM {shelved}marks"""
            )
            self._connection.execute(
                f"INSERT OR IGNORE INTO bins (id, name) SELECT bin_id, 'Recovered ' || bin_id FROM {shelved}clips"
            )

    def _drop_orphans(self, tables: list[str]) -> None:
        for table in tables:
            for _, _, parent, column, key, *_ in self._connection.execute(
                f"PRAGMA foreign_key_list({table})"
            ).fetchall():
                key = key or columns_of(self._connection, parent)[0]
                query = f"DELETE FROM {table} WHERE {column} NOT IN (SELECT {key} FROM {parent})"
                lost = self._connection.execute(query).rowcount
                if lost and table not in (*_MADE_AGAIN, "cues"):
                    self.notes.append(f"{counted(lost, 'row')} of {table} belonged to what could not be restored.")
