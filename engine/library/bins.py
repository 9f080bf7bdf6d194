"""Named bins, each an ordered list of clips. A rule gives `BinChanges`, which every front saves and undoes alike."""

import secrets
import sqlite3
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.titles import find_name, free_name
from shotseek.engine.timeline import Span

MOST_CLIPS = 100_000  # in a bin
LONGEST_NOTE = 10_000  # characters


@dataclass(frozen=True, slots=True)
class StoredClip:
    id: int
    bin_id: int
    place: int  # orders a bin's clips, and may have gaps
    span: Span
    note: str = ""


@dataclass(frozen=True)
class BinChanges:
    """By id. None takes a bin or a clip away."""

    names: Mapping[int, str | None] = field(default_factory=dict)
    clips: Mapping[int, StoredClip | None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.names or self.clips)


@dataclass(frozen=True)
class StoredBins:
    """A library's at one moment."""

    names: Mapping[int, str] = field(default_factory=dict)  # in the order made
    clips: Mapping[int, StoredClip] = field(default_factory=dict)

    @cached_property
    def contents(self) -> dict[int, list[StoredClip]]:
        """Each bin's clips, in order."""
        found: dict[int, list[StoredClip]] = {number: [] for number in self.names}
        for clip in sorted(self.clips.values(), key=attrgetter("place", "id")):
            found.get(clip.bin_id, []).append(clip)
        return found

    def find(self, name: str) -> int:
        return find_name(name, self.names, "bin")

    def changed(self, changes: BinChanges) -> "StoredBins":
        names = {number: name for number, name in sorted({**self.names, **changes.names}.items()) if name}
        return StoredBins(names, {number: clip for number, clip in {**self.clips, **changes.clips}.items() if clip})

    def undoing(self, changes: BinChanges) -> BinChanges:
        names = {number: self.names.get(number) for number in changes.names}
        return BinChanges(names, {number: self.clips.get(number) for number in changes.clips})

    # The rules

    def creating(self, name: str) -> BinChanges:
        """Its id is from the clock, so that it is neither a deleted bin's nor one that another program gives out."""
        number = max(max(self.names, default=0) + 1, time.time_ns() // 10**6)
        return BinChanges({number: free_name(name, self.names.values(), "bin")})

    def renaming(self, bin_id: int, name: str) -> BinChanges:
        others = (own for number, own in self.names.items() if number != bin_id)
        return BinChanges({bin_id: free_name(name, others, "bin")})

    def deleting(self, bin_id: int) -> BinChanges:
        return BinChanges({bin_id: None}, dict.fromkeys(clip.id for clip in self.contents[bin_id]))

    def adding(self, bin_id: int, spans: Iterable[Span], note: str = "") -> BinChanges:
        """At the end, apart from those that it has already."""
        own, note = self.contents.get(bin_id, []), _checked(note)
        known, first = {clip.span for clip in own}, own[-1].place + 1 if own else 0
        new = [span for span in dict.fromkeys(span.unboxed for span in spans) if span not in known]
        if len(own) + len(new) > MOST_CLIPS:
            raise ShotseekError(f"A bin holds {MOST_CLIPS:,} clips at most.")
        base = secrets.randbits(62)
        clips = (StoredClip(base + step, bin_id, first + step, span, note) for step, span in enumerate(new))
        return BinChanges(clips={clip.id: clip for clip in clips})

    def moving(self, bin_id: int, clip_ids: Collection[int], to: int) -> BinChanges:
        """Together and in their order, so that `to` of the others come before them."""
        own, chosen = self.contents[bin_id], set(clip_ids)
        order = [clip for clip in own if clip.id not in chosen]
        order[to:to] = [clip for clip in own if clip.id in chosen]
        moved = (replace(clip, place=place) for place, clip in enumerate(order) if clip.place != place)
        return BinChanges(clips={} if order == own else {clip.id: clip for clip in moved})

    def trimming(self, clip_id: int, span: Span) -> BinChanges:
        return BinChanges(clips={clip_id: replace(self.clips[clip_id], span=span.unboxed)})

    def noting(self, clip_id: int, note: str) -> BinChanges:
        return BinChanges(clips={clip_id: replace(self.clips[clip_id], note=_checked(note))})

    @staticmethod
    def removing(clip_ids: Iterable[int]) -> BinChanges:
        return BinChanges(clips=dict.fromkeys(clip_ids))


def _checked(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise ShotseekError(f"A note has {LONGEST_NOTE:,} characters at most.")
    return note.strip().encode(errors="replace").decode()


def load_bins(library: StoredLibrary) -> StoredBins:
    with library.database.reading() as connection:
        rows = connection.execute("SELECT id, bin_id, place, note, video_id, start, end FROM clips")
        clips = {
            number: StoredClip(number, bin_id, place, Span(*span), note) for number, bin_id, place, note, *span in rows
        }
        return StoredBins(dict(connection.execute("SELECT id, name FROM bins ORDER BY id")), clips)


def save_bins(library: StoredLibrary, changes: BinChanges) -> None:
    """All or none of them."""
    named = [(number, name) for number, name in changes.names.items() if name]
    gone = [(number,) for number, name in changes.names.items() if not name]
    rows = (
        (clip.id, clip.bin_id, clip.place, clip.note, clip.span.video_id, clip.span.start, clip.span.end)
        for clip in changes.clips.values()
        if clip
    )
    try:
        with library.database.writing() as connection:
            connection.executemany("DELETE FROM clips WHERE id = ?", ((number,) for number in changes.clips))
            connection.executemany("DELETE FROM bins WHERE id = ?", gone)
            connection.executemany(
                "INSERT INTO bins VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name", named
            )
            connection.executemany(
                "INSERT INTO clips (id, bin_id, place, note, video_id, start, end) VALUES (?, ?, ?, ?, ?, ?, ?)", rows
            )
    except sqlite3.IntegrityError as error:
        raise ShotseekError("The bin or the video has been changed by another program. Nothing was saved.") from error
