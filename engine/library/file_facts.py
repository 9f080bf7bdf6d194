"""Keeping what each video's file says of itself."""

import json
import sqlite3
from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from shotseek.engine.library.database import of_videos
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.media.facts import FileFacts, SoundTrack

__all__ = ["FileFacts", "SoundTrack", "load_file_facts", "write_file_facts"]


def load_file_facts(library: StoredLibrary, video_ids: Iterable[int] | None = None) -> dict[int, FileFacts]:
    """By video id. One from an earlier release has none until a catch-up has found its file in reach."""
    with library.database.reading() as connection:
        rows = connection.execute(f"SELECT * FROM file_facts {of_videos(video_ids)}").fetchall()
    fraction, tracks = cache(Fraction), cache(_tracks)  # thousands of files have a few values between them
    return {
        video_id: FileFacts(
            recorded, camera, codec, reel, width, height, fraction(aspect), turn, bool(mirrored), order, tracks(sound)
        )
        for video_id, recorded, camera, codec, reel, width, height, aspect, turn, mirrored, order, sound in rows
    }


def write_file_facts(connection: sqlite3.Connection, video_id: int, facts: FileFacts) -> None:
    """Those of a video that has left the library meanwhile are passed over."""
    values = vars(facts) | {"pixel_aspect": str(facts.pixel_aspect), "sound": json.dumps(facts.sound)}
    connection.execute(
        f"""INSERT OR REPLACE INTO file_facts (video_id, {", ".join(values)})
            SELECT id{", ?" * len(values)} FROM videos WHERE id = ?""",
        (*values.values(), video_id),
    )


def _tracks(stored: str) -> tuple[SoundTrack, ...]:
    return tuple(SoundTrack(*each) for each in json.loads(stored))
