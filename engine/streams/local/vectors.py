"""A piece's vector and its steps, from its points and the codebooks."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from shotseek.engine.streams import camera
from shotseek.engine.streams.local.codebook import HALF_SIZE, Codebook, halves, rejoined
from shotseek.engine.streams.local.points import Points

Codebooks = Mapping[str, Codebook]

KEPT, NEGATED = 0, 1  # the halves of a channel, by what mirroring does to them
_MOTION = ("flow", "flow x edges", "flow y edges", "course")
STEP_CHANNELS = (*_MOTION, "shape")

# The parts of a vector in order, each under the name of its share,
# and the halves that make up each. The camera's profile comes last.
_PARTS = {
    "motion": [(channel, KEPT) for channel in _MOTION],
    "rhythm": [("rhythm", KEPT)],
    "shape": [("shape", KEPT)],
    "direction": [(channel, NEGATED) for channel in STEP_CHANNELS],
    "scene": [("scene", KEPT)],
}
_HALVES = [half for parts in _PARTS.values() for half in parts]
_EDGES = [0, *accumulate([*(HALF_SIZE * len(parts) for parts in _PARTS.values()), camera.PROFILE_SIZE])]
VECTOR_PARTS = {share: slice(*edges) for share, edges in zip((*_PARTS, "camera"), pairwise(_EDGES), strict=True)}
CAMERA_START, VECTOR_SIZE = VECTOR_PARTS["camera"].start, VECTOR_PARTS["camera"].stop

_UNIT = 700  # a channel's length, chosen so that nearly all its values fit in a byte
CAMERA_UNIT = 127


def piece_vector(points: Points, books: Codebooks, camera_steps: np.ndarray) -> np.ndarray:
    """(VECTOR_SIZE,) int8"""
    split = {}
    for channel, book in books.items():
        projected = book.project(points.descriptors[channel], points.places[channel])
        gradients = book.gradients(projected, book.posteriors(projected))
        split[channel] = halves(gradients * _normalising(gradients), _both_orders(book))
    parts = [_UNIT * split[channel][half] for channel, half in _HALVES]
    return as_bytes(np.concatenate([*parts, CAMERA_UNIT * camera.profile(camera_steps)]))


def point_credits(points: Points, books: Codebooks, direction: np.ndarray) -> np.ndarray:
    """(points,): each moving point's part of `piece_vector @ direction`."""
    split = dict(zip(_HALVES, direction[:CAMERA_START].reshape(-1, HALF_SIZE), strict=True))
    credits = np.zeros(len(points.steps))
    for channel in books.keys() - {"scene"}:
        book = books[channel]
        projected = book.project(points.descriptors[channel], points.places[channel])
        posteriors = book.posteriors(projected)
        own = rejoined(split[channel, KEPT], split.get((channel, NEGATED), np.zeros(HALF_SIZE)), _both_orders(book))
        credits += book.credits(
            projected, posteriors, _UNIT * own * _normalising(book.gradients(projected, posteriors))
        )
    return credits


def step_vectors(points: Points, books: Codebooks, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both halves, (groups, size) each, of the mean gradients of the points between each two edges, in steps."""
    groups = [slice(first, end) for first, end in pairwise(np.searchsorted(points.steps, edges).tolist())]
    parts = []
    for channel in STEP_CHANNELS:
        book = books[channel]
        timeless = book.project(points.descriptors[channel], points.places[channel])[:, :-1]
        posteriors = book.posteriors(timeless)
        sums = np.array([posteriors[group].T @ timeless[group] for group in groups])
        counts = np.array([posteriors[group].sum(axis=0) for group in groups])[..., None]
        gradients = (sums - counts * book.means[:, :-1]) / np.sqrt(book.variances[:, :-1] * book.weights[:, None])
        roots = np.sign(gradients) * np.sqrt(np.abs(gradients))
        parts.append(
            halves(roots / np.sqrt(np.abs(gradients).sum(axis=(1, 2), keepdims=True) + 1e-6), book.parity[:-1])
        )
    kept, negated = map(np.hstack, zip(*parts, strict=True))
    return kept, negated


def as_bytes(values: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(np.nan_to_num(values)), -127, 127).astype(np.int8)


def _normalising(gradients: np.ndarray) -> np.ndarray:
    """Factors that half equalise the Gaussians, take signed square roots, and give unit length."""
    sizes = np.abs(gradients)
    equalising = 1 / np.sqrt(np.linalg.norm(gradients, axis=1, keepdims=True) + 1e-6)
    factors = np.sqrt(equalising / (sizes + 0.02 * sizes.mean(axis=1, keepdims=True) + 1e-9))
    return factors / (np.linalg.norm(gradients * factors) + 1e-9)


def _both_orders(book: Codebook) -> np.ndarray:
    """Mirroring never negates a variance."""
    return np.append(book.parity, np.ones_like(book.parity))
