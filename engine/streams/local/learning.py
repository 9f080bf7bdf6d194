"""Learning a vocabulary from a sample of pieces."""

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.parallel import in_threads, serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.streams import camera
from shotseek.engine.streams.local import vectors
from shotseek.engine.streams.local.codebook import Codebook, learn_codebook
from shotseek.engine.streams.local.points import MIRRORS, Points
from shotseek.engine.streams.local.vocabulary import (
    CODE_AXES,
    KEPT_AXES,
    NEGATED_AXES,
    Vocabulary,
    loudness,
    step_edges,
)

with deferred_imports():
    from scipy.linalg import block_diag, eigh

_STAGE = "Learning what moves in this footage"
_CODEBOOK_POINTS = 30_000
_MOST_STEPS = 5000
_DIRECTION_WEIGHT = 0.7  # in the steps
_CODE_DEVIATIONS = 5  # that fit in a byte


@serial_blas
def learn_vocabulary(sample: list[Points], progress: Progress) -> Vocabulary:
    def book_for(channel: str) -> Codebook:
        stride = 1 + sum(len(points.steps) for points in sample) // _CODEBOOK_POINTS
        descriptors = np.vstack([points.descriptors[channel][::stride] for points in sample])
        places = np.vstack([points.places[channel][::stride] for points in sample])
        return learn_codebook(descriptors, places, MIRRORS[channel])

    books = {}
    for channel, book in zip(MIRRORS, in_threads(book_for, MIRRORS), strict=True):
        books[channel] = book
        progress.report(_STAGE, 0.4 * len(books) / len(MIRRORS))

    def encode(points: Points) -> tuple[np.ndarray, ...]:
        edges = step_edges(0, len(points.energy))
        few = slice(None, None, 1 + (len(edges) - 1) * len(sample) // _MOST_STEPS)
        steps = (*vectors.step_vectors(points, books, edges), loudness(points, edges))
        vector = vectors.piece_vector(points, books, np.zeros((1, camera.DIMENSIONS)))
        return vector[None, : vectors.CAMERA_START], *(each[few].copy() for each in steps)

    encoded = []
    for each in in_threads(encode, sample):
        encoded.append(each)
        progress.report(_STAGE, 0.4 + 0.4 * len(encoded) / len(sample))
    piece_vectors, kept, negated, loud = map(np.concatenate, zip(*encoded, strict=True))
    step_parts = _step_axes(kept, negated, loud)
    progress.report(_STAGE, 0.9)
    return Vocabulary(books, *step_parts, *_code_axes(piece_vectors.astype(np.float32)))


def _principal_axes(centred: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Axes (count, size) and the deviation along each. Those that the sample is too small for are zero."""
    wide = len(centred) < centred.shape[1]
    products = centred @ centred.T if wide else centred.T @ centred
    squares, found = eigh(products, subset_by_index=(max(0, len(products) - count), len(products) - 1))
    real = int(np.count_nonzero(squares > 1e-4 * squares[-1] + 1e-6))
    lengths, found = np.sqrt(squares[::-1][:real]), found.T[::-1][:real]
    axes, deviations = np.zeros((count, centred.shape[1]), np.float32), np.ones(count, np.float32)
    axes[:real] = found @ centred / lengths[:, None] if wide else found
    deviations[:real] = lengths / np.sqrt(len(centred))
    return axes, deviations


def _step_axes(kept: np.ndarray, negated: np.ndarray, loud: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Half whitened, and scaled so that the sample's steps have a mean square of 1."""
    centre = np.append(kept.mean(axis=0), np.zeros(negated.shape[1], np.float32))
    blocks = []
    for half, count, weight in (kept - kept.mean(axis=0), KEPT_AXES, 1), (negated, NEGATED_AXES, _DIRECTION_WEIGHT):
        axes, deviations = _principal_axes(half, count)
        blocks.append(weight * axes.T / np.sqrt(deviations))
    axes = block_diag(*blocks)
    power = np.square((np.hstack([kept, negated]) - centre) @ axes * loud[:, None]).mean(axis=0)
    return centre, (axes[:, np.argsort(-power, kind="stable")] / np.sqrt(power.mean() + 1e-3)).astype(np.float32)


def _code_axes(piece_vectors: np.ndarray) -> tuple[np.ndarray, ...]:
    centre = piece_vectors.mean(axis=0)
    axes, deviations = _principal_axes(piece_vectors - centre, CODE_AXES)
    units = np.abs(axes).max(axis=1) / 127 + np.float32(1e-12)
    return centre, vectors.as_bytes(axes / units[:, None]), units, deviations * _CODE_DEVIATIONS / 127
