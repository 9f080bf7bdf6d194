"""A library's videos, shots and features at one moment, as arrays. Any thread may read one."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from shotseek.engine.library import shot_cache
from shotseek.engine.library.networks import read_networks, read_runs
from shotseek.engine.library.patches import PATCHES, Place, Splice, read_splices
from shotseek.engine.library.records import Shot, SourceFile, Track, Video
from shotseek.engine.library.stores import read_stores
from shotseek.engine.library.vocabularies import VocabularyRecord
from shotseek.engine.timeline import Span, steps_before

SPAN_TYPE = np.dtype([("video_id", "i8"), ("start", "i8"), ("end", "i8")])
SHOT_TYPE = np.dtype([*SPAN_TYPE.descr, ("id", "i8"), ("face", "?")])

GUESTS = "examples"  # in the library's folder

Derived = TypeVar("Derived")


def span_array(spans: Sequence[Span]) -> np.ndarray:
    return np.array([(span.video_id, span.start, span.end) for span in spans], SPAN_TYPE)


class Catalogue:
    """Shots are in order of path, then time. A shot's place in that order is its row.

    Guests, which are examples from outside, are among the `videos` but not the `footage`. Their shots come last.
    """

    def __init__(self, folder: Path, connection: sqlite3.Connection, earlier: "Catalogue | None" = None) -> None:
        """It shares what it can with an `earlier` one."""
        self.revision: int = connection.execute("SELECT revision FROM state").fetchone()[0]
        self._by_row: dict[tuple, Video] = _read_videos(folder, connection, earlier._by_row if earlier else {})
        self.videos = {video.id: video for video in self._by_row.values()}
        self.footage = {video.id: video for video in self.videos.values() if not video.guest}
        unread = connection.execute("SELECT id FROM videos WHERE NOT guest EXCEPT SELECT video_id FROM file_facts")
        self.lacking_facts: list[int] = [video_id for (video_id,) in unread]  # indexed by an earlier release
        self.stores = {name: store.held() for name, store in read_stores(folder, connection).items()}
        self.vocabularies = [VocabularyRecord(*row) for row in connection.execute("SELECT * FROM vocabularies")]
        self.vocabulary = next((each for each in self.vocabularies if each.active and each.readable), None)
        self.networks = {network.kind: network for network in read_networks(connection, "active")}
        self.embedding_runs = {kind: read_runs(connection, network) for kind, network in self.networks.items()}
        self._derived: dict[Hashable, Any] = {}
        # As `derived`, for what still holds when videos are added.
        self.lasting: dict[Hashable, Any] = {}
        if earlier and self.extends(earlier):
            self.lasting = earlier.lasting

        slots = max(self.videos, default=0) + 1  # the arrays below are indexed by video id
        self._time_bases = np.ones((2, slots), np.int64)
        self._places = np.zeros(slots, np.int64)
        for place, video in enumerate(self.videos.values()):
            self._time_bases[:, video.id] = video.track.time_base.as_integer_ratio()
            self._places[video.id] = place
        self._extents: defaultdict[str, np.ndarray] = defaultdict(lambda: np.full((slots, 2), -1))
        for store in self.stores:
            query = connection.execute("SELECT video_id, offset, size FROM extents WHERE store = ?", (store,))
            rows: np.ndarray = np.fromiter(query, np.dtype((np.int64, 3)))
            self._extents[store][rows[:, 0]] = rows[:, 1:]

        shots = shot_cache.load(folder, self.revision)
        if shots is None:
            shots = np.fromiter(connection.execute("SELECT video_id, start, end, id, face FROM shots"), SHOT_TYPE)
            shots = shots[np.lexsort((shots["start"], self._places[shots["video_id"]]))]
        self.shots: np.ndarray = shots
        counts = np.bincount(self._places[self.shots["video_id"]], minlength=len(self.videos))
        self._first_rows = np.concatenate([[0], np.cumsum(counts)]).tolist()
        self.listed: int = self._first_rows[len(self.footage)]  # how many shots the footage has

    def shot(self, row: int, moment: Span | None = None) -> Shot:
        """A moment has its own times, and the rest from the shot that it begins in."""
        *whole, shot_id, face = self.shots[row].item()
        span = moment.unboxed if moment else Span(*whole)
        video = self.videos[span.video_id]
        track = video.track
        times = track.seconds(span.start), track.seconds(span.end)
        return Shot(shot_id, video.path, *times, track.width, track.height, face, span)

    def span(self, row: int) -> Span:
        return Span(*self.shots[row].item()[:3])

    def rows_of(self, video_id: int) -> range:
        place = self._places[video_id]
        return range(self._first_rows[place], self._first_rows[place + 1])

    def rows_under(self, span: Span) -> range:
        """The shots that a span overlaps."""
        rows = self.rows_of(span.video_id)
        shots = self.shots[rows.start : rows.stop]
        first = np.searchsorted(shots["end"], span.start, side="right")
        return rows[first : np.searchsorted(shots["start"], span.end)]

    def whole(self, span: Span) -> Span:
        """The shot in which a span begins."""
        return self.span(self.rows_under(span)[0])

    def holds(self, span: Span) -> bool:
        video = self.videos.get(span.video_id)
        return video is not None and 0 <= span.start < span.end <= video.track.duration

    def extends(self, earlier: "Catalogue") -> bool:
        """Whether videos were only added since, and none edited, so that what was read of them still holds."""
        return (self.lasting is earlier.lasting and self.revision >= earlier.revision) or all(
            (now := self.videos.get(video.id))
            and (now.source.fingerprint, now.cutting) == (video.source.fingerprint, video.cutting)
            for video in earlier.videos.values()
        )

    def in_order(self, spans: Sequence[Span]) -> list[Span]:
        """Without repeats, in the order of the shots."""
        return sorted(set(spans), key=lambda span: (self._places[span.video_id], span.start, span.end, span.box))

    @cached_property
    def seconds(self) -> np.ndarray:
        """(shots,): each shot's length."""
        return self.seconds_in(self.shots["video_id"], self.shots["end"] - self.shots["start"])

    def seconds_in(self, video_ids: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        numerators, denominators = self.time_bases(video_ids)
        return ticks * numerators / denominators

    def time_bases(self, video_ids: np.ndarray) -> np.ndarray:
        """(2, videos): numerators and denominators."""
        return self._time_bases[:, video_ids]

    def has(self, video_id: int, store: str) -> bool:
        return bool(self._extents[store][video_id, 0] >= 0)

    def extents(self, store: str) -> np.ndarray:
        """(video ids, 2): the offset and size of each video's part of a store, or -1 for both."""
        return self._extents[store]

    @cached_property
    def edited(self) -> np.ndarray:
        """The ids of the videos whose features have been patched by shot edits."""
        return np.flatnonzero(self._extents[PATCHES][:, 0] >= 0)

    def latest_patch(self, video_id: int) -> Place | None:
        offset, size = self._extents[PATCHES][video_id].tolist()
        return (offset, size) if offset >= 0 else None

    def splices(self, video_id: int, store: str) -> list[Splice]:
        """What shot edits have changed in a video's part of a store, since that part was written."""
        latest = self.latest_patch(video_id)
        if not latest or not self.has(video_id, store):
            return []
        splices = self.derived(("splices", video_id), lambda: read_splices(self.mapped(PATCHES), latest))
        return [splice for splice in splices.get(store, []) if splice.offset >= self._extents[store][video_id].sum()]

    def mapped(self, store: str) -> np.ndarray:
        if store not in self.stores:
            return np.empty(0, np.uint8)
        return self.derived(("mapped", store), self.stores[store].mapped)

    def steps_before(self, spans: np.ndarray, edge: str) -> np.ndarray:
        """How many steps of its video begin before each span's "start" or "end"."""
        return steps_before(spans[edge], *self._time_bases[:, spans["video_id"]])

    def derived(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """Something computed from this catalogue alone, kept for as long as it is."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]


def _read_videos(folder: Path, connection: sqlite3.Connection, known: dict[tuple, Video]) -> dict[tuple, Video]:
    rows = connection.execute(
        """SELECT id, path, fingerprint, size, modified, tick_numerator, tick_denominator,
                  origin, duration, width, height, rate, timecode, recorded, cutting, guest
           FROM videos ORDER BY guest, path"""
    )
    return {row: known.get(row) or _video(folder, row) for row in rows}


def _video(folder: Path, row: tuple) -> Video:
    return Video(
        row[0],
        SourceFile(_path_of(folder, Path(os.fsdecode(row[1])), guest=row[15]), *row[2:5]),
        Track(Fraction(*row[5:7]), row[7], row[8], row[9], row[10], Fraction(row[11]), *row[12:14]),
        row[14],
        bool(row[15]),
    )


def _path_of(folder: Path, stored: Path, *, guest: bool) -> Path:
    """A guest's file moves with the library."""
    return folder.joinpath(GUESTS, *stored.parts[-2:]) if guest else stored
