"""Piece vectors as the shot kernel sees them: centred on the library, with every stream of unit spread."""

from itertools import pairwise

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.auto import loops
from shotseek.engine.search.auto.looks import Looks
from shotseek.engine.streams.local.vectors import CAMERA_UNIT, STREAM_EDGES

_CENTRING_PIECES = 1024
_BACKGROUND_PIECES = 192
_LEAST_SPREAD = 0.3 * CAMERA_UNIT  # where every camera stands still, its jitter must not be magnified


class Space:
    """Holds a background too: evenly spaced pieces that stand for the library, with their kernels."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        sample = pieces.vectors[pieces.rows[self._evenly(_CENTRING_PIECES)]]
        self.centre = sample.mean(axis=0, dtype=np.float32)
        variances = np.add.reduceat(sample.var(axis=0, dtype=np.float32), STREAM_EDGES[:-1])
        self.gains = by_value(1 / np.sqrt(variances + _LEAST_SPREAD**2))
        self.background = self._evenly(_BACKGROUND_PIECES)
        self.background_vectors = self.vectors(self.background)
        self.background_kernels = stream_kernels(self.background_vectors, self.background_vectors)
        self.looks = Looks(pieces)

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Space":
        return catalogue.derived("space", lambda: cls(Pieces.of(catalogue)))

    def vectors(self, pieces: np.ndarray, gains: np.ndarray | None = None) -> np.ndarray:
        """(pieces, VECTOR_SIZE) float32"""
        gains = self.gains if gains is None else gains
        return loops.placed(self.pieces.vectors, self.pieces.rows[pieces], self.centre, gains)

    def _evenly(self, count: int) -> np.ndarray:
        total = len(self.pieces.rows)
        return np.arange(min(count, total)) * total // min(count, total)


def by_value(by_stream: np.ndarray) -> np.ndarray:
    """From one number for each stream to one for each value of a vector, whose own streams come first."""
    return np.repeat(by_stream[: len(STREAM_EDGES) - 1], np.diff(STREAM_EDGES)).astype(np.float32)


def stream_kernels(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """(streams, left, right): dot products within each stream."""
    return np.stack([left[:, first:end] @ right[:, first:end].T for first, end in pairwise(STREAM_EDGES)])
