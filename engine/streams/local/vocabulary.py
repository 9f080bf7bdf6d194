"""What a library has learned about its footage, and encoding a piece with it."""

import io
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.streams import camera
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.local import vectors
from shotseek.engine.streams.local.codebook import Codebook
from shotseek.engine.streams.local.points import MIRRORS, Points
from shotseek.engine.streams.local.vectors import CAMERA_START, as_bytes
from shotseek.engine.streams.stream import Rate

CODE_SIZE = 256
CODE_AXES = CODE_SIZE - camera.PROFILE_SIZE
STRIDE = Rate.LONG_STEP.stride  # timeline steps in one local-motion step
KEPT_AXES, NEGATED_AXES = 40, 16
STEP_SIZE = KEPT_AXES + NEGATED_AXES
_QUIET = 0.1  # a step with this share of a busy step's energy is shrunk to half its power


@dataclass(frozen=True)
class Encoded:
    vector: np.ndarray  # (VECTOR_SIZE,) int8
    code: np.ndarray  # (CODE_SIZE,) int8: the vector in brief, for scanning
    steps: np.ndarray  # (steps, STEP_SIZE)


@dataclass(frozen=True)
class Vocabulary:
    books: dict[str, Codebook]
    step_centre: np.ndarray  # of both halves, end to end
    step_axes: np.ndarray  # (both halves, STEP_SIZE), the most telling first
    code_centre: np.ndarray  # (CAMERA_START,)
    code_axes: np.ndarray  # (CODE_AXES, CAMERA_START) int8; times `code_units`, orthonormal or zero
    code_units: np.ndarray  # (CODE_AXES,)
    code_scales: np.ndarray  # (CODE_AXES,): what one unit of a code is worth along its axis

    def encode(self, points: Points, movement: Movement, first_step: int) -> Encoded:
        vector = vectors.piece_vector(points, self.books, camera.compute(movement))
        edges = step_edges(first_step, len(points.energy))
        steps = np.empty((0, STEP_SIZE), np.float32)
        if len(edges) > 1:
            steps = (np.hstack(vectors.step_vectors(points, self.books, edges)) - self.step_centre) @ self.step_axes
            steps *= loudness(points, edges)[:, None]
        return Encoded(vector, self.code(vector), steps)

    def code(self, vector: np.ndarray) -> np.ndarray:
        along = (vector[..., :CAMERA_START] - self.code_centre) @ self._axes.T
        return np.concatenate([as_bytes(along / self.code_scales), vector[..., CAMERA_START:]], axis=-1)

    def code_direction(self, direction: np.ndarray) -> np.ndarray:
        """What to multiply codes by, for about the same order as multiplying vectors by `direction`."""
        along = self._axes @ direction[:CAMERA_START].astype(np.float32)
        return np.append(along * self.code_scales, direction[CAMERA_START:]).astype(np.float32)

    @cached_property
    def code_worths(self) -> np.ndarray:
        """(CODE_SIZE,): what one unit of each value of a code is worth, in those of a vector."""
        return np.pad(self.code_scales, (0, CODE_SIZE - CODE_AXES), constant_values=1).astype(np.float32)

    @cached_property
    def _axes(self) -> np.ndarray:
        return self.code_axes * self.code_units[:, None]

    def to_bytes(self) -> bytes:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        for channel, book in self.books.items():
            arrays |= {f"{channel}.{field.name}": getattr(book, field.name) for field in fields(book)}
        file = io.BytesIO()
        np.savez_compressed(file, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Vocabulary":
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
                books = {
                    channel: Codebook(*(arrays[f"{channel}.{field.name}"] for field in fields(Codebook)))
                    for channel in MIRRORS
                }
                return cls(books, *(arrays[field.name] for field in fields(cls)[1:]))
        except Exception as error:  # zipfile, zlib and NumPy each have their own ways to fail
            raise ShotseekError("The library's vocabulary is damaged. `shotseek check` rebuilds it.") from error


def step_edges(first_step: int, count: int) -> np.ndarray:
    """Where a piece's local-motion steps begin and end, in its own timeline steps.

    They lie on the video's timeline: a piece has those that begin inside it.
    """
    starts = np.arange(-first_step % STRIDE, count, STRIDE)
    starts[:1] = 0
    return np.append(starts, count)


def loudness(points: Points, edges: np.ndarray) -> np.ndarray:
    """Points are drawn from quiet steps too, but what they describe there is mostly noise."""
    energy = np.add.reduceat(points.energy, edges[:-1]) / np.diff(edges)
    return np.sqrt(energy / (energy + _QUIET * np.quantile(energy, 0.75) + 1e-6))
