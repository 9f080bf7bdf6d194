"""The appearance stream: a span's mean embedding. Where a library has none, it has no values."""

from functools import cached_property

import numpy as np

from shotseek.engine.library.appearance import Appearance, Runs, means_over
from shotseek.engine.library.pieces import Pieces

_LEAST_SPREAD = 0.3  # where all the footage looks alike, what differs is rarely what is wanted


class Looks:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces, self._appearance = pieces, Appearance.to_learn_from(pieces.catalogue)
        self._gain = np.float32(1 / np.hypot(self._appearance.spread, _LEAST_SPREAD) if self._appearance else 0)

    def __bool__(self) -> bool:
        return self._appearance is not None

    def vectors(self, spans: np.ndarray) -> np.ndarray:
        """(spans, dimensions): of about unit length, or zero for a span that has no embedding."""
        if not self._appearance:
            return np.empty((len(spans), 0), np.float32)
        return self._appearance.vectors(self._appearance.in_spans(spans)) * self._gain

    def scan(self, direction: np.ndarray) -> np.ndarray:
        """Every piece's vector times a direction, or nothing where that would be zero."""
        if not self._appearance or not direction.any():
            return np.empty(0, np.float32)
        return means_over(self._appearance.products(direction * self._gain), self._in_pieces)

    @cached_property
    def _in_pieces(self) -> Runs:
        assert self._appearance
        return self._appearance.between(*self._pieces.edges)
