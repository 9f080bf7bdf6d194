"""The rows of the appearance stream. Some keyframes may have none yet."""

from collections.abc import Callable

import numpy as np
from numba import njit

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.networks import IMAGE, UNIT
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.stores import TIME_TYPE
from shotseek.engine.library.timed_rows import TimedRows
from shotseek.engine.parallel import in_threads
from shotseek.engine.streams import appearance

_KEYFRAMES_A_TASK = 1 << 15


class EmbeddingRows(TimedRows):
    """They are stored as bytes, and are many, so they are scanned where they lie."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.network, saved = catalogue.networks[IMAGE], catalogue.embedding_runs
        size = self.network.dimensions
        video_ids, offsets, sizes = np.array([(*run[:2], len(run[2])) for run in saved], np.int64).reshape(-1, 3).T
        runs = Runs(offsets // size, sizes // TIME_TYPE.itemsize)
        video_ids, times = video_ids.repeat(runs.lengths), np.frombuffer(b"".join(run[2] for run in saved), TIME_TYPE)
        order = np.unique(JoinedTimeline.of(catalogue).at(video_ids, times), return_index=True)[1]
        values = catalogue.mapped(self.network.store).view(np.int8).reshape(-1, size)
        super().__init__(catalogue, appearance.STREAM, values, runs.numbers()[order], video_ids[order], times[order])

    @classmethod
    def in_use(cls, catalogue: Catalogue) -> "EmbeddingRows | None":
        """None unless the library uses an image model."""
        return catalogue.derived("embeddings", lambda: cls(catalogue)) if IMAGE in catalogue.networks else None

    def runs(self, spans: np.ndarray) -> Runs:
        """Another shot's keyframe never stands in, as this shot's own may be still to come."""
        return self.between(self._line.edges(spans))

    def seen(self, numbers: np.ndarray) -> np.ndarray:
        return self.stored(numbers) / np.float32(UNIT)

    def means(self, runs: Runs, *, centred: bool = True) -> np.ndarray:
        centre = self.centre * np.float32(UNIT * centred)
        return _means(self._values, self._places, runs.firsts, runs.ends, centre) / np.float32(UNIT)

    def projector(self, runs: Runs) -> Callable[[np.ndarray], np.ndarray]:
        return lambda direction: means_over(self.products(direction), runs)

    def products(self, direction: np.ndarray) -> np.ndarray:
        """(keyframes,): each one's vector, less the centre, times a direction."""
        unit = float(np.abs(direction).max()) / 8000 or 1.0  # times a vector of length UNIT, that fits in 32 bits
        whole, found = np.rint(direction / unit).astype(np.int16), np.empty(len(self._places), np.float32)

        def scan(first: int) -> None:
            part = slice(first, first + _KEYFRAMES_A_TASK)
            _scan(self._values, self._places[part], whole, found[part])

        list(in_threads(scan, range(0, len(found), _KEYFRAMES_A_TASK)))
        return (found - np.float32(UNIT * self.centre @ whole)) * np.float32(unit / UNIT)


def means_over(values: np.ndarray, runs: Runs) -> np.ndarray:
    """From a value for each keyframe to each run's mean. An empty run gives 0."""
    totals = np.concatenate([[0], values.cumsum(dtype=np.float64)])
    return ((totals[runs.ends] - totals[runs.firsts]) / np.maximum(runs.lengths, 1)).astype(np.float32)


@njit(cache=True, nogil=True)
def _means(
    stored: np.ndarray, rows: np.ndarray, firsts: np.ndarray, ends: np.ndarray, centre: np.ndarray
) -> np.ndarray:
    means = np.zeros((len(firsts), len(centre)), np.float32)
    for run in range(len(firsts)):
        mean, share = means[run], np.float32(1 / max(ends[run] - firsts[run], 1))
        for keyframe in range(firsts[run], ends[run]):
            vector = stored[rows[keyframe]]
            for index in range(len(centre)):
                mean[index] += (np.float32(vector[index]) - centre[index]) * share
    return means


@njit(cache=True, nogil=True)
def _scan(stored: np.ndarray, rows: np.ndarray, direction: np.ndarray, found: np.ndarray) -> None:
    for place in range(len(rows)):
        vector, total = stored[rows[place]], np.int32(0)
        for index in range(len(direction)):
            total = np.int32(total + np.int32(vector[index]) * np.int32(direction[index]))
        found[place] = total
