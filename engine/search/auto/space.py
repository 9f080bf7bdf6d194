"""Piece vectors as the shot kernel sees them: centred on the library, with every part of unit spread."""

from collections.abc import Mapping

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.auto import loops
from shotseek.engine.search.auto.pooling import pooled_streams
from shotseek.engine.streams.local.vectors import CAMERA_UNIT, VECTOR_PARTS, VECTOR_SIZE

_CENTRING_PIECES = 1024
_BACKGROUND_PIECES = 192
_LEAST_SPREAD = 0.3 * CAMERA_UNIT  # where every camera stands still, its jitter must not be magnified


class Space:
    """Holds a background too: evenly spaced pieces that stand for the library, with their kernels."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        sample = pieces.vectors[pieces.rows[self._evenly(_CENTRING_PIECES)]]
        self.centre = sample.mean(axis=0, dtype=np.float32)
        variances = sample.var(axis=0, dtype=np.float32)
        self.gains = (
            by_value({name: variances[part].sum() + _LEAST_SPREAD**2 for name, part in VECTOR_PARTS.items()}) ** -0.5
        )
        self.background = self._evenly(_BACKGROUND_PIECES)
        self.background_vectors = self.vectors(self.background)
        self.background_kernels = part_kernels(self.background_vectors, self.background_vectors)
        self.pooled = pooled_streams(pieces)

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Space":
        return catalogue.derived("space", lambda: cls(Pieces.of(catalogue)))

    def vectors(self, pieces: np.ndarray, gains: np.ndarray | None = None) -> np.ndarray:
        """(pieces, VECTOR_SIZE) float32"""
        gains = self.gains if gains is None else gains
        return loops.placed(self.pieces.vectors, self.pieces.rows[pieces], self.centre, gains)

    def pooled_vectors(self, spans: np.ndarray) -> dict[str, np.ndarray]:
        return {name: stream.vectors(spans) for name, stream in self.pooled.items()}

    def _evenly(self, count: int) -> np.ndarray:
        total = len(self.pieces.rows)
        return np.arange(min(count, total)) * total // min(count, total)


def by_value(by_share: Mapping[str, float]) -> np.ndarray:
    """From one number for each part of a vector to one for each of its values."""
    values = np.empty(VECTOR_SIZE, np.float32)
    for name, part in VECTOR_PARTS.items():
        values[part] = by_share[name]
    return values


def part_kernels(left: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
    """By share, (left, right): dot products within its part of the vectors."""
    return {name: left[:, part] @ right[:, part].T for name, part in VECTOR_PARTS.items()}
