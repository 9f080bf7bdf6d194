"""How strongly a field of vectors points each way, in each region of the frame."""

from functools import cache

import numpy as np


def by_region_and_direction(field: np.ndarray, regions: tuple[int, int], directions: int) -> np.ndarray:
    """From (height, width, 2) to (rows, columns, directions). Direction 0 is rightward, and they go clockwise.

    Regions overlap and fade into each other, so a small shift makes a small change.
    """
    height, width, _ = field.shape
    along = np.maximum(field @ _compass(directions), 0)
    by_row = _fading(regions[0], height) @ along.reshape(height, -1)
    return _fading(regions[1], width) @ by_row.reshape(-1, width, directions)


def levelled(strengths: np.ndarray, noise: float) -> np.ndarray:
    """A fourth root, so that whether a thing is there counts for more than how strong it is."""
    return np.sqrt(np.sqrt(strengths + noise)).reshape(len(strengths), np.prod(strengths.shape[1:], dtype=int))


@cache
def _compass(directions: int) -> np.ndarray:
    turns = np.arange(directions) * 2 * np.pi / directions
    return np.array([np.cos(turns), np.sin(turns)], np.float32)


@cache
def _fading(regions: int, pixels: int) -> np.ndarray:
    """(regions, pixels): triangular weights that sum to 1."""
    places = (np.arange(pixels) + 0.5) * regions / pixels - 0.5
    weights = np.maximum(1 - np.abs(places - np.arange(regions)[:, None]), 0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
