"""The programme or channel that each video came from."""

from collections.abc import Mapping

from shotseek.engine.library.database import new_revision
from shotseek.engine.library.library import StoredLibrary


def load_sources(library: StoredLibrary) -> dict[int, str]:
    """By video id, for the videos that were given one."""
    with library.database.reading() as connection:
        return dict(connection.execute("SELECT video_id, name FROM sources"))


def save_sources(library: StoredLibrary, sources: Mapping[int, str]) -> bool:
    """An empty name takes a video's source away. Returns whether anything changed."""
    with library.database.writing() as connection:
        old = dict(connection.execute("SELECT video_id, name FROM sources"))
        changes = [(video_id, name) for video_id, name in sources.items() if name != old.get(video_id, "")]
        connection.executemany("DELETE FROM sources WHERE video_id = ?", (change[:1] for change in changes))
        connection.executemany("INSERT INTO sources VALUES (?, ?)", (change for change in changes if change[1]))
        if changes:
            new_revision(connection)
    return bool(changes)
