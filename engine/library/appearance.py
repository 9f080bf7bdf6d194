"""A catalogue's keyframe embeddings. Some keyframes may have none yet."""

from functools import cached_property

import numpy as np
from numba import njit

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline, nearest_outside
from shotseek.engine.library.networks import IMAGE
from shotseek.engine.library.stores import TIME_TYPE
from shotseek.engine.parallel import in_threads

UNIT = 200  # the length of a vector as it is stored, in bytes
ENOUGH = 0.9  # of the shots must have embeddings, before anything is learned from them
_CENTRING_KEYFRAMES = 2048
_KEYFRAMES_A_TASK = 1 << 15

Runs = tuple[np.ndarray, np.ndarray]  # for each of some spans, its first keyframe and the one after its last


class Appearance:
    """The embedded keyframes are numbered in the order of the shots."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.network, self._line = catalogue.networks[IMAGE], JoinedTimeline.of(catalogue)
        self._stored = catalogue.mapped(self.network.store).view(np.int8).reshape(-1, self.network.dimensions)
        runs = catalogue.embedding_runs
        video_ids, offsets, sizes = np.array([(*run[:2], len(run[2])) for run in runs], np.int64).reshape(-1, 3).T
        counts, times = sizes // TIME_TYPE.itemsize, np.frombuffer(b"".join(run[2] for run in runs), TIME_TYPE)
        rows = np.arange(len(times)) + (offsets // self.network.dimensions + counts - counts.cumsum()).repeat(counts)
        self.positions, order = np.unique(self._line.at(video_ids.repeat(counts), times), return_index=True)
        self.times, self._rows = times[order], rows[order]

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Appearance | None":
        """None unless the library uses an image model."""
        return catalogue.derived("appearance", lambda: cls(catalogue)) if IMAGE in catalogue.networks else None

    @classmethod
    def to_learn_from(cls, catalogue: Catalogue) -> "Appearance | None":
        """None too while many shots lack embeddings, as those that have them would be favoured."""
        found = cls.of(catalogue)
        return found if found and len(found.times) and found.lacking <= (1 - ENOUGH) * len(catalogue.shots) else None

    @cached_property
    def in_shots(self) -> Runs:
        starts, ends = self._line.shot_edges
        return self.positions.searchsorted(starts), self.positions.searchsorted(ends)

    @cached_property
    def lacking(self) -> int:
        """How many shots have no embedding."""
        return int(np.count_nonzero(np.equal(*self.in_shots)))

    def in_spans(self, spans: np.ndarray) -> Runs:
        return self.between(*self._line.edges(spans))

    def between(self, starts: np.ndarray, ends: np.ndarray) -> Runs:
        """From positions on the line. A range that holds no keyframe gets its shot's nearest, if that has any."""
        firsts, lasts = self.positions.searchsorted(starts), self.positions.searchsorted(ends)
        empty = np.flatnonzero(firsts == lasts)
        least, most = (edges[self._line.shots_at(starts[empty])] for edges in self.in_shots)
        empty, least, most = (each[least < most] for each in (empty, least, most))
        firsts[empty] = nearest_outside(self.positions, (starts[empty], ends[empty]), (least, most))
        lasts[empty] = firsts[empty] + 1
        return firsts, lasts

    def vectors(self, runs: Runs, *, centred: bool = True) -> np.ndarray:
        """(runs, dimensions) float32: each one's mean, less the library's if `centred`. An empty run gives zeros."""
        return _means(self._stored, self._rows, *runs, self._moments[0] * centred) / np.float32(UNIT)

    def products(self, direction: np.ndarray) -> np.ndarray:
        """(keyframes,): each one's vector, as `vectors` gives it, times a direction."""
        unit = float(np.abs(direction).max()) / 8000 or 1.0  # times a vector of length UNIT, that fits in 32 bits
        whole, found = np.rint(direction / unit).astype(np.int16), np.empty(len(self._rows), np.float32)

        def scan(first: int) -> None:
            part = slice(first, first + _KEYFRAMES_A_TASK)
            _scan(self._stored, self._rows[part], whole, found[part])

        list(in_threads(scan, range(0, len(found), _KEYFRAMES_A_TASK)))
        return (found - np.float32(self._moments[0] @ whole)) * np.float32(unit / UNIT)

    @property
    def spread(self) -> float:
        """The root mean square length of the keyframes' `vectors`."""
        return self._moments[1]

    @cached_property
    def _moments(self) -> tuple[np.ndarray, float]:
        if not len(self._rows):
            return np.zeros(self.network.dimensions, np.float32), 0.0
        sample = self._stored[self._rows[:: -(-len(self._rows) // _CENTRING_KEYFRAMES)]].astype(np.float32)
        return sample.mean(axis=0), float(np.sqrt(sample.var(axis=0).sum())) / UNIT


def means_over(values: np.ndarray, runs: Runs) -> np.ndarray:
    """From a value for each keyframe to each run's mean. An empty run gives 0."""
    totals = np.concatenate([[0], values.cumsum(dtype=np.float64)])
    return ((totals[runs[1]] - totals[runs[0]]) / np.maximum(runs[1] - runs[0], 1)).astype(np.float32)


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
