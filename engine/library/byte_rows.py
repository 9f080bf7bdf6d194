"""Rows that are stored as bytes, and are many, so that they are scanned where they lie."""

import numpy as np
from numba import njit

from shotseek.engine.parallel import in_threads

_ROWS_A_TASK = 1 << 15


def products_with(stored: np.ndarray, rows: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """`stored[rows] @ direction`"""
    unit = max(float(np.abs(direction).max()) / 8000, float(np.abs(direction).sum()) / 1.6e7) or 1.0  # for 32 bits
    whole, found = np.rint(direction / unit).astype(np.int16), np.empty(len(rows), np.float32)

    def scan(first: int) -> None:
        part = slice(first, first + _ROWS_A_TASK)
        _scan(stored, rows[part], whole, found[part])

    list(in_threads(scan, range(0, len(found), _ROWS_A_TASK)))
    return found * np.float32(unit)


@njit(cache=True, nogil=True)
def _scan(stored: np.ndarray, rows: np.ndarray, direction: np.ndarray, found: np.ndarray) -> None:
    for place in range(len(rows)):
        vector, total = stored[rows[place]], np.int32(0)
        for index in range(len(direction)):
            total = np.int32(total + np.int32(vector[index]) * np.int32(direction[index]))
        found[place] = total
