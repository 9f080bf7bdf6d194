"""What is said in each video. A video may have several transcripts, each known by its origin and name."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice

from shotseek.engine.library.database import new_revision
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Track, Video
from shotseek.engine.library.words import END_OF_CUE, searchable


class Origin(IntEnum):
    """Stored as these numbers. The lowest is the one to read."""

    IMPORTED = 1
    SIDECAR = 2  # a subtitle file beside the video
    EMBEDDED = 3  # a text track inside it
    RECOGNISED = 4  # by a speech model


@dataclass(frozen=True)
class Cue:
    """Times are in the video's ticks, and `end` is exclusive."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Transcript:
    name: str
    cues: Sequence[Cue] | None  # None leaves the stored transcript as it is
    preference: int = 0  # within an origin, the lowest is read, and then the newest
    stamp: str = ""  # tells whether its file has changed


def cues_in(track: Track, timed: Iterable[tuple[float, float, str]]) -> list[Cue]:
    """From seconds. Cues past the video's end are kept, though not shown, in case it grows."""
    ticks = ((max(0, track.ticks(start)), track.ticks(end), text) for start, end, text in timed if end > 0)
    return [Cue(start, max(end, start + 1), text) for start, end, text in ticks]


def load_transcript(library: StoredLibrary, video_id: int) -> list[Cue]:
    """The one transcript to read beside a video, in order of time."""
    return next(iter(load_versions(library, video_id, most=1)), [])


def load_versions(library: StoredLibrary, video_id: int, most: int | None = None) -> list[list[Cue]]:
    """Every transcript of a video, the one to read first."""
    with library.database.reading() as connection:
        query = """SELECT transcripts.id, duration FROM transcripts JOIN videos ON videos.id = video_id
                   WHERE video_id = ? ORDER BY transcripts.origin, preference, transcripts.id DESC"""
        found = connection.execute(query, (video_id,)).fetchall()
        versions = (
            [replace(cue, end=min(cue.end, duration)) for cue in _cues(connection, each) if cue.start < duration]
            for each, duration in found
        )
        return list(islice(filter(None, versions), most))


def load_named(library: StoredLibrary, origin: Origin, name: str, video_ids: Iterable[int]) -> dict[int, list[Cue]]:
    """Each video's transcript of that name, as it is stored. One with none gets no cues."""
    with library.database.reading() as connection:
        query = "SELECT video_id, id FROM transcripts WHERE origin = ? AND name = ?"
        ids = dict(connection.execute(query, (origin, os.fsencode(name))))
        return {each: _cues(connection, ids[each]) if each in ids else [] for each in video_ids}


def load_stamps(library: StoredLibrary, origin: Origin) -> dict[int, dict[str, str]]:
    """By video id, then by name."""
    stamps = defaultdict[int, dict[str, str]](dict)
    with library.database.reading() as connection:
        query = "SELECT video_id, name, stamp FROM transcripts WHERE origin = ?"
        for video_id, name, stamp in connection.execute(query, (origin,)):
            stamps[video_id][os.fsdecode(name)] = stamp
    return dict(stamps)


def with_written_text(library: StoredLibrary) -> set[int]:
    """The videos that have subtitles or imported text, other than past their end."""
    query = """SELECT video_id FROM transcripts JOIN videos ON videos.id = video_id WHERE transcripts.origin != ?
               AND EXISTS (SELECT 1 FROM cues WHERE transcript_id = transcripts.id AND cues.start < duration)"""
    with library.database.reading() as connection:
        return {video_id for (video_id,) in connection.execute(query, (Origin.RECOGNISED,))}


def save_transcripts(
    library: StoredLibrary, origin: Origin, transcripts: Mapping[int, Sequence[Transcript]], *, keep_others: bool
) -> list[int]:
    """`write_transcripts` for some videos, all or none of them. Returns those that changed."""
    with library.database.writing() as connection:
        changed = [
            video_id
            for video_id, own in transcripts.items()
            if write_transcripts(connection, video_id, origin, own, keep_others=keep_others)
        ]
        if changed:
            new_revision(connection)
    return changed


def save_recognised(library: StoredLibrary, transcripts: Mapping[Video, Transcript]) -> None:
    """Those of videos that have gone or changed meanwhile are dropped."""
    query = "SELECT 1 FROM videos WHERE id = ? AND fingerprint = ?"
    with library.database.writing() as connection:
        changes = [
            write_transcripts(connection, video.id, Origin.RECOGNISED, [transcript], keep_others=False)
            for video, transcript in transcripts.items()
            if connection.execute(query, (video.id, video.source.fingerprint)).fetchone()
        ]
        if any(changes):
            new_revision(connection)


def write_transcripts(
    connection: sqlite3.Connection,
    video_id: int,
    origin: Origin,
    transcripts: Sequence[Transcript],
    *,
    keep_others: bool,
) -> bool:
    """Each replaces the video's transcript of the same origin and name. Returns whether any text changed."""
    query = "SELECT name, id FROM transcripts WHERE video_id = ? AND origin = ?"
    others = dict(connection.execute(query, (video_id, origin)))
    changed = False
    for transcript in transcripts:
        name = os.fsencode(transcript.name)
        old = others.pop(name, None)
        if transcript.cues is None:
            continue
        cues = sorted(transcript.cues, key=lambda cue: cue.start)
        old_cues = _cues(connection, old) if old else []
        if old and cues == old_cues:
            connection.execute("UPDATE transcripts SET stamp = ? WHERE id = ?", (transcript.stamp, old))
            continue
        if old:
            connection.execute("DELETE FROM transcripts WHERE id = ?", (old,))
        values = (video_id, origin, name, transcript.preference, transcript.stamp)
        new = connection.execute("INSERT INTO transcripts VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
        first = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM cues").fetchone()[0]
        connection.executemany(
            "INSERT INTO cues VALUES (?, ?, ?, ?, ?)",
            ((number, new, cue.start, cue.end, cue.text) for number, cue in enumerate(cues, first)),
        )
        connection.executemany(
            "INSERT INTO cue_words (rowid, words) VALUES (?, ?)",
            enumerate((f"{searchable(cue.text)} {END_OF_CUE}" for cue in cues), first),
        )
        changed |= cues != old_cues
    if others and not keep_others:
        connection.executemany("DELETE FROM transcripts WHERE id = ?", ((each,) for each in others.values()))
        changed = True
    return changed


def retime_cues(connection: sqlite3.Connection, video_id: int, old: Track, new: Track) -> None:
    """Keep cues at the same seconds, in a video whose time base may have changed."""
    if old.time_base != new.time_base:
        connection.execute(
            """UPDATE cues SET start = round(start * :ratio), end = max(round(end * :ratio), round(start * :ratio) + 1)
               WHERE transcript_id IN (SELECT id FROM transcripts WHERE video_id = :video)""",
            {"ratio": float(old.time_base / new.time_base), "video": video_id},
        )


def _cues(connection: sqlite3.Connection, transcript_id: int) -> list[Cue]:
    query = "SELECT start, end, text FROM cues WHERE transcript_id = ? ORDER BY start, id"
    return [Cue(*row) for row in connection.execute(query, (transcript_id,))]
