"""A stream's rows for any spans. `reader.read_stream` gives the kind that suits the stream's rate."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.sequences import batch_slices, bounds_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.streams.stream import Stream

# A table is quicker than numpy's cast, and numba has no float16. Damaged bytes stay finite.
FROM_HALF = np.nan_to_num(np.arange(1 << 16, dtype=np.uint16).view(np.float16)).astype(np.float32)
ENOUGH = 0.9  # of the shots must have a stream, before anything is learned from it
_CENTRING_ROWS = 2048


@dataclass(frozen=True)
class Runs:
    """Runs of rows, by their numbers."""

    firsts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def between(cls, firsts: np.ndarray, ends: np.ndarray) -> "Runs":
        return cls(firsts, ends - firsts)

    @cached_property
    def ends(self) -> np.ndarray:
        return self.firsts + self.lengths

    def numbers(self) -> np.ndarray:
        """Of all their rows, end to end."""
        bounds = bounds_of(self.lengths)
        return np.arange(bounds[-1]) + (self.firsts - bounds[:-1]).repeat(self.lengths)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, which: slice | np.ndarray) -> "Runs":
        return Runs(self.firsts[which], self.lengths[which])

    def __add__(self, other: "Runs") -> "Runs":
        return Runs(np.append(self.firsts, other.firsts), np.append(self.lengths, other.lengths))


class Rows(ABC):
    """A row is known by its number. A video may lack the stream, and then its spans have empty runs."""

    def __init__(self, catalogue: Catalogue, stream: Stream) -> None:
        self.catalogue, self.stream = catalogue, stream

    @abstractmethod
    def runs(self, spans: np.ndarray) -> Runs:
        """A span that is too short to hold a row gets the nearest."""

    @abstractmethod
    def stored(self, numbers: np.ndarray) -> np.ndarray:
        """(numbers, *shape)"""

    @abstractmethod
    def in_videos(self, video_ids: np.ndarray) -> Runs:
        """All of each one's rows."""

    def required(self, spans: np.ndarray) -> Runs:
        """As `runs`, for work that cannot do without any."""
        runs = self.runs(spans)
        if not runs.lengths.all():
            path = self.catalogue.videos[int(spans["video_id"][runs.lengths.argmin()])].path
            raise ShotseekError(
                f"{path} has no up-to-date {self.stream.name} features. `shotseek check` rebuilds them."
            )
        return runs

    def seen(self, numbers: np.ndarray) -> np.ndarray:
        """(numbers, size) float32: as the default ranker sees them."""
        stored = self.stored(numbers)
        return self.stream.seen(FROM_HALF[stored.view(np.uint16)].reshape(-1, np.prod(stored.shape[1:], dtype=int)))

    @cached_property
    def in_shots(self) -> Runs:
        return self.runs(self.catalogue.shots)

    @cached_property
    def lacking(self) -> int:
        """How many shots have no rows."""
        return int(np.count_nonzero(self.in_shots.lengths == 0))

    @property
    def usable(self) -> bool:
        """Whether to learn from it. While many shots lack it, those that have it would be favoured."""
        shots = len(self.catalogue.shots)
        return self.lacking < shots and self.lacking <= (1 - ENOUGH) * shots

    def means(self, runs: Runs) -> np.ndarray:
        """(runs, size): each one's mean as `seen`, less the library's. An empty run gives zeros."""
        means, full = np.zeros((len(runs), len(self.centre)), np.float32), np.flatnonzero(runs.lengths)
        for part in batch_slices(runs.lengths[full]) if len(full) else ():
            own = runs[full[part]]
            sums = np.add.reduceat(self.seen(own.numbers()), bounds_of(own.lengths)[:-1])
            means[full[part]] = sums / own.lengths[:, None] - self.centre
        return means

    def projector(self, runs: Runs) -> Callable[[np.ndarray], np.ndarray]:
        """From a direction to its products with the runs' `means`, for asking again and again."""
        return partial(np.dot, self.means(runs))

    @property
    def centre(self) -> np.ndarray:
        return self._moments[0]

    @property
    def spread(self) -> float:
        """The rows' root mean square distance from the centre."""
        return self._moments[1]

    @cached_property
    def _moments(self) -> tuple[np.ndarray, float]:
        """From evenly spaced rows, in the order of the shots."""
        runs, bounds = self.in_shots, bounds_of(self.in_shots.lengths)
        places = np.arange(0, bounds[-1], max(1, -(-bounds[-1] // _CENTRING_ROWS)))
        owners = bounds.searchsorted(places, side="right") - 1
        sample = self.seen(runs.firsts[owners] + places - bounds[owners])
        if not len(sample):
            return np.zeros(sample.shape[1], np.float32), 0.0
        return sample.mean(axis=0), float(np.sqrt(sample.var(axis=0).sum()))
