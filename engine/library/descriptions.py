"""What an imported catalogue says of each video: its identifier, title, rights and any other columns."""

import json
from collections.abc import Iterable, Mapping

from shotseek.engine.library.database import of_videos
from shotseek.engine.library.library import StoredLibrary

Description = dict[str, str]  # the text under each heading, as the person spelt it and in the table's order


def load_descriptions(library: StoredLibrary, video_ids: Iterable[int] | None = None) -> dict[int, Description]:
    """By video id, for the videos that have one. A cell that was blank is there, with no text."""
    with library.database.reading() as connection:
        rows = connection.execute(f"SELECT video_id, cells FROM descriptions {of_videos(video_ids)} ORDER BY video_id")
        return {video_id: json.loads(cells) for video_id, cells in rows}


def save_descriptions(library: StoredLibrary, changes: Mapping[int, Mapping[str, str] | None]) -> None:
    """Each replaces all of a video's, and None takes it away. A video that has left meanwhile is passed over."""
    with library.database.writing() as connection:
        connection.executemany("DELETE FROM descriptions WHERE video_id = ?", ((each,) for each in changes))
        connection.executemany(
            "INSERT INTO descriptions SELECT id, ? FROM videos WHERE id = ?",
            ((json.dumps(dict(cells)), video_id) for video_id, cells in changes.items() if cells),
        )
