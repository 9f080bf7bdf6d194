"""Reading what can still be read of a damaged database."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_PAGE_COUNT = slice(28, 32)  # in the header. With none there, SQLite goes by the file's size.
_PAGE_SIZE = slice(16, 18)


@dataclass(frozen=True)
class Found:
    rows: list[tuple]
    whole: bool  # whether they are all that the table had


@contextmanager
def opened_wreck(path: Path, sibling: Path) -> Iterator[sqlite3.Connection | None]:
    """Of a copy, which it may change. One that has lost its first page borrows that of a sound `sibling`."""
    for borrowing in (False, True) if path.exists() and path.stat().st_size > 1 else ():
        if borrowing:
            with sibling.open("rb") as file:
                page = bytearray(file.read(1 << 16))
            page[_PAGE_COUNT] = bytes(4)
            with path.open("r+b") as file:
                file.write(page[: int.from_bytes(page[_PAGE_SIZE])])
        with closing(sqlite3.connect(path)) as connection:
            try:
                connection.execute("PRAGMA writable_schema = ON")  # or a file that is cut short is refused outright
                connection.execute("PRAGMA cell_size_check = ON")
                readable = connection.execute("SELECT 1 FROM sqlite_schema").fetchone()
            except (sqlite3.DatabaseError, UnicodeDecodeError):
                continue
            if readable:
                yield connection
                return
    yield None


def columns_of(connection: sqlite3.Connection, table: str) -> list[str]:
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        return [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
    return []


def read_table(wreck: sqlite3.Connection, table: str, columns: Sequence[str]) -> Found:
    """From its start as far as the damage, and then back from its end."""
    if not columns:
        return Found([], whole=False)
    query = f"SELECT {', '.join(columns)} FROM {table} NOT INDEXED"
    first = _read(wreck, query)
    if first.whole:
        return Found(first.rows, _has_sound_pages(wreck, table))
    last = _read(wreck, f"{query} ORDER BY {', '.join(f'{key} DESC' for key in _keys_of(wreck, table))}")
    return Found(list(dict.fromkeys([*first.rows, *reversed(last.rows)])), whole=False)


def _has_sound_pages(wreck: sqlite3.Connection, table: str) -> bool:
    """A page that is half gone may read as rows of nothing. A fault in an index alone does not count."""
    with suppress(sqlite3.DatabaseError):
        faults = "".join(row[0] for row in wreck.execute(f"PRAGMA quick_check({table})"))
        return not any(sign in faults for sign in ("NULL value", "CHECK constraint", "out of order"))
    return True


def _keys_of(wreck: sqlite3.Connection, table: str) -> list[str]:
    try:
        wreck.execute(f"SELECT rowid FROM {table} LIMIT 0")
    except sqlite3.DatabaseError:
        return [
            name for (name,) in wreck.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])
        ]
    return ["rowid"]


def _read(wreck: sqlite3.Connection, query: str) -> Found:
    rows: list[tuple] = []
    with suppress(sqlite3.DatabaseError):
        for row in wreck.execute(query):
            rows.append(row)
        return Found(rows, whole=True)
    with suppress(sqlite3.DatabaseError):  # a cursor reads ahead, and so drops the last row before the damage
        rows += wreck.execute(f"{query} LIMIT 1 OFFSET {len(rows)}")
    return Found(rows, whole=False)
