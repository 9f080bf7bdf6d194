"""A catalogue's actors. Each belongs to one piece, and has a box for every long step from its first to its last."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotseek.engine.boxes import Box, Region, areas, hull, mostly_shared, shared
from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue, span_array
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.placement import Placement
from shotseek.engine.library.rows import FROM_HALF, Runs
from shotseek.engine.streams.actors.described import BOXES, CODES, STEPS, STREAM, TABLE, VECTORS
from shotseek.engine.streams.stream import Part
from shotseek.engine.timeline import LONG_STEP, STEPS_PER_SECOND, Span

NOBODY = -1
_LOOK_SECONDS = LONG_STEP / STEPS_PER_SECOND
_ACTORS_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class Trail:
    """Where something is in the picture, over time."""

    seconds: np.ndarray
    boxes: np.ndarray  # (times, 4)

    def at(self, seconds: float) -> Box:
        return Box.of(tuple(np.interp(seconds, self.seconds, edge) for edge in self.boxes.T))

    def is_there(self, seconds: float) -> bool:
        return bool(self.seconds[0] - _LOOK_SECONDS <= seconds <= self.seconds[-1] + 2 * _LOOK_SECONDS)

    @property
    def box(self) -> Box:
        """All that it passes through."""
        return Box.of(hull(self.boxes))


class Actors:
    """They are numbered in the order of their pieces, and in each the busiest first.

    close: (actors,), whether each is described at its own scale. The whole frame stands for the others.
    bounds: (pieces + 1,), each piece's first actor.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.pieces = catalogue, Pieces.of(catalogue)
        ids, placement = np.fromiter(catalogue.videos, np.int64), Placement(catalogue, STREAM, TABLE)
        rows, counts = placement.as_edited(ids)
        self.table, self.video_ids = placement.values[rows], ids.repeat(counts)
        self._video_firsts = bounds_of(counts)[:-1].repeat(counts)
        self.close, self.sizes = self.table["close"].astype(bool), self.table["size"].astype(np.float32)
        self.owners = self.pieces.at(JoinedTimeline.of(catalogue).at(self.video_ids, self.table["piece"]))
        self.bounds = self.owners.searchsorted(np.arange(len(self.pieces.rows) + 1))
        self.vectors, self.codes, self.steps, self._boxes = (
            Placement(catalogue, STREAM, part).values for part in (VECTORS, CODES, STEPS, BOXES)
        )

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Actors":
        return catalogue.derived("actors", lambda: cls(catalogue))

    @cached_property
    def rows(self) -> np.ndarray:
        """Where each close one lies in `vectors` and `codes`."""
        return self._located(VECTORS)

    @cached_property
    def step_rows(self) -> np.ndarray:
        """Where each close one begins in `steps`."""
        return self._located(STEPS)

    @cached_property
    def looks(self) -> Runs:
        """Each one's long steps, counted from its video's start."""
        return Runs(self.table["first"].astype(np.int64), self.table["looks"].astype(np.int64))

    def spans(self, actors: np.ndarray) -> np.ndarray:
        """When each is there."""
        spans, own = self.pieces.spans(self.owners[actors]), self.looks[actors]
        numerators, denominators = self.catalogue.time_bases(spans["video_id"])
        starts, ends = (
            each * LONG_STEP * denominators // (numerators * STEPS_PER_SECOND) for each in (own.firsts, own.ends)
        )
        spans["start"], spans["end"] = np.maximum(starts, spans["start"]), np.clip(ends, starts + 1, spans["end"])
        return spans

    def during(self, span: Span) -> np.ndarray:
        """Those that are there for any of it."""
        if not self.pieces.hold(span):
            return np.empty(0, int)
        under = self.pieces.under(span)
        near = np.arange(self.bounds[under[0]], self.bounds[under[-1] + 1])
        return near[self.looks_in(near, span_array([span])).lengths > 0]

    def looks_in(self, actors: np.ndarray, spans: np.ndarray) -> Runs:
        """Those of each one's looks that are in a span, counted from its own first."""
        wanted, own = self.pieces.steps.within_videos(spans), self.looks[actors]
        firsts, ends = np.maximum(wanted.firsts, own.firsts), np.minimum(wanted.ends, own.ends)
        return Runs(firsts - own.firsts, np.maximum(ends - firsts, 0))

    def trail(self, actors: np.ndarray, span: Span | None = None) -> Trail:
        """Of some that follow each other, as far as they are in any span."""
        own = self.looks_in(actors, span_array([span])) if span else Runs(0 * actors, self.looks.lengths[actors])
        looks = Runs(self.looks.firsts[actors] + own.firsts, own.lengths).numbers()
        return Trail(looks * _LOOK_SECONDS, self._boxes_at(Runs(self._box_rows[actors] + own.firsts, own.lengths)))

    def first_and_last_boxes(self, actors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        firsts, ones = self._box_rows[actors], np.ones_like(actors)
        return self._boxes_at(Runs(firsts, ones)), self._boxes_at(Runs(firsts + self.looks.lengths[actors] - 1, ones))

    def energies(self, actors: np.ndarray, span: Span) -> np.ndarray:
        """How much each moves during a span."""
        return (
            self.table["energy"][actors]
            * self.looks_in(actors, span_array([span])).lengths
            / self.looks.lengths[actors]
        )

    def in_box(self, span: Span) -> int:
        """The one that a span's box is most nearly around, or NOBODY."""
        box, fits = np.array(span.box), {NOBODY: 0.0}
        for actor in self.during(span):
            boxes = self.trail(actor[None], span).boxes
            if (inside := mostly_shared(boxes, box)).any():
                both = shared(hull(boxes), box)
                fits[int(actor)] = both / (areas(hull(boxes)) + areas(box) - both) * (1 + inside.mean())
        return max(fits, key=fits.__getitem__)

    def in_zone(self, zone: str) -> tuple[np.ndarray, np.ndarray]:
        """A mask of those that are ever in a zone. With it, the sorted positions of the looks at which one is."""
        return self.catalogue.derived(("in zone", zone), lambda: self._in_zone(Region.parsed(zone)))

    def _in_zone(self, region: Region) -> tuple[np.ndarray, np.ndarray]:
        sizes = np.ones((max(self.catalogue.videos, default=0) + 1, 2))
        for video in self.catalogue.videos.values():
            sizes[video.id] = video.track.width, video.track.height
        ever, found = np.zeros(len(self.table), bool), [np.empty(0, SPAN_TYPE)]
        for first in range(0, len(self.table), _ACTORS_AT_ONCE):
            own = np.arange(first, min(first + _ACTORS_AT_ONCE, len(self.table)))
            owners = own.repeat(self.looks.lengths[own])
            boxes = self._boxes_at(Runs(self._box_rows[own], self.looks.lengths[own]))
            inside = mostly_shared(boxes, region.in_shares(sizes[self.video_ids[owners]]))
            ever[owners[inside]] = True
            spans = np.empty(np.count_nonzero(inside), SPAN_TYPE)
            spans["video_id"] = self.video_ids[owners[inside]]
            numerators, denominators = self.catalogue.time_bases(spans["video_id"])
            steps = self.looks[own].numbers()[inside] * LONG_STEP
            spans["start"] = spans["end"] = -(-steps * denominators // (numerators * STEPS_PER_SECOND))
            found.append(spans)
        return ever, np.sort(JoinedTimeline.of(self.catalogue).edges(np.concatenate(found))[0])

    def _boxes_at(self, rows: Runs) -> np.ndarray:
        return FROM_HALF[self._boxes[rows.numbers()].view(np.uint16)].clip(0, 1)

    @cached_property
    def _box_rows(self) -> np.ndarray:
        return self._located(BOXES)

    def _located(self, part: Part) -> np.ndarray:
        before = bounds_of(self.table[part.counted_by].astype(np.int64))
        return Placement(self.catalogue, STREAM, part).located(self.video_ids, before[:-1] - before[self._video_firsts])
