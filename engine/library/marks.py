"""The search that the window is working on: its marks and its settings."""

import json
from collections.abc import Mapping
from typing import Any

from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.timeline import Span

_CURRENT_SEARCH = 1


def load_marks(library: StoredLibrary) -> dict[Span, bool]:
    """In the order made. True is positive."""
    with library.database.reading() as connection:
        rows = connection.execute(
            "SELECT video_id, start, end, positive FROM marks WHERE search_id = ? ORDER BY rowid", (_CURRENT_SEARCH,)
        )
        return {Span(*span): bool(positive) for *span, positive in rows}


def save_marks(library: StoredLibrary, changes: Mapping[Span, bool | None]) -> None:
    """Set some marks, all or none of them. None takes a mark away."""
    with library.database.writing() as connection:
        for span, positive in changes.items():
            key = (_CURRENT_SEARCH, span.video_id, span.start, span.end)
            connection.execute("DELETE FROM marks WHERE (search_id, video_id, start, end) = (?, ?, ?, ?)", key)
            if positive is not None:
                connection.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", (*key, positive))


def load_settings(library: StoredLibrary) -> dict[str, Any]:
    with library.database.reading() as connection:
        row = connection.execute("SELECT settings FROM searches WHERE id = ?", (_CURRENT_SEARCH,)).fetchone()
        return json.loads(row[0])


def save_settings(library: StoredLibrary, settings: Mapping[str, Any]) -> None:
    with library.database.writing() as connection:
        connection.execute("UPDATE searches SET settings = ? WHERE id = ?", (json.dumps(settings), _CURRENT_SEARCH))
