"""A stream that has no part in the pieces' vectors counts by its mean over a span."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from shotseek.engine.library.actors import NOBODY
from shotseek.engine.library.embedding_rows import CloseupEmbeddings
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.reader import read_stream
from shotseek.engine.library.rows import Rows, Runs
from shotseek.engine.library.sound_rows import SoundSummaries
from shotseek.engine.streams import appearance
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vectors import VECTOR_PARTS
from shotseek.engine.streams.registry import shares, stream_of
from shotseek.engine.streams.stream import Source


class PooledStream:
    def __init__(self, pieces: Pieces, rows: Rows) -> None:
        self._pieces, self._rows = pieces, rows
        self._gain = np.float32(1 / np.hypot(rows.spread, rows.stream.least_spread))

    def vectors(self, spans: np.ndarray, actors: np.ndarray) -> np.ndarray:
        """(spans, size): of about unit length, or zero where a video lacks the stream."""
        return self._rows.means(self._rows.runs(spans)) * self._gain

    def scan(self, direction: np.ndarray, pieces: np.ndarray | None = None) -> np.ndarray:
        """Some pieces' vectors, or those of all, times a direction."""
        return (self._for_all if pieces is None else self._projector(pieces))(direction * self._gain)

    def scan_actors(self, direction: np.ndarray, actors: np.ndarray, of_pieces: np.ndarray) -> np.ndarray:
        """The same for some actors, given their pieces' own."""
        return of_pieces

    @cached_property
    def _for_all(self) -> Callable[[np.ndarray], np.ndarray]:
        return self._projector(np.arange(len(self._pieces.rows)))

    def _projector(self, pieces: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        return self._rows.projector(self._rows.runs(self._pieces.spans(pieces)))


class Looks(PooledStream):
    """An actor that has an embedding of its own is seen by that, and not by its surroundings."""

    def __init__(self, pieces: Pieces, rows: Rows, own: CloseupEmbeddings) -> None:
        super().__init__(pieces, rows)
        self._own = own

    def vectors(self, spans: np.ndarray, actors: np.ndarray) -> np.ndarray:
        found, close = super().vectors(spans, actors), np.flatnonzero(actors != NOBODY)
        close = close[self._own.has(actors[close])]
        found[close] = self.placed(self._own.seen(actors[close]))
        return found

    def placed(self, embeddings: np.ndarray) -> np.ndarray:
        """Of parts of pictures."""
        return (embeddings - self._centre) * self._gain

    def scan_actors(self, direction: np.ndarray, actors: np.ndarray, of_pieces: np.ndarray) -> np.ndarray:
        found, has = of_pieces.copy(), self._own.has(actors)
        found[has] = self._own.products(actors[has], direction * self._gain, self._centre)
        return found

    @cached_property
    def _centre(self) -> np.ndarray:
        return self._own.centre(self._rows.centre)


class _Heard(PooledStream):
    """Sound is summed up for each piece as it is indexed."""

    def __init__(self, pieces: Pieces, rows: SoundSummaries) -> None:
        self._pieces, self._rows, self._gain = pieces, rows, np.float32(1)

    def _projector(self, pieces: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        video_ids, places = self._pieces.in_videos(pieces)
        own = self._rows.in_videos(video_ids)
        return self._rows.projector(Runs(own.firsts + places, np.minimum(own.lengths, 1)))


def is_pooled(share: str) -> bool:
    return share not in (*VECTOR_PARTS, ORDER.name)


def pooled_streams(pieces: Pieces) -> dict[str, PooledStream]:
    """By share: those that enough of the library has."""
    found, catalogue = dict[str, PooledStream](), pieces.catalogue
    for name in filter(is_pooled, shares()):
        if (rows := read_stream(catalogue, stream := stream_of(name))) and rows.usable:
            if stream.source is Source.SOUND:
                found[name] = _Heard(pieces, SoundSummaries.in_use(catalogue))
            elif stream is appearance.STREAM and (own := CloseupEmbeddings.in_use(catalogue)):
                found[name] = Looks(pieces, rows, own)
            else:
                found[name] = PooledStream(pieces, rows)
    return found
