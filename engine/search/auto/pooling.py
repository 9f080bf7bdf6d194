"""A stream that has no part in the pieces' vectors counts by its mean over a span."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.reader import read_stream
from shotseek.engine.library.rows import Rows
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vectors import VECTOR_PARTS
from shotseek.engine.streams.registry import shares, stream_of


class PooledStream:
    def __init__(self, pieces: Pieces, rows: Rows) -> None:
        self._pieces, self._rows = pieces, rows
        self._gain = np.float32(1 / np.hypot(rows.spread, rows.stream.least_spread))

    def vectors(self, spans: np.ndarray) -> np.ndarray:
        """(spans, size): of about unit length, or zero where a video lacks the stream."""
        return self._rows.means(self._rows.runs(spans)) * self._gain

    def scan(self, direction: np.ndarray) -> np.ndarray:
        """Every piece's vector times a direction."""
        return self._projector(direction * self._gain)

    @cached_property
    def _projector(self) -> Callable[[np.ndarray], np.ndarray]:
        return self._rows.projector(self._rows.runs(self._pieces.spans(np.arange(len(self._pieces.rows)))))


def is_pooled(share: str) -> bool:
    return share not in (*VECTOR_PARTS, ORDER.name)


def pooled_streams(pieces: Pieces) -> dict[str, PooledStream]:
    """By share: those that enough of the library has."""
    found = {name: read_stream(pieces.catalogue, stream_of(name)) for name in filter(is_pooled, shares())}
    return {name: PooledStream(pieces, rows) for name, rows in found.items() if rows and rows.usable}
