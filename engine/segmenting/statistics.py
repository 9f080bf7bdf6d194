"""All that training keeps of the steps that it has seen. Those of any two sets of steps add up."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.segmenting.lessons import PHASES

with deferred_imports():
    from scipy.linalg import cho_factor, cho_solve

_TAKES_SAY = 3.0  # how much more a direction in which takes differ counts as noise


@dataclass(frozen=True)
class Statistics:
    """Of rows that hold a step's features and then its share in each slot."""

    products: np.ndarray  # (columns, columns): over the steps
    between: np.ndarray  # the same, of each class's mean in each passage, weighted by its steps
    slots: int

    @classmethod
    def empty(cls, size: int, slots: int) -> "Statistics":
        products, between = np.zeros((2, size + slots, size + slots), np.float32)
        return cls(products, between, slots)

    @classmethod
    def of(cls, features: np.ndarray, shares: np.ndarray, lengths: np.ndarray) -> "Statistics":
        """Of passages end to end. A step that has no share in any slot is left out."""
        kept, slots = shares.any(axis=1), shares.shape[1]
        rows, owners = np.hstack([features, shares], dtype=np.float32), np.repeat(np.arange(len(lengths)), lengths)
        if not kept.all():
            rows, owners = rows[kept], owners[kept]
        means = [rows[:0]]
        for own in np.split(rows, np.flatnonzero(np.diff(owners)) + 1):
            by_class = np.add.reduceat(own[:, -slots:], np.arange(0, slots, PHASES), axis=1)
            by_class = by_class[:, by_class.sum(axis=0) >= 0.5]
            means.append((by_class / np.sqrt(by_class.sum(axis=0) + 1)).T @ own)
        stacked = np.vstack(means)
        return cls(rows.T @ rows, stacked.T @ stacked, slots)

    def __add__(self, other: "Statistics") -> "Statistics":
        return Statistics(self.products + other.products, self.between + other.between, self.slots)

    def __mul__(self, weight: float) -> "Statistics":
        return Statistics(self.products * np.float32(weight), self.between * np.float32(weight), self.slots)

    @property
    def sums(self) -> np.ndarray:
        """(features, slots)"""
        return self.products[: -self.slots, -self.slots :]

    @property
    def counts(self) -> np.ndarray:
        """(slots,). The last feature is always 1."""
        return self.sums[-1]

    def variation(self) -> tuple[np.ndarray, np.ndarray]:
        """For each feature, sums of squares about its mean: of the classes' means, and of the steps."""
        sums = np.add.reduceat(self.sums.astype(np.float64), np.arange(0, self.slots, PHASES), axis=1)
        common = sums.sum(axis=1) ** 2 / (sums[-1].sum() + 1e-3)
        found = (sums**2 / (sums[-1] + 1e-3)).sum(axis=1), self.products.diagonal()[: len(sums)]
        return np.maximum(found[0] - common, 0), np.maximum(found[1] - common, 0)

    def regression(self, penalties: np.ndarray) -> np.ndarray:
        """(features, slots): ridge regression from the features to the shares.

        Steps of one take are alike in ways that say nothing of their class, so the directions in which a class differs
        from take to take are penalised too.
        """
        size, means = len(penalties), (self.sums / (self.counts + 1e-3)).T
        across = self.between[:size, size:] - means.T @ self.between[size:, size:] / 2
        spread = np.hstack([across, means.T]) @ np.vstack([means, across.T])
        np.subtract(self.between[:size, :size], spread, out=spread)
        spread *= np.float32(_TAKES_SAY)
        system = np.add(spread, self.products[:size, :size], out=spread).astype(np.float64)
        system[np.diag_indices(size)] += penalties + 1e-5 * system.diagonal()  # more than their rounding errors
        factor = cho_factor(system.T, overwrite_a=True, check_finite=False)  # it is symmetric, and this saves a copy
        return cho_solve(factor, self.sums, check_finite=False).astype(np.float32)

    def rearranged(self, columns: np.ndarray, size: int, slots: int) -> "Statistics":
        """With each of its columns moved to that place among others. Those that go to one place are added."""
        moves = np.eye(size + slots, dtype=np.float32)[columns]
        return Statistics(moves.T @ self.products @ moves, moves.T @ self.between @ moves, slots)
