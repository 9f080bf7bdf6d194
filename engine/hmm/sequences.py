"""Many observation sequences in one array."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

BATCH_STEPS = 8192  # large enough to hide Python's overhead, small enough to stay in cache


@dataclass(frozen=True)
class Sequences:
    """Sequences laid end to end. Work on them is done in the precision of `powers`.

    powers: (steps, 2 * dimensions + 1), each step as [x, x², 1]. A diagonal Gaussian's log-density,
        its sufficient statistics and its gradients are all linear in these.
    bounds: (sequences + 1,), where each sequence starts, and where the last ends.
    """

    powers: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, sequences: Sequence[np.ndarray]) -> "Sequences":
        """From arrays of shape (steps, dimensions)."""
        if not sequences or not all(len(sequence) for sequence in sequences):
            raise ValueError("Give at least one sequence, each with at least one step.")
        values = np.concatenate(sequences)
        values = values.astype(np.result_type(values, np.float32), copy=False)
        powers = np.hstack([values, values**2, np.ones_like(values[:, :1])])
        return cls(powers, bounds_of(np.array([len(sequence) for sequence in sequences])))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def values(self) -> np.ndarray:
        """(steps, dimensions)"""
        return self.powers[:, : self.powers.shape[1] // 2]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    def __getitem__(self, part: slice) -> "Sequences":
        """A view of a run of whole sequences."""
        first, end, _ = part.indices(len(self))
        bounds = self.bounds[first : end + 1]
        return Sequences(self.powers[bounds[0] : bounds[-1]], bounds - bounds[0])

    def batches(self) -> list["Sequences"]:
        return [self[part] for part in batch_slices(self.lengths)]

    def totals(self, per_step: np.ndarray) -> np.ndarray:
        """Sum values of shape (steps, ...) within each sequence."""
        return np.add.reduceat(per_step, self.bounds[:-1], dtype=np.float64)


def bounds_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def batch_slices(lengths: np.ndarray) -> list[slice]:
    """Runs of sequences with about `BATCH_STEPS` steps in each."""
    firsts = np.flatnonzero(np.diff(bounds_of(lengths)[:-1] // BATCH_STEPS, prepend=-1))
    return [slice(first, last) for first, last in pairwise([*firsts.tolist(), len(lengths)])]
