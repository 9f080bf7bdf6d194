"""The compiled loops over stored bytes."""

import numpy as np
from numba import njit

_BEST = 2**31 - 1


@njit(cache=True, nogil=True)
def scan(
    codes: np.ndarray,
    rows: np.ndarray,
    bounds: np.ndarray,
    direction: np.ndarray,
    extras: np.ndarray,
    first: int,
    unit: float,
    scores: np.ndarray,
) -> None:
    """Score shots from `first` on by their best piece, times `unit`."""
    for place in range(len(scores)):
        shot = first + place
        best = -_BEST
        for piece in range(bounds[shot], bounds[shot + 1]):
            code = codes[rows[piece]]
            total = extras[piece] if len(extras) else np.int32(0)
            for index in range(len(direction)):
                total = np.int32(total + np.int32(code[index]) * np.int32(direction[index]))
            best = max(best, int(total))
        scores[place] = best * unit


@njit(cache=True, nogil=True, fastmath=True)
def placed(vectors: np.ndarray, centre: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """(vectors - centre) * gains"""
    result = np.empty(vectors.shape, np.float32)
    for place in range(len(vectors)):
        vector, out = vectors[place], result[place]
        for index in range(len(centre)):
            out[index] = (np.float32(vector[index]) - centre[index]) * gains[index]
    return result


@njit(cache=True, nogil=True, fastmath=True)
def projections(
    vectors: np.ndarray, rows: np.ndarray, centre: np.ndarray, gains: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For some rows: the products of `placed` with a direction, and its squared lengths, without forming it."""
    products, squares = np.empty(len(rows)), np.empty(len(rows))
    for place in range(len(rows)):
        vector = vectors[rows[place]]
        product = square = np.float32(0)
        for index in range(len(centre)):
            value = (np.float32(vector[index]) - centre[index]) * gains[index]
            product += value * direction[index]
            square += value * value
        products[place], squares[place] = product, square
    return products, squares
