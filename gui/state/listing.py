"""Which shots a list shows, and in what order. No Qt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.api import Ranking, Settings
from shotseek.engine.api.window.footage import Catalogue, Span, Video, rows_holding, shot_spans, span_array
from shotseek.engine.api.window.selects import STILL_SECONDS, StoredClip

_LONGEST_FRAME = 0.2  # seconds


@dataclass(frozen=True)
class Entry:
    video: Video
    span: Span
    rank: int | None = None
    score: float | None = None
    held: bool = False  # shown out of its ranked place, because the user had passed it when the ranking changed
    copies: int = 0  # how many hits repeat it
    folded: bool = False  # whether those are out of sight
    is_copy: bool = False
    clip: StoredClip | None = None
    number: int | None = None  # of a clip in its bin, from 1


@dataclass(frozen=True)
class Listing:
    catalogue: Catalogue
    rows: np.ndarray  # of the catalogue. A shot with several moments in it comes several times.
    ranking: Ranking | None = None
    places: np.ndarray | None = None  # each listed shot's place in the ranking
    held: int = 0  # how many shots at the top are kept out of their ranked order
    opened: frozenset[Span] | None = None  # where copies are folded: the hits whose own are shown
    ranges: np.ndarray | None = None  # spans that `places` are of, where there is no ranking
    clips: Sequence[StoredClip] = ()  # a bin's, one for each of those

    @classmethod
    def of_library(cls, catalogue: Catalogue) -> "Listing":
        return cls(catalogue, np.arange(catalogue.listed))

    @classmethod
    def of_ranking(cls, ranking: Ranking) -> "Listing":
        return cls(ranking.catalogue, ranking.rows, ranking, np.arange(len(ranking.rows)))

    @classmethod
    def of_ranges(cls, catalogue: Catalogue, spans: Sequence[Span], clips: Sequence[StoredClip] = ()) -> "Listing":
        ranges, places = span_array(spans), np.flatnonzero([catalogue.holds(span) for span in spans])
        return cls(catalogue, rows_holding(catalogue, ranges[places]), None, places, ranges=ranges, clips=clips)

    @classmethod
    def of_teaching(cls, ranking: Ranking, places: np.ndarray, earlier: "Listing | None", count: int) -> "Listing":
        """The shots at some places in a ranking, and the first `count` of an earlier list as well."""
        whole = cls.of_ranking(ranking)
        if earlier:
            places = np.append(places, np.setdiff1d(whole.found(earlier, np.arange(count)), places))
        return whole.taking(places)

    def entry(self, position: int) -> Entry:
        if self.places is None:
            span = self.catalogue.span(self.rows[position])
            return Entry(self.catalogue.videos[span.video_id], span)
        place = int(self.places[position])
        if self.ranking is None:
            span = Span(*self.spans(np.array([position]))[0].item())
            entry = Entry(self.catalogue.videos[span.video_id], span)
            return replace(entry, clip=self.clips[place], number=place + 1) if self.clips else entry
        span, score = self.ranking.span(place), float(self.ranking.scores[place])
        entry = Entry(self.catalogue.videos[span.video_id], span, place + 1, score, position < self.held)
        if self.opened is None or place >= len(originals := self.ranking.originals):
            return entry
        copies = int(np.count_nonzero(originals[place + 1 :] == place))
        return replace(entry, copies=copies, folded=span not in self.opened, is_copy=originals[place] != place)

    def folded(self, opened: frozenset[Span]) -> "Listing":
        """Copies go behind the hits that they repeat. They follow those that are `opened`."""
        assert self.ranking is not None and self.places is not None
        ranking, near = self.ranking, np.flatnonzero(self.places < len(self.ranking.originals))
        own = self.places[near]
        leaders = np.where(np.isin(ranking.originals[own], own), ranking.originals[own], own)
        if (leaders == own).all():
            return self
        shown = np.array(
            [place == leader or ranking.span(leader) in opened for place, leader in zip(own, leaders, strict=True)]
        )
        first = near[shown][np.argsort(leaders[shown], kind="stable")]
        return replace(self.taking(np.append(first, np.arange(len(near), len(self.rows)))), opened=opened)

    def line_at(self, threshold: float | None) -> int | None:
        """The position of the first entry after the matches, among those that are in their order."""
        if threshold is None or self.ranking is None or self.places is None:
            return None
        places = self.places[self.held :]
        below = self.ranking.scores[places] < np.float64(threshold)
        if self.opened:
            near = np.flatnonzero(places < len(self.ranking.originals))
            below[near] &= self.ranking.originals[places[near]] == places[near]
        return self.held + int(below.argmax()) if below.any() else None

    def opening(self, entry: Entry) -> int | None:
        """The tick at which an entry's words are said, unless it begins with them or has none."""
        if self.ranking is None or entry.rank is None:
            return None
        hit = self.ranking[entry.rank - 1]
        return entry.video.track.ticks(hit.opens_at) if hit.opens_at > hit.shot.start else None

    def position(self, span: Span | None) -> int | None:
        """Of the entry that is the span, or else of the one that overlaps it most."""
        if span is None or not self.catalogue.holds(span):
            return None
        rows = self.catalogue.rows_under(span)
        return self._nearest(np.flatnonzero((self.rows >= rows.start) & (self.rows < rows.stop)), span)

    def spans(self, positions: np.ndarray) -> np.ndarray:
        if self.ranking is not None and self.places is not None:
            return self.ranking.spans(self.places[positions])
        if self.ranges is not None and self.places is not None:
            return self.ranges[self.places[positions]]
        return shot_spans(self.catalogue, self.rows[positions])

    @property
    def running_seconds(self) -> float:
        """End to end, as in a reel."""
        spans = self.spans(np.arange(len(self.rows)))
        seconds = self.catalogue.seconds_in(spans["video_id"], spans["end"] - spans["start"])
        for brief in np.flatnonzero(seconds < _LONGEST_FRAME):
            if self.catalogue.videos[spans["video_id"][brief]].track.is_one_frame:
                seconds[brief] = STILL_SECONDS
        return float(seconds.sum())

    def clips_at(self, positions: Iterable[int] | None = None) -> list[StoredClip]:
        """Of a bin. With no positions, all that are listed."""
        places = [] if self.places is None or not self.clips else self.places.tolist()
        return [self.clips[place] for place in (places if positions is None else map(places.__getitem__, positions))]

    def position_of_clip(self, clip_id: int | None) -> int | None:
        return next((position for position, clip in enumerate(self.clips_at()) if clip.id == clip_id), None)

    def positions_of(self, spans: np.ndarray) -> np.ndarray:
        """As `position`, for many, with -1 for none."""
        found, held = np.full(len(spans), -1), np.flatnonzero(np.isin(spans["video_id"], list(self.catalogue.videos)))
        rows = rows_holding(self.catalogue, spans[held])
        if not len(near := np.flatnonzero(np.isin(self.rows, rows))):
            return found
        own, wanted = keys_of(self.spans(near)), keys_of(spans[held])
        order = np.argsort(own)
        same = order[np.minimum(own.searchsorted(wanted, sorter=order), len(own) - 1)]
        found[held] = np.where(own[same] == wanted, near[same], -1)
        for place in np.flatnonzero((own[same] != wanted) & np.isin(rows, self.rows[near])):
            nearest = self._nearest(near[self.rows[near] == rows[place]], Span(*spans[held[place]].item()))
            found[held[place]] = -1 if nearest is None else nearest
        return found

    def best(self, count: int) -> list[Span]:
        """By rank, though rows that were passed may be held out of their order."""
        positions = np.arange(count) if self.places is None else np.argsort(self.places)[:count]
        return [Span(*each) for each in self.spans(positions).tolist()]

    def in_order(self, spans: np.ndarray) -> list[Span]:
        """As they are listed. What the list has lost comes last, and what the library has lost is left out."""
        positions = self.positions_of(spans)
        ordered = spans[np.lexsort((spans["start"], positions, positions < 0))].tolist()
        return [span for each in ordered if self.catalogue.holds(span := Span(*each))]

    def without_unwanted(self) -> "Listing":
        return self if self.ranking is None else self.taking(~self.ranking.unwanted[self.places])

    def only(self, video_ids: np.ndarray) -> "Listing":
        return self.taking(np.isin(self.catalogue.shots["video_id"][self.rows], video_ids))

    def filtered(self, settings: Settings) -> "Listing":
        """By length and faces."""
        if not settings.filters:
            return self
        spans = self.spans(np.arange(len(self.rows)))
        seconds = self.catalogue.seconds_in(spans["video_id"], spans["end"] - spans["start"])
        return self.taking(settings.passing(seconds, self.catalogue.shots["face"][self.rows]))

    def without(self, spans: Iterable[Span], *, keeping: Span | None) -> "Listing":
        """Nor the hits that were no news when the ranking was made."""
        assert self.ranking is not None
        unwanted, kept = set(filter(self.catalogue.holds, spans)), ~self.ranking.known[self.places]
        for position in np.flatnonzero(np.isin(self.rows, [self.catalogue.rows_under(each)[0] for each in unwanted])):
            kept[position] &= self.entry(int(position)).span not in unwanted
        if (own := self.position(keeping)) is not None:
            kept[own] = True
        return self.taking(kept)

    def holding_passed(self, earlier: "Listing", count: int) -> "Listing":
        """The first shots of an earlier list as they were, and then the others in order.

        Someone working down the list keeps their place, and meets the best new results next.
        """
        first = self.found(earlier, np.arange(count))
        if np.array_equal(first, np.arange(len(first))):
            return self
        return replace(self.taking(np.append(first, np.delete(np.arange(len(self.rows)), first))), held=len(first))

    def found(self, earlier: "Listing", positions: np.ndarray) -> np.ndarray:
        """Where some entries of an earlier list are in this one, less those that are gone. A moment may have moved."""
        rows, slots = earlier._rows_in(self.catalogue, positions), len(self.catalogue.shots) + 1  # -1 is the last
        position_of = np.full(slots, -1, np.int32)
        position_of[self.rows] = np.arange(len(self.rows), dtype=np.int32)
        found = position_of[rows]
        repeated = np.bincount(self.rows, minlength=slots) > 1
        moments = np.flatnonzero(repeated[self.rows])
        for place in np.flatnonzero(repeated[rows]):
            near = self._nearest(moments[self.rows[moments] == rows[place]], earlier.entry(positions[place]).span)
            found[place] = -1 if near is None else near
        found = found[found >= 0]
        first, order = np.empty(len(self.rows), np.int32), np.arange(len(found), dtype=np.int32)
        first[found[::-1]] = order[::-1]  # two moments may have become one
        return found[first[found] == order]

    def _nearest(self, positions: np.ndarray, span: Span) -> int | None:
        own = self.spans(positions)
        shared = np.minimum(own["end"], span.end) - np.maximum(own["start"], span.start)
        overlaps = shared / (own["end"] - own["start"] + span.end - span.start - shared)
        return int(positions[overlaps.argmax()]) if overlaps.max(initial=0) > 0 else None

    def _rows_in(self, catalogue: Catalogue, positions: np.ndarray) -> np.ndarray:
        """The rows that some entries have in a later catalogue, or -1 where they are gone."""
        if catalogue is self.catalogue:
            return self.rows[positions]
        ids, own = catalogue.shots["id"], self.catalogue.shots["id"]
        row_of = np.full(max(ids.max(initial=0), own.max(initial=0)) + 1, -1)
        row_of[ids] = np.arange(len(ids))
        return row_of[own[self.rows[positions]]]

    def taking(self, which: np.ndarray) -> "Listing":
        return replace(self, rows=self.rows[which], places=None if self.places is None else self.places[which])


def keys_of(spans: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each, since NumPy is slow to sort records."""
    return (spans["video_id"] * 0x5851F42D4C957F2D + spans["start"]) * 0x2545F4914F6CDD1D + spans["end"]
