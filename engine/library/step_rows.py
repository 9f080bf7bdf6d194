"""The rows of a stream that has one for every step, or for every few."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.hmm.sequences import Sequences, bounds_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.placement import Placement
from shotseek.engine.library.rows import ENOUGH, FROM_HALF, Rows, Runs
from shotseek.engine.streams.stream import Rate, Source, Stream, every_step


class StepRows(Rows):
    """A row's number is its place in `values`."""

    def __init__(self, catalogue: Catalogue, stream: Stream) -> None:
        super().__init__(catalogue, stream)
        self._placement = Placement(catalogue, stream, stream.rows)
        self.values = self._placement.overlaid()

    @classmethod
    def of(cls, catalogue: Catalogue, stream: Stream) -> "StepRows":
        return catalogue.derived(("rows", stream.name), lambda: cls(catalogue, stream))

    def runs(self, spans: np.ndarray) -> Runs:
        videos, own = self.in_videos(spans["video_id"]), self.within_videos(spans)
        return Runs(videos.firsts + own.firsts, own.lengths * (videos.lengths > 0))

    def stored(self, numbers: np.ndarray) -> np.ndarray:
        return self.values[numbers]

    def seen(self, numbers: np.ndarray) -> np.ndarray:
        if len(numbers) and not 0 <= numbers.min() <= numbers.max() < len(self.values):
            raise IndexError("A range lies outside the stored steps.")
        bits = self.values.view(np.uint16).reshape(len(self.values), np.prod(self.values.shape[1:], dtype=int))
        return self.stream.seen(_widened(bits, numbers, FROM_HALF))

    def in_videos(self, video_ids: np.ndarray) -> Runs:
        return self._placement.as_indexed(video_ids)

    @cached_property
    def lacking(self) -> int:
        """By their videos, which spares working out every shot's rows."""
        has = self.catalogue.extents(self._placement.store)[:, 1] > 0
        return len(self.catalogue.shots) - int(np.count_nonzero(has[self.catalogue.shots["video_id"]]))

    @cached_property
    def usable(self) -> bool:
        """Silent footage lacks nothing."""
        if self.stream.source is not Source.SOUND or not len(self.values):
            return super().usable
        made = self.catalogue.extents(self._placement.store)[:, 1] >= 0
        return self.lacking < len(self.catalogue.shots) and bool(
            made[self.catalogue.shots["video_id"]].mean() >= ENOUGH
        )

    def within_videos(self, spans: np.ndarray) -> Runs:
        """The rows that begin inside each span, counted from its video's start, or else the one that it lies in.

        A single step's motion runs to the next step's frame, so the one that reaches past the end is left out.
        """
        rate = self.stream.rate
        firsts, ends = (-(-self.catalogue.steps_before(spans, edge) // rate.stride) for edge in ("start", "end"))
        return Runs(np.minimum(firsts, ends - 1), np.maximum(ends - firsts - (rate is Rate.STEP), 1))

    def sequences(self, spans: np.ndarray) -> Sequences:
        """As they are stored, for the HMMs."""
        return gather(self.values, self.required(spans))


def gather(
    steps: np.ndarray,
    runs: Runs,
    observed: Callable[[np.ndarray, np.ndarray], np.ndarray] = every_step,
    centre: np.ndarray | float = 0.0,
    scale: np.ndarray | float = 1.0,
) -> Sequences:
    """Runs of stored float16 steps, as float32 sequences."""
    bounds = bounds_of(runs.lengths)
    per_step = partial(np.repeat, repeats=runs.lengths)
    position = np.arange(bounds[-1]) - per_step(bounds[:-1])
    rows = per_step(runs.firsts) + observed(position, per_step(runs.lengths))
    if not 0 <= rows.min() <= rows.max() < len(steps):
        raise IndexError("A range lies outside the stored steps.")
    bits = steps.view(np.uint16).reshape(len(steps), -1)
    centre, scale = (np.full(bits.shape[1], each, np.float32) for each in (centre, scale))
    return Sequences(_powers(bits, rows, FROM_HALF, centre, scale), bounds)


@compiled(
    "const uint16[:,:], int64[:], float32[:], float32[:], float32[:]",
    "uint16[:,:], int64[:], float32[:], float32[:], float32[:]",
)
def _powers(bits: np.ndarray, rows: np.ndarray, table: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    dimensions = bits.shape[1]
    powers = np.empty((len(rows), 2 * dimensions + 1), np.float32)
    for step in range(len(rows)):
        source, values, squares = bits[rows[step]], powers[step, :dimensions], powers[step, dimensions:]
        for index in range(dimensions):
            values[index] = table[source[index]]
        for index in range(dimensions):
            values[index] = (values[index] - centre[index]) * scale[index]
        for index in range(dimensions):
            squares[index] = values[index] * values[index]
        squares[dimensions] = 1
    return powers


@compiled("const uint16[:,:], int64[:], float32[:]")
def _widened(bits: np.ndarray, rows: np.ndarray, table: np.ndarray) -> np.ndarray:
    values = np.empty((len(rows), bits.shape[1]), np.float32)
    for step in range(len(rows)):
        source, target = bits[rows[step]], values[step]
        for index in range(len(source)):
            target[index] = table[source[index]]
    return values
