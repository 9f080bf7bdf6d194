"""Connections to a library's SQLite file."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import disks, schema, stores
from shotseek.engine.library.backups import DamagedLibraryError, backups_of, copy_database, make_backup
from shotseek.engine.progress import Progress

with deferred_imports():
    from tempfile import TemporaryDirectory

FILE_NAME = "library.sqlite"
_BUSY_SECONDS = 30
_CHECKPOINT_SECONDS = 2  # others cannot save while it waits for readers
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_NO_SIDE_FILES = sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY


class NoRoomError(ShotseekError):
    """The library's disk is full."""


class _Connection(sqlite3.Connection):
    file: tuple[int, int] | None = None  # its device and inode. A makeshift one has none, and is not used again.
    obstacle: sqlite3.DatabaseError | None = None  # why a makeshift one cannot write


def was_used(folder: Path) -> bool:
    """Such a folder is never a new library, whatever has become of its database."""
    return bool(stores.files_in(folder) or backups_of(folder))


class Database:
    """Lends a connection to each thread that asks, for the length of one transaction."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / FILE_NAME
        self._copy: TemporaryDirectory[str] | None = None
        self._idle: list[_Connection] = []
        self._lock = threading.Lock()
        self._joined = threading.local()
        self._on_network = disks.is_on_network(folder.resolve())
        self._is_new = not was_used(folder)
        self.changed = False  # by this object, since it was last backed up
        try:
            self._open()
        except (ShotseekError, OSError) as error:
            self.close()
            if isinstance(error, DamagedLibraryError | NoRoomError):
                raise
            raise ShotseekError(f"Cannot open the library {folder}: {error.__cause__ or error}.") from error
        self._is_new = self.changed = False

    @property
    def writable(self) -> bool:
        return not self._copy and disks.can_write(self._folder) and (self._is_new or os.access(self._path, os.W_OK))

    @property
    def size(self) -> int:
        """Bytes, with its log."""
        return sum(map(stores.size_of, (self._path, self._log)))

    @property
    def _log(self) -> Path:
        return self._folder / f"{FILE_NAME}-wal"

    def _open(self) -> None:
        with self.reading() as connection:
            outdated, version = schema.needs_migration(connection), schema.version_of(connection)
            if not self._is_new and (not version or self._has_forgotten_stores(connection)):
                raise DamagedLibraryError(self._folder, f"{FILE_NAME} is blank, though the library is not")
        if self._on_network and self.writable:
            self._leave_wal()
        if outdated and not self.writable:
            self._read_a_migrated_copy()
        elif outdated:
            try:
                self._migrate(version)
            except NoRoomError:
                if not version:
                    raise
                self._read_a_migrated_copy()

    def _has_forgotten_stores(self, connection: sqlite3.Connection) -> bool:
        """Earlier releases made a new database in the place of one that was emptied."""
        untouched = not connection.execute("SELECT revision FROM state").fetchone()[0]
        return untouched and any(path.name.startswith(stores.KEYFRAMES) for path in stores.files_in(self._folder))

    def _leave_wal(self) -> None:
        """Its index is shared memory, which two machines cannot share. It never goes back, as one may still be on."""
        with self._lent("open") as connection:
            try:
                connection.obstacle or connection.execute("PRAGMA journal_mode = DELETE").fetchall()
            except sqlite3.OperationalError as error:
                if _kind_of(error) != sqlite3.SQLITE_BUSY:
                    raise
                raise ShotseekError(
                    "it is on a network drive, and another program has it open in a way that cannot be shared. "
                    "Close it there once, and from then on both can open it"
                ) from None

    def _migrate(self, version: int) -> None:
        if version:
            self.back_up(Progress(), upgrading=True)
        elif not self._on_network:
            with self._lent("open") as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            schema.migrate(connection)

    def _read_a_migrated_copy(self) -> None:
        """Of a library that cannot be written to. The copy is read-only too, or changes would be lost with it."""
        folder = TemporaryDirectory(prefix="shotseek-", ignore_cleanup_errors=True)
        with self.reading() as connection:
            copy_database(connection, path := Path(folder.name, FILE_NAME), Progress())
            with closing(sqlite3.connect(path)) as copy, copy:
                copy.execute("BEGIN")
                schema.migrate(copy)
        self.close()
        self._copy = folder  # it is deleted along with this object

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Everything read inside is from one moment."""
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """On the disk when the block ends, or not at all if it raises."""
        return self._transaction(writes=True)

    def as_one(self) -> AbstractContextManager[sqlite3.Connection]:
        """All that this thread reads and writes inside is one transaction, so no other change can come between."""
        return self._joining(self.writing())

    def at_one_moment(self) -> AbstractContextManager[sqlite3.Connection]:
        """The same, for reading alone."""
        return self._joining(self.reading())

    @contextmanager
    def _joining(self, transaction: AbstractContextManager[sqlite3.Connection]) -> Iterator[sqlite3.Connection]:
        with transaction as connection:
            outer, self._joined.connection = getattr(self._joined, "connection", None), connection
            try:
                yield connection
            finally:
                self._joined.connection = outer

    def require_writable(self) -> None:
        """So that long work can be refused before it starts."""
        with self.writing() as connection:
            connection.execute("UPDATE state SET revision = revision")

    def back_up(self, progress: Progress, *, upgrading: bool = False) -> Path:
        changed, self.changed = self.changed, False
        try:
            with self._lent("back up") as connection, connection:
                connection.execute("BEGIN")
                try:
                    return make_backup(self._folder, connection, progress, upgrading=upgrading).path
                except OSError as error:
                    raise self._refusal("back up", error) from error
        except BaseException:
            self.changed |= changed
            raise

    def vacuum(self) -> None:
        """Gives back its unused pages. Rows keep their order, which is that of a search's marks."""
        with self.writing() as connection:
            connection.execute("INSERT INTO cue_words (cue_words) VALUES ('optimize')")
        with self._lent("compact") as connection:
            connection.execute("VACUUM")
        self.checkpoint()

    def checkpoint(self) -> None:
        """Waits a moment for those that are reading an earlier state, and empties the log."""
        with self._lent("write to") as connection:
            connection.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_SECONDS * 1000:.0f}")
            try:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000:.0f}")

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[sqlite3.Connection]:
        if joined := getattr(self._joined, "connection", None):
            yield joined
            return
        with self._lent("write to" if writes else "read") as connection, connection:
            if writes and connection.obstacle:
                raise connection.obstacle
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
        self.changed |= writes

    @contextmanager
    def _lent(self, action: str) -> Iterator[_Connection]:
        file = self._identity()
        with self._lock:
            connection = self._idle.pop() if self._idle else None
        try:
            if connection and connection.file != file:  # it has been restored since
                connection.close()
                connection = None
            connection = connection or self._connect()
            yield connection
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our fault, not the user's
        except sqlite3.DatabaseError as error:
            raise self._refusal(action, error) from error
        finally:
            if connection and connection.file:
                with self._lock:
                    self._idle.append(connection)
            elif connection:
                connection.close()

    def _identity(self) -> tuple[int, int] | None:
        """SQLite would take an empty file for a new database, and delete the log beside it."""
        fault = "missing"
        try:
            status = self._path.stat()
            if status.st_size > 1:
                return status.st_dev, status.st_ino
            fault = "empty"
        except FileNotFoundError:
            pass
        except OSError as error:
            raise self._refusal("read", error) from error
        if self._is_new:
            return None
        if not self._folder.is_dir():
            raise ShotseekError(f"The library {self._folder} is no longer there. Is its drive connected?")
        raise DamagedLibraryError(self._folder, f"{FILE_NAME} is {fault}")

    def _refusal(self, action: str, error: sqlite3.DatabaseError | OSError) -> ShotseekError:
        if _kind_of(error) in _DAMAGE and not self._is_new:
            return DamagedLibraryError(self._folder, str(error))
        is_about_files = isinstance(error, OSError) or _kind_of(error) in _NO_SIDE_FILES
        if _kind_of(error) == sqlite3.SQLITE_FULL or (is_about_files and disks.is_full(self._folder)):
            return NoRoomError(f"Cannot {action} the library {self._folder}: the disk is full. Nothing in it is lost.")
        cause = "it is read-only" if _kind_of(error) == sqlite3.SQLITE_READONLY else getattr(error, "strerror", error)
        return ShotseekError(f"Cannot {action} the library {self._folder}: {cause}.")

    def _connect(self) -> _Connection:
        if self._copy:
            connection = _connected(Path(self._copy.name, FILE_NAME), "mode=ro&immutable=1")
        elif not self.writable and not self._log.exists() and not self._on_network:
            # SQLite would want to make its side files there. With none present, nobody is writing.
            connection = _connected(self._path, "mode=ro&immutable=1")
        else:
            try:
                connection = _connected(self._path, "mode=rwc" if self._is_new else "mode=rw")
            except sqlite3.OperationalError as error:
                return self._makeshift(error)
        connection.file = self._identity()
        return connection

    def _makeshift(self, obstacle: sqlite3.OperationalError) -> _Connection:
        """For reading where SQLite's side files cannot be made, as on a full disk. It reads the log into memory."""
        unfinished = stores.size_of(self._log) or stores.size_of(self._folder / f"{FILE_NAME}-journal")
        if _kind_of(obstacle) in _NO_SIDE_FILES:
            for mode in ("mode=ro&readonly_shm=1", "mode=ro&immutable=1")[: 1 if unfinished else 2]:
                with suppress(sqlite3.OperationalError):
                    connection = _connected(self._path, mode)
                    connection.obstacle = obstacle
                    return connection
        raise obstacle


def _connected(path: Path, mode: str) -> _Connection:
    connection = sqlite3.connect(
        f"{disks.sqlite_address(path)}?{mode}",
        timeout=_BUSY_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        factory=_Connection,
    )
    try:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA fullfsync = ON")  # for macOS
        connection.execute("PRAGMA synchronous = EXTRA")  # with a log, it is the same as FULL
        connection.execute("PRAGMA user_version").fetchall()
    except sqlite3.DatabaseError:
        connection.close()
        raise
    return connection


def _kind_of(error: Exception) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def of_videos(video_ids: Iterable[int] | None) -> str:
    """A query's clause for some videos, or for all."""
    return "" if video_ids is None else f"WHERE video_id IN ({', '.join(f'{each:d}' for each in video_ids)})"


def new_revision(connection: sqlite3.Connection) -> None:
    """For every transaction that changes the catalogue, so that each program reads it again."""
    connection.execute("UPDATE state SET revision = revision + 1")
