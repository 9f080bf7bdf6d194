"""Rows that are stored as bytes, and are many, so that they are scanned where they lie."""

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.library.rows import Runs
from shotseek.engine.parallel import in_threads

_RUNS_A_TASK = 1 << 16
_NO_GAINS = np.empty(0, np.float32)


def products_with(stored: np.ndarray, rows: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """`stored[rows] @ direction`"""
    return mean_products(stored, rows, Runs(np.arange(len(rows)), np.ones(len(rows), np.int64)), direction, 0)


def mean_products(
    stored: np.ndarray, rows: np.ndarray, runs: Runs, direction: np.ndarray, less: float, gains: np.ndarray = _NO_GAINS
) -> np.ndarray:
    """Each run's mean of `(stored[rows] @ direction - less) * gains`. An empty one gives 0."""
    unit = max(float(np.abs(direction).max()) / 8000, float(np.abs(direction).sum()) / 1.6e7) or 1.0  # for 32 bits
    whole, found = np.rint(direction / unit).astype(np.int16), np.empty(len(runs), np.float32)

    def scan(first: int) -> None:
        part = slice(first, first + _RUNS_A_TASK)
        _scan(stored, rows, runs.firsts[part], runs.lengths[part], whole, unit, float(less), gains, found[part])

    list(in_threads(scan, range(0, len(found), _RUNS_A_TASK)))
    return found


@compiled("const int8[:,:], int64[:], int64[:], int64[:], int16[:], float64, float64, float32[:], float32[:]")
def _scan(
    stored: np.ndarray,
    rows: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    direction: np.ndarray,
    unit: float,
    less: float,
    gains: np.ndarray,
    found: np.ndarray,
) -> None:
    for run in range(len(found)):
        products = 0.0
        for number in range(firsts[run], firsts[run] + lengths[run]):
            vector, total = stored[rows[number]], np.int32(0)
            for index in range(len(direction)):
                total = np.int32(total + np.int32(vector[index]) * np.int32(direction[index]))
            products += (total * unit - less) * (gains[number] if len(gains) else 1.0)
        found[run] = products / lengths[run] if lengths[run] > 1 else products
