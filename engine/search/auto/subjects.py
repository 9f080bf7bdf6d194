"""What each mark is about, for the shot model: a part of a whole frame's time, or of one actor's."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from shotseek.engine.library.actors import NOBODY
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.auto.committee import MOST_AT_ONCE, dealt
from shotseek.engine.search.auto.framings import Framings
from shotseek.engine.search.auto.order import unit_rows
from shotseek.engine.search.auto.space import Space, by_value
from shotseek.engine.search.casting import Cast, Shown
from shotseek.engine.search.examples import Examples
from shotseek.engine.streams.local.vectors import VECTOR_PARTS
from shotseek.engine.streams.registry import shares
from shotseek.engine.timeline import Span

_LONGEST_SECONDS = 15  # a longer range is taken piece by piece
_MOST_PARTS = 8  # of one long example
_MOST_UNWANTED = 3  # actors of one unwanted part
_MOST_CAST = 64  # parts that decide between actors and frames


@dataclass(frozen=True)
class Subject:
    span: Span
    actor: int = NOBODY

    def vector(self, space: Space) -> np.ndarray:
        """A frame's is the mean of the pieces that it overlaps, by how much."""
        if self.actor != NOBODY:
            return space.vectors(space.framings.of_actors(np.array([self.actor])))[0]
        under = space.pieces.under(self.span)
        own = space.pieces.spans(under)
        overlaps = np.minimum(own["end"], self.span.end) - np.maximum(own["start"], self.span.start)
        return (overlaps / overlaps.sum()).astype(np.float32) @ space.vectors(under)


@dataclass(frozen=True)
class Subjects:
    wanted: list[Subject]
    unwanted: list[Subject]
    close: bool  # whether the search is for actors

    @classmethod
    def of(cls, catalogue: Catalogue, examples: Examples, zone: str | None) -> "Subjects":
        framings = Framings.of(catalogue)
        remembering = catalogue.derived("wanted subjects", lambda: lru_cache(1)(partial(_wanted, framings)))
        wanted = remembering(tuple(examples.positives), zone)  # most marks are of what is not wanted
        others = [part for span in examples.negatives for part in example_parts(framings.pieces, span)]
        close = 2 * sum(each.actor != NOBODY for each in wanted) >= len(wanted)
        unwanted = [
            Subject(part, actor)
            for part in others
            for actor in (_candidates(framings, part, None)[:_MOST_UNWANTED] if close or part.box else [NOBODY])
        ]
        return cls(wanted, unwanted, close)

    def dealt(self) -> list["Subjects"]:
        """Among a committee."""
        return [
            Subjects([self.wanted[each] for each in wanted], [self.unwanted[each] for each in unwanted], self.close)
            for wanted, unwanted in dealt(len(self.wanted), len(self.unwanted))
        ]


def _wanted(framings: Framings, spans: tuple[Span, ...], zone: str | None) -> list[Subject]:
    parts = [part for span in spans for part in example_parts(framings.pieces, span)]
    bags = [_candidates(framings, part, zone) for part in parts]
    plain = [Subject(part, bag[0]) if part.box else Subject(part) for part, bag in zip(parts, bags, strict=True)]
    if all(bag == [NOBODY] for bag in bags):
        return plain
    told = bool(zone) or 2 * sum(bool(part.box) for part in parts) >= len(parts)
    return _cast(framings.pieces.catalogue, parts, bags, told=told) or plain


def _candidates(framings: Framings, span: Span, zone: str | None) -> list[int]:
    """The busiest first. NOBODY stands for any that the whole frame describes."""
    actors = framings.actors
    found = np.array([actors.in_box(span)]) if span.box else actors.during(span)
    found = found[found != NOBODY]
    if zone and (inside := actors.in_zone(zone)[0][found]).any():
        found = found[inside]
    found = found[np.argsort(-actors.energies(found, span), kind="stable")]
    return list(dict.fromkeys(np.where(actors.close[found], found, NOBODY).tolist())) or [NOBODY]


def _cast(catalogue: Catalogue, parts: list[Span], bags: list[list[int]], *, told: bool) -> list[Subject] | None:
    """None where the frames are favoured."""
    framings, few = Framings.of(catalogue), slice(None, None, -(-len(parts) // _MOST_CAST))

    def shown(subjects: list[Subject], *, close: bool) -> Shown:
        space = Space.of(catalogue, close=close)
        vectors = np.array([each.vector(space) for each in subjects])
        return Shown(_moving(vectors), catalogue.derived(("moving", close), lambda: _moving(space.background_vectors)))

    def cast_of(which: slice) -> tuple[list[Subject], Cast]:
        subjects, sizes, energies = [], list[float](), list[float]()
        for part, bag in zip(parts[which], bags[which], strict=True):
            there = framings.actors.during(part)
            own = dict(zip(there.tolist(), framings.actors.energies(there, part), strict=True))
            own[NOBODY] = sum(energy for actor, energy in own.items() if not framings.actors.close[actor]) + 1e-9
            total = sum(own[actor] for actor in own if actor == NOBODY or framings.actors.close[actor])
            subjects += [Subject(part, actor) for actor in bag]
            sizes += [1 if actor == NOBODY else framings.actors.sizes[actor] for actor in bag]
            energies += [own[actor] / total for actor in bag]
        owners = np.arange(len(bags[which])).repeat([len(bag) for bag in bags[which]])
        return subjects, Cast(shown(subjects, close=True), owners, np.array(sizes), np.array(energies))

    subjects, cast = cast_of(few)
    chosen = cast.common()[0] if told else cast.favoured_over(shown(list(map(Subject, parts[few])), close=False))
    if chosen is not None and few.step > 1:
        found = dict[int, Subject]()
        for first in range(turns := -(-len(parts) // MOST_AT_ONCE)):
            subjects, cast = cast_of(slice(first, None, turns))
            found |= zip(range(first, len(parts), turns), (subjects[each] for each in cast.common()[0]), strict=True)
        return [found[place] for place in range(len(parts))]
    return None if chosen is None else [subjects[each] for each in chosen]


def _moving(vectors: np.ndarray) -> np.ndarray:
    """By the shares that differ from one actor to another."""
    return unit_rows(
        vectors * np.sqrt(by_value({name: shares()[name].usual * shares()[name].in_frame for name in VECTOR_PARTS}))
    )


def bounded(pieces: Pieces, span: Span) -> list[Span]:
    """A span as it is, or where it is long, its part of each piece."""
    if pieces.catalogue.videos[span.video_id].track.seconds(span.end - span.start) <= _LONGEST_SECONDS:
        return [span]
    own = pieces.spans(pieces.under(span)).tolist()
    return [replace(span, start=max(start, span.start), end=min(end, span.end)) for _, start, end in own]


def example_parts(pieces: Pieces, span: Span) -> list[Span]:
    parts = bounded(pieces, span)
    return parts[:: -(-len(parts) // _MOST_PARTS)]
