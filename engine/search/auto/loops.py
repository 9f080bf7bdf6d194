"""The compiled loops over stored bytes."""

import numpy as np

from shotseek.engine.compiled import compiled

_BEST = 2**31 - 1


@compiled("const int8[:,:], int64[:], int64[:], int16[:], float64, float32[:], float32[:], boolean")
def scan(
    codes: np.ndarray,
    rows: np.ndarray,
    bounds: np.ndarray,
    direction: np.ndarray,
    unit: float,
    extras: np.ndarray,
    scores: np.ndarray,
    raising: bool,
) -> None:
    """Score each run of pieces by its best. One with no pieces ranks last. `raising` keeps a higher score."""
    for run in range(len(scores)):
        best = scores[run] if raising else -_BEST * unit
        for piece in range(bounds[run], bounds[run + 1]):
            code, total = codes[rows[piece]], np.int32(0)
            for index in range(len(direction)):
                total = np.int32(total + np.int32(code[index]) * np.int32(direction[index]))
            score = total * unit + (extras[piece] if len(extras) else 0.0)
            best = max(best, score) if raising or piece > bounds[run] else score
        scores[run] = best


@compiled("int8[:,:], int64, float32[:], float32[:], float32[:,:]", fastmath=True)
def place(vectors: np.ndarray, first: int, centre: np.ndarray, gains: np.ndarray, result: np.ndarray) -> None:
    """(vectors - centre) * gains, for their values from the `first` on."""
    for row in range(len(vectors)):
        vector, out = vectors[row, first:], result[row]
        for index in range(len(centre)):
            out[index] = (np.float32(vector[index]) - centre[index]) * gains[index]


@compiled(
    "const int8[:,:], int64[:], float32[:], float32[:], float32[:]",
    "int8[:,:], int64[:], float32[:], float32[:], float32[:]",
    fastmath=True,
)
def projections(
    vectors: np.ndarray, rows: np.ndarray, centre: np.ndarray, gains: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For some rows: the products of what `place` gives with a direction, and its square lengths, in one pass."""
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
