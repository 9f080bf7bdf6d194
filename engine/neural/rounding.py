"""Rows of numbers as bytes, for products of matrices.

A transformer's activations have a few huge values, which would leave the rest only a level or two. So each row is
first mixed by a Hadamard matrix, which spreads them. Both factors are mixed alike, so their product only grows by WAYS.
"""

import numpy as np

from shotseek.engine.compiled import compiled

WAYS = 16  # values that are mixed together. It must divide a row's length.


@compiled(fastmath=True)  # not ahead, since only the neural extra calls it
def rounded(bits: np.ndarray, most: int, zero: int) -> tuple[np.ndarray, np.ndarray]:
    """Bytes within `most` of `zero`, and what a level is worth in each row, as (rows, 1).

    `bits` are float32 seen as int32, or bfloat16 as int16.
    """
    count, width = bits.shape
    levels, units = np.empty((count, width), np.uint8), np.empty((count, 1), np.float32)
    row, shift = np.empty(width, np.float32), 32 - 8 * bits.itemsize
    row_bits = row.view(np.int32)
    for number in range(count):
        source, target = bits[number], levels[number]
        for place in range(width):
            row_bits[place] = np.int32(source[place]) << shift
        _mix(row)
        top = np.int32(0)
        for place in range(width):  # sizes are in the order of their bits, and a maximum of integers is vectorised
            top = max(top, np.int32(row_bits[place] & 0x7FFFFFFF))
        units[number, 0] = np.int32(top).view(np.float32) / most + 1e-20
        scale = np.float32(1) / units[number, 0]
        for place in range(width):
            target[place] = np.int32(np.rint(row[place] * scale)) + zero
    return levels, units


@compiled(fastmath=True)
def _mix(row: np.ndarray) -> None:
    half = len(row) // 2
    while half * WAYS >= len(row):
        for first in range(0, len(row), 2 * half):
            left, right = row[first : first + half], row[first + half : first + 2 * half]
            for place in range(half):
                left[place], right[place] = left[place] + right[place], left[place] - right[place]
        half //= 2
