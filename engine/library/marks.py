"""A search's examples. With no search named, they are those of the one that the window has open."""

import json
import sqlite3
from collections import Counter
from collections.abc import Mapping

import numpy as np

from shotseek.engine.boxes import Box, mostly_shared
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.timeline import Span

NO_BOX = "[]"  # as it is stored

Marks = Mapping[Span, bool]  # in the order made; True is wanted
MarkChanges = Mapping[Span, bool | None]  # None takes a mark away


def mark_changes(marks: Marks, span: Span, wanted: bool) -> MarkChanges:
    """A mark replaces those that are much the same range: they share over half of the longer of the two.

    Those whose boxes are in different places do not replace each other.
    """
    corrected = (
        each
        for each in marks
        if each.video_id == span.video_id
        and 2 * (min(each.end, span.end) - max(each.start, span.start))
        > max(each.end - each.start, span.end - span.start)
        and (not each.box or not span.box or mostly_shared(np.array(each.box), np.array(span.box)))
    )
    return {**dict.fromkeys(corrected), span: wanted}


def open_search(connection: sqlite3.Connection) -> int:
    return connection.execute("SELECT id FROM searches ORDER BY shown DESC, id LIMIT 1").fetchone()[0]


def load_marks(library: StoredLibrary, search: int | None = None) -> dict[Span, bool]:
    with library.database.reading() as connection:
        return read_marks(connection, search or open_search(connection))


def save_marks(library: StoredLibrary, changes: MarkChanges, search: int | None = None) -> None:
    """All or none of them."""
    with library.database.writing() as connection:
        write_marks(connection, search or open_search(connection), changes)


def count_marks(library: StoredLibrary) -> Counter[int]:
    """By video id, over every search."""
    with library.database.reading() as connection:
        return Counter(dict(connection.execute("SELECT video_id, count(*) FROM marks GROUP BY video_id")))


def read_marks(connection: sqlite3.Connection, search: int) -> dict[Span, bool]:
    query = "SELECT video_id, start, end, box, positive FROM marks WHERE search_id = ? ORDER BY rowid"
    return {
        Span(video_id, start, end, () if box == NO_BOX else Box(*json.loads(box))): bool(positive)
        for video_id, start, end, box, positive in connection.execute(query, (search,))
    }


def write_marks(connection: sqlite3.Connection, search: int, changes: MarkChanges) -> None:
    for span, positive in changes.items():
        key = (search, span.video_id, span.start, span.end, json.dumps(span.box))
        connection.execute("DELETE FROM marks WHERE (search_id, video_id, start, end, box) = (?, ?, ?, ?, ?)", key)
        try:
            if positive is not None:
                query = "INSERT INTO marks (search_id, video_id, start, end, box, positive) VALUES (?, ?, ?, ?, ?, ?)"
                connection.execute(query, (*key, positive))
        except sqlite3.IntegrityError as error:
            raise ShotseekError("The video or the search is no longer in the library. No mark was saved.") from error
