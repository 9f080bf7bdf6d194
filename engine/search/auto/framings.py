"""What the shot model scores: a piece's whole frame, or the close-up of one of its actors."""

from functools import cached_property

import numpy as np

from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.actors import NOBODY, Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import gather
from shotseek.engine.streams.local.vectors import VECTOR_SIZE


class Framings:
    """A whole frame has its piece's number. The close-ups follow, in the order of the actors."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.actors = Actors.of(catalogue)
        self.pieces, self.frames = self.actors.pieces, len(self.actors.pieces.rows)
        self.close = np.flatnonzero(self.actors.close)  # actors

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Framings":
        return catalogue.derived("framings", lambda: cls(catalogue))

    @cached_property
    def bounds(self) -> np.ndarray:
        """(shots + 1,): each one's first place in `close`."""
        return self.close_owners.searchsorted(self.pieces.bounds)

    @cached_property
    def close_owners(self) -> np.ndarray:
        return self.actors.owners[self.close]

    @cached_property
    def close_rows(self) -> np.ndarray:
        return self.actors.rows[self.close]

    @cached_property
    def told_by_frame(self) -> np.ndarray:
        """(pieces,): whether the whole frame is the closest that there is of its busiest actor, or it has none."""
        found, busiest = np.ones(self.frames, bool), np.unique(self.actors.bounds)[:-1]
        found[self.actors.owners[busiest]] = ~self.actors.close[busiest]
        return found

    def of_actors(self, actors: np.ndarray) -> np.ndarray:
        """The closest that there is of each."""
        return np.where(self.actors.close[actors], self.frames + actors, self.actors.owners[actors])

    def actors_of(self, framings: np.ndarray) -> np.ndarray:
        return np.where(framings < self.frames, NOBODY, framings - self.frames)

    def pieces_of(self, framings: np.ndarray) -> np.ndarray:
        pieces, close = framings.copy(), framings >= self.frames
        pieces[close] = self.actors.owners[framings[close] - self.frames]
        return pieces

    def spans(self, framings: np.ndarray) -> np.ndarray:
        spans, close = self.pieces.spans(self.pieces_of(framings)), framings >= self.frames
        spans[close] = self.actors.spans(framings[close] - self.frames)
        return spans

    def stored(self, framings: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For the frames and the close-ups: a mask of them, the vectors that they are among, and their rows."""
        close = framings >= self.frames
        return [
            (~close, self.pieces.vectors, self.pieces.rows[framings[~close]]),
            (close, self.actors.vectors, self.actors.rows[framings[close] - self.frames]),
        ]

    def vectors(self, framings: np.ndarray) -> np.ndarray:
        """As they are stored."""
        found = np.empty((len(framings), VECTOR_SIZE), np.int8)
        for own, vectors, rows in self.stored(framings):
            found[own] = vectors[rows]
        return found

    def sequences(self, spans: np.ndarray, actors: np.ndarray) -> Sequences:
        """For the HMMs: each span's steps, or its actor's in it."""
        close = actors != NOBODY
        if not close.any():
            return self.pieces.steps.sequences(spans)
        wide, own = self.pieces.steps.required(spans[~close]), self.actors.looks_in(actors[close], spans[close])
        near = Runs(self.actors.step_rows[actors[close]] + own.firsts, own.lengths)
        steps = np.concatenate([self.pieces.steps.values[wide.numbers()], self.actors.steps[near.numbers()]])
        lengths = (wide + near).lengths
        return gather(steps, Runs(lengths.cumsum() - lengths, lengths)[np.argsort(np.argsort(close, kind="stable"))])
