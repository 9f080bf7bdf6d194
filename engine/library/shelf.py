"""Marks, labels, clips and ratings follow their pictures. Those whose pictures have left wait for them on a shelf."""

import sqlite3
from collections.abc import Callable

from shotseek.engine.library.records import Video
from shotseek.engine.timeline import Span

Carry = Callable[[Span, str], Span | None]  # given a range and what it is, says where it is now, if anywhere

_WORK = {  # each one's table, and its other columns
    "mark": ("marks", "search_id, positive, box"),
    "labelled shot": ("labels", "concept"),
    "fully coded or rejected range": ("absences", "concept"),
    "clip": ("clips", "id, bin_id, place, note"),
    "rating": ("ratings", "stars"),
}


def carry_work(connection: sqlite3.Connection, old: Video, carry: Carry) -> None:
    _carry(connection, old.id, old.source.fingerprint, carry)


def _carry(connection: sqlite3.Connection, video_id: int, fingerprint: str, carry: Carry) -> None:
    for noun, (table, columns) in _WORK.items():
        query = f"DELETE FROM {table} WHERE video_id = ? RETURNING start, end, {columns}"
        for start, end, *rest in connection.execute(query, (video_id,)).fetchall():
            slots = f"start, end, {columns}) VALUES (?, ?, ?{', ?' * len(rest)})"
            if span := carry(Span(video_id, start, end), noun):
                values = (video_id, span.start, span.end, *rest)
                connection.execute(f"INSERT OR IGNORE INTO {table} (video_id, {slots}", values)
            else:
                values = (fingerprint, start, end, *rest)
                connection.execute(f"INSERT INTO shelved_{table} (fingerprint, {slots}", values)


def shelve_work(connection: sqlite3.Connection, video_id: int, fingerprint: str) -> None:
    """With its description, which otherwise stays with the video whatever becomes of its pictures."""
    _carry(connection, video_id, fingerprint, lambda *_: None)
    query = "INSERT INTO shelved_descriptions SELECT ?, cells FROM descriptions WHERE video_id = ?"
    connection.execute(query, (fingerprint, video_id))


def restore_work(connection: sqlite3.Connection, video_id: int, fingerprint: str) -> None:
    for table, columns in _WORK.values():
        connection.execute(
            f"""INSERT OR IGNORE INTO {table} (video_id, start, end, {columns})
                SELECT ?, start, end, {columns} FROM shelved_{table} WHERE fingerprint = ?""",
            (video_id, fingerprint),
        )
        connection.execute(f"DELETE FROM shelved_{table} WHERE fingerprint = ?", (fingerprint,))
    query = "INSERT OR IGNORE INTO descriptions SELECT ?, cells FROM shelved_descriptions WHERE fingerprint = ?"
    connection.execute(query, (video_id, fingerprint))
    connection.execute("DELETE FROM shelved_descriptions WHERE fingerprint = ?", (fingerprint,))
