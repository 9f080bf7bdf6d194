"""Connections to a library's SQLite file."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import schema

FILE_NAME = "library.sqlite"
_BUSY_SECONDS = 30


class Database:
    """Lends a connection to each thread that asks, for the length of one transaction."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copy: TemporaryDirectory[str] | None = None
        self._idle: list[sqlite3.Connection] = []
        self._lock = threading.Lock()
        self._joined = threading.local()
        try:
            with self.reading() as connection:
                outdated = schema.needs_migration(connection)
            if outdated and not os.access(folder, os.W_OK):
                self._read_a_migrated_copy()
            elif outdated:
                with self._lent("open") as connection:
                    connection.execute("PRAGMA journal_mode = WAL")
                with self.writing() as connection:
                    schema.migrate(connection)
        except ShotseekError as error:
            self.close()
            raise ShotseekError(f"Cannot open the library {folder}: {error.__cause__ or error}.") from error

    def _read_a_migrated_copy(self) -> None:
        """Of a library that cannot be written to. The copy is read-only too, or changes would be lost with it."""
        folder = TemporaryDirectory(prefix="shotseek-", ignore_cleanup_errors=True)
        with self._lent("open") as connection, closing(sqlite3.connect(Path(folder.name, FILE_NAME))) as copy:
            connection.backup(copy)
            with copy:
                copy.execute("BEGIN")
                schema.migrate(copy)
        self.close()
        self._copy = folder  # it is deleted along with this object

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Everything read inside is from one moment."""
        return self._transaction("read", "BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """On the disk when the block ends, or not at all if it raises."""
        return self._transaction("write to", "BEGIN IMMEDIATE")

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

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    @contextmanager
    def _transaction(self, action: str, begin: str) -> Iterator[sqlite3.Connection]:
        if joined := getattr(self._joined, "connection", None):
            yield joined
            return
        with self._lent(action) as connection, connection:
            connection.execute(begin)
            yield connection

    @contextmanager
    def _lent(self, action: str) -> Iterator[sqlite3.Connection]:
        with self._lock:
            connection = self._idle.pop() if self._idle else None
        try:
            connection = connection or self._connect()
            yield connection
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our fault, not the user's
        except sqlite3.DatabaseError as error:
            raise ShotseekError(f"Cannot {action} the library {self._folder}: {error}.") from error
        finally:
            if connection:
                with self._lock:
                    self._idle.append(connection)

    def _connect(self) -> sqlite3.Connection:
        address = (self._folder / FILE_NAME).as_uri()
        if self._copy:
            address = Path(self._copy.name, FILE_NAME).as_uri() + "?mode=ro&immutable=1"
        elif not os.access(self._folder, os.W_OK):
            # SQLite would want to make its side files there. With none present, nobody is writing.
            address += "?mode=ro" if (self._folder / f"{FILE_NAME}-wal").exists() else "?mode=ro&immutable=1"
        connection = sqlite3.connect(
            address, timeout=_BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        return connection


def of_videos(video_ids: Iterable[int] | None) -> str:
    """A query's clause for some videos, or for all."""
    return "" if video_ids is None else f"WHERE video_id IN ({', '.join(f'{each:d}' for each in video_ids)})"


def new_revision(connection: sqlite3.Connection) -> None:
    """For every transaction that changes the catalogue, so that each program reads it again."""
    connection.execute("UPDATE state SET revision = revision + 1")
