"""The rows of the networks' streams. Some of the footage may have none yet."""

from collections.abc import Callable

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.library.actors import Actors
from shotseek.engine.library.byte_rows import mean_products, products_with
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.networks import CLOSEUPS, IMAGE, UNIT, VIDEO
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.stores import TIME_TYPE
from shotseek.engine.library.timed_rows import TimedRows
from shotseek.engine.streams import activity, appearance

_SAMPLE, _FEW = 2048, 20  # close-ups


class EmbeddingRows(TimedRows):
    def __init__(self, catalogue: Catalogue, kind: str) -> None:
        self.network, (values, places, video_ids, times) = catalogue.networks[kind], _saved(catalogue, kind)
        order = np.unique(JoinedTimeline.of(catalogue).at(video_ids, times), return_index=True)[1]
        stream = activity.STREAM if kind == VIDEO else appearance.STREAM
        super().__init__(catalogue, stream, values, places[order], video_ids[order], times[order])

    @classmethod
    def in_use(cls, catalogue: Catalogue, kind: str = IMAGE) -> "EmbeddingRows | None":
        """None unless the library uses a model of that kind."""
        return (
            catalogue.derived(("embeddings", kind), lambda: cls(catalogue, kind))
            if kind in catalogue.networks
            else None
        )

    def runs(self, spans: np.ndarray) -> Runs:
        """Another shot's keyframe never stands in, as this shot's own may be still to come."""
        return self.between(self._line.edges(spans))

    def seen(self, numbers: np.ndarray) -> np.ndarray:
        return self.stored(numbers) / np.float32(UNIT)

    def means(self, runs: Runs, *, centred: bool = True) -> np.ndarray:
        centre = self.centre * np.float32(UNIT * centred)
        return _means(self.values, self.places, runs.firsts, runs.ends, centre) / np.float32(UNIT)

    def projector(self, runs: Runs) -> Callable[[np.ndarray], np.ndarray]:
        return lambda direction: mean_products(
            self.values, self.places, runs, direction / UNIT, self.centre @ direction
        )

    def products(self, direction: np.ndarray) -> np.ndarray:
        """(keyframes,): each one's vector, less the centre, times a direction."""
        return products_with(self.values, self.places, direction / UNIT) - np.float32(self.centre @ direction)


class CloseupEmbeddings:
    """One for each close actor. It is stored under a key in the place of a time, which outlasts other shots' edits."""

    def __init__(self, catalogue: Catalogue) -> None:
        actors = Actors.of(catalogue)
        self.network, (self.values, places, video_ids, saved) = (
            catalogue.networks[CLOSEUPS],
            _saved(catalogue, CLOSEUPS),
        )
        ranks = np.arange(len(actors.owners)) - actors.bounds[actors.owners]
        self.keys = actors.looks.firsts << 11 | actors.looks.lengths << 3 | ranks
        _, own, found = np.intersect1d(actors.video_ids << 36 | self.keys, video_ids << 36 | saved, return_indices=True)
        self.places = np.full(len(self.keys), -1)
        self.places[own] = places[found]

    @classmethod
    def in_use(cls, catalogue: Catalogue) -> "CloseupEmbeddings | None":
        wanted = CLOSEUPS in catalogue.networks and catalogue.vocabulary
        return catalogue.derived(("embeddings", CLOSEUPS), lambda: cls(catalogue)) if wanted else None

    def has(self, actors: np.ndarray) -> np.ndarray:
        return self.places[actors] >= 0

    def seen(self, actors: np.ndarray) -> np.ndarray:
        return self.values[self.places[actors]] / np.float32(UNIT)

    def products(self, actors: np.ndarray, direction: np.ndarray, centre: np.ndarray) -> np.ndarray:
        return products_with(self.values, self.places[actors], direction / UNIT) - np.float32(centre @ direction)

    def centre(self, of_frames: np.ndarray) -> np.ndarray:
        """Their mean. Where they are few, that of the whole frames stands in."""
        own = np.flatnonzero(self.places >= 0)
        sample = self.seen(own[:: 1 + len(own) // _SAMPLE])
        return (sample.sum(axis=0) + _FEW * of_frames) / (len(sample) + _FEW)


def _saved(catalogue: Catalogue, kind: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A network's store, and each row's place in it, video and time."""
    network, saved = catalogue.networks[kind], catalogue.embedding_runs[kind]
    video_ids, offsets, sizes = np.array([(*run[:2], len(run[2])) for run in saved], np.int64).reshape(-1, 3).T
    runs = Runs(offsets // network.dimensions, sizes // TIME_TYPE.itemsize)
    values = catalogue.mapped(network.store).view(np.int8).reshape(-1, network.dimensions)
    return (
        values,
        runs.numbers(),
        video_ids.repeat(runs.lengths),
        np.frombuffer(b"".join(run[2] for run in saved), TIME_TYPE),
    )


def means_over(values: np.ndarray, runs: Runs) -> np.ndarray:
    """From a value for each keyframe to each run's mean. An empty run gives 0."""
    totals = np.concatenate([[0], values.cumsum(dtype=np.float64)])
    return ((totals[runs.ends] - totals[runs.firsts]) / np.maximum(runs.lengths, 1)).astype(np.float32)


@compiled("const int8[:,:], int64[:], int64[:], int64[:], float32[:]")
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
