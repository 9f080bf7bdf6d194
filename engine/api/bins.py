"""The bins that a library keeps, and the clips in them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, overload

from shotseek.engine.api import changes
from shotseek.engine.api.arguments import Shots, shot_at, spans_of
from shotseek.engine.api.results import Change
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.bins import BinChanges, StoredBins, StoredClip, load_bins
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.ratings import load_ratings
from shotseek.engine.library.records import Shot, Track
from shotseek.engine.search.conditions import Conditions, listed_conditions
from shotseek.engine.search.filtering import Filter
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span
from shotseek.engine.times import Timecode, parse_time


@dataclass(frozen=True)
class Clip(Shot):
    """A shot as it is trimmed in a bin."""

    note: str
    rating: int
    _key: int = field(repr=False)


Clips = Clip | int | Iterable[Clip | int]  # a number is a place in the bin, as for a list


class Bin(Sequence[Clip]):
    """It is read afresh at each use, and each change is saved at once."""

    def __init__(self, library: StoredLibrary, number: int) -> None:
        self._library, self._id = library, number

    def __repr__(self) -> str:
        return f"Bin({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bin) and (other._library.folder, other._id) == (self._library.folder, self._id)

    def __hash__(self) -> int:
        return hash(self._id)

    def __len__(self) -> int:
        return len(self._now().contents[self._id])

    def __iter__(self) -> Iterator[Clip]:
        return iter(self[:])

    def __reversed__(self) -> Iterator[Clip]:
        return iter(self[::-1])

    @overload
    def __getitem__(self, which: int) -> Clip: ...
    @overload
    def __getitem__(self, which: slice) -> list[Clip]: ...
    def __getitem__(self, which: int | slice) -> Clip | list[Clip]:
        with self._library.database.at_one_moment():
            own = self._now().contents[self._id]
            return (
                as_clips(self._library, own[which])
                if isinstance(which, slice)
                else as_clips(self._library, [own[which]])[0]
            )

    @property
    def name(self) -> str:
        return self._now().names[self._id]

    def clips(self, where: Conditions | None = None) -> list[Clip]:
        """Those that meet the conditions, in their order."""
        clips, passing = self[:], Filter.of(self._library, self._library.catalogue(), listed_conditions(where))
        return list(compress(clips, passing.spans(span_array([clip.span for clip in clips]))))

    def table(self) -> Table:
        def row(number: int, clip: Clip) -> tuple:
            track = videos[clip.span.video_id].track
            clock = FrameClock.of(track)
            frames = clock.frames(track, clip.span.start, clip.span.end)
            timecodes = (str(clock.label(frame)) for frame in (frames.start, frames.stop))
            return number, clip.id, str(clip.video), clip.start, clip.end, *timecodes, clip.rating, clip.note

        videos = self._library.catalogue().videos
        columns = ("number", "id", "video", "start", "end", "timecode_in", "timecode_out", "rating", "note")
        return Table(columns, (row(number, clip) for number, clip in enumerate(self, 1)))

    def to_pandas(self) -> Any:
        return self.table().to_pandas()

    def add(self, shots: Shots, *, note: str = "") -> Change:
        """At the end, apart from those that it has already."""
        spans = spans_of(self._library.catalogue(), shots)
        return self._change(lambda bins: bins.adding(self._id, spans, note))

    def remove(self, clips: Clips) -> Change:
        return self._change(lambda bins: bins.removing(self._keys(bins, clips)))

    def move(self, clips: Clips, to: int) -> Change:
        """Together, so that the first is at that place. A negative one counts from the end, and places the last."""

        def rule(bins: StoredBins) -> BinChanges:
            keys = self._keys(bins, clips)
            others = len(bins.contents[self._id]) - len(set(keys))
            return bins.moving(self._id, keys, to if to >= 0 else max(0, others + 1 + to))

        return self._change(rule)

    def trim(self, clip: Clip | int, start: float | str | None = None, end: float | str | None = None) -> Change:
        """To those seconds or timecodes of its video, which may lie outside its shot. None leaves an end as it is."""

        def rule(bins: StoredBins) -> BinChanges:
            (key,) = self._keys(bins, clip)
            old = bins.clips[key].span
            track = self._library.catalogue().videos[old.video_id].track
            first, last = (
                track.seconds(old.start) if start is None else _seconds(track, start),
                track.seconds(old.end) if end is None else _seconds(track, end),
            )
            length = track.seconds(track.duration)
            inside = 0 <= first < last <= length + 1 / track.rate
            span = Span(old.video_id, track.ticks(first), min(track.ticks(last), track.duration)) if inside else None
            if not span or span.start >= span.end:
                raise ShotseekError(f"A clip must start before it ends, inside its video's {length:g} s.")
            return bins.trimming(key, span)

        return self._change(rule)

    def set_note(self, clip: Clip | int, note: str) -> Change:
        return self._change(lambda bins: bins.noting(self._keys(bins, clip)[0], note))

    def rename(self, name: str) -> Change:
        return self._change(lambda bins: bins.renaming(self._id, name))

    def delete(self) -> Change:
        return self._change(lambda bins: bins.deleting(self._id))

    def _keys(self, bins: StoredBins, clips: Clips) -> list[int]:
        own = bins.contents[self._id]

        def key(clip: Clip | int) -> int:
            if not isinstance(clip, Clip):
                if -len(own) <= clip < len(own):
                    return own[clip].id
                raise ShotseekError(f"The bin has no such clip: it holds {len(own):,}.")
            if (stored := bins.clips.get(clip._key)) and stored.bin_id == self._id:
                return clip._key
            raise ShotseekError("That clip is not in this bin.")

        return list(map(key, clips if isinstance(clips, Iterable) else [clips]))

    def _change(self, rule: Callable[[StoredBins], BinChanges]) -> Change:
        with self._library.database.as_one():
            return changes.change_bins(self._library, rule(self._now()))

    def _now(self) -> StoredBins:
        if self._id not in (bins := load_bins(self._library)).names:
            raise ShotseekError("That bin is no longer in the library.")
        return bins


def _seconds(track: Track, given: float | str) -> float:
    time = parse_time(given.strip(), "", "time") if isinstance(given, str) else given
    if not isinstance(time, Timecode):
        return float(time)
    clock = FrameClock.of(track)
    return float((clock.from_label(time.seconds, time.frames).first - clock.first) / clock.rate)


def as_clips(library: StoredLibrary, clips: Iterable[StoredClip]) -> list[Clip]:
    catalogue, ratings = library.catalogue(), load_ratings(library)
    return [
        Clip(**vars(shot_at(catalogue, clip.span)), note=clip.note, rating=ratings.of(clip.span), _key=clip.id)
        for clip in clips
    ]
