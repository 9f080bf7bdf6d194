"""Piece vectors as the shot kernel sees them: centred on the library, with every part of unit spread."""

from collections.abc import Iterable, Mapping

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.auto import loops
from shotseek.engine.search.auto.framings import Framings
from shotseek.engine.search.auto.pooling import PooledStream, pooled_streams
from shotseek.engine.streams.local.vectors import CAMERA_UNIT, VECTOR_PARTS, VECTOR_SIZE

_CENTRING_PIECES = 1024
_BACKGROUND_PIECES = 192
_LEAST_SPREAD = 0.3 * CAMERA_UNIT  # where every camera stands still, its jitter must not be magnified


class Space:
    """Holds a background too: evenly spaced framings that stand for the library, with their kernels.

    A `close` one is of the actors' close-ups, with the frames that have none. The other is of whole frames.
    """

    def __init__(self, framings: Framings, *, close: bool) -> None:
        self.framings, self.pieces, self.close = framings, framings.pieces, close
        every = np.arange(framings.frames)
        if close:
            every = np.append(every[framings.told_by_frame], framings.frames + framings.close)
        self.size = len(every)
        sample = framings.vectors(_evenly(every, _CENTRING_PIECES))
        self.centre = sample.mean(axis=0, dtype=np.float32)
        variances = sample.var(axis=0, dtype=np.float32)
        self.gains = (
            by_value({name: variances[part].sum() + _LEAST_SPREAD**2 for name, part in VECTOR_PARTS.items()}) ** -0.5
        )
        self.background = _evenly(every, _BACKGROUND_PIECES)
        self.background_vectors = self.vectors(self.background)
        self.background_kernels = part_kernels(self.background_vectors, self.background_vectors)

    @classmethod
    def of(cls, catalogue: Catalogue, *, close: bool = False) -> "Space":
        return catalogue.derived(("space", close), lambda: cls(Framings.of(catalogue), close=close))

    @property
    def pooled(self) -> dict[str, PooledStream]:
        return self.pieces.catalogue.derived("pooled streams", lambda: pooled_streams(self.pieces))

    def vectors(self, framings: np.ndarray, gains: np.ndarray | None = None) -> np.ndarray:
        """(framings, VECTOR_SIZE) float32"""
        gains = self.gains if gains is None else gains
        found = np.empty((len(framings), VECTOR_SIZE), np.float32)
        loops.place(self.framings.vectors(framings), 0, self.centre, gains, found)
        return found

    def pooled_vectors(self, spans: np.ndarray, actors: np.ndarray, names: Iterable[str]) -> dict[str, np.ndarray]:
        return {name: self.pooled[name].vectors(spans, actors) for name in names if name in self.pooled}


def _evenly(values: np.ndarray, count: int) -> np.ndarray:
    return values[np.arange(min(count, len(values))) * len(values) // min(count, len(values))]


def by_value(by_share: Mapping[str, float]) -> np.ndarray:
    """From one number for each part of a vector to one for each of its values."""
    values = np.empty(VECTOR_SIZE, np.float32)
    for name, part in VECTOR_PARTS.items():
        values[part] = by_share[name]
    return values


def part_kernels(left: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
    """By share, (left, right): dot products within its part of the vectors."""
    return {name: left[:, part] @ right[:, part].T for name, part in VECTOR_PARTS.items()}
