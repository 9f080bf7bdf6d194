"""A stream's stored steps as a ranker sees them: gathered by range, and standardised over the library."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numba import njit

from shotseek.engine.hmm.sequences import Sequences, batch_slices, bounds_of
from shotseek.engine.library.catalogue import Catalogue, StepRanges
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.streams.registry import STREAMS, Stream, every_step

_MOMENT_STEPS = 250_000  # a larger library is standardised on evenly spaced shots with about this many
_LEAST_SPREAD = 1e-3  # a value that varies less than this over the library is rounding noise

# numba has no float16, and a table is several times quicker than numpy's cast. Damaged bytes stay finite.
_FROM_HALF = np.nan_to_num(np.arange(1 << 16, dtype=np.uint16).view(np.float16)).astype(np.float32)


class Observations:
    """steps: (rows, dimensions) float16. shots: where the library's shots lie among those rows."""

    def __init__(self, stream: Stream, steps: np.ndarray, shots: StepRanges) -> None:
        self._stream = stream
        self._steps = steps
        self.shots = shots

    @classmethod
    def of(cls, catalogue: Catalogue, stream: str) -> "Observations":
        def load() -> Observations:
            return cls(STREAMS[stream], catalogue.steps(stream), catalogue.step_ranges(stream, catalogue.shots))

        return catalogue.derived(("observations", stream), load)

    def sequences(self, ranges: StepRanges) -> Sequences:
        """What the HMMs see."""
        return gather(self._steps, ranges, self._stream.observed_steps, *self._standardisation)

    def summaries(self, ranges: StepRanges) -> np.ndarray:
        """(ranges, dimensions): what the baselines see."""
        centre, scale = self._summary_standardisation
        return (self._raw_summaries(ranges) - centre) * scale

    def each_batch(
        self, work: Callable[[StepRanges], np.ndarray], ranges: StepRanges, progress: Progress, stage: str
    ) -> np.ndarray:
        """Apply `work` to a few ranges at a time, on all cores, and join what it gives."""
        parts = batch_slices(ranges.lengths)
        results = []
        for part, result in zip(parts, in_threads(work, (ranges[part] for part in parts)), strict=True):
            progress.report(stage, part.stop / len(ranges))
            results.append(result)
        return np.concatenate(results)

    @cached_property
    def _standardisation(self) -> tuple[np.ndarray, np.ndarray]:
        def total(ranges: StepRanges) -> np.ndarray:
            return gather(self._steps, ranges, self._stream.observed_steps).powers.sum(axis=0, dtype=np.float64)[None]

        totals = self.each_batch(total, self._sample, Progress(), "").sum(axis=0)
        mean, square = np.split(totals[:-1] / totals[-1], 2)
        return mean.astype(np.float32), _scale(np.sqrt(np.maximum(square - mean**2, 0)))

    @cached_property
    def _summary_standardisation(self) -> tuple[np.ndarray, np.ndarray]:
        summaries = self.each_batch(self._raw_summaries, self._sample, Progress(), "")
        return summaries.mean(axis=0), _scale(summaries.std(axis=0))

    @property
    def _sample(self) -> StepRanges:
        return self.shots[:: max(1, int(self.shots.lengths.sum()) // _MOMENT_STEPS)]

    def _raw_summaries(self, ranges: StepRanges) -> np.ndarray:
        steps = gather(self._steps, ranges)
        return self._stream.summarise(steps.values, steps.bounds).astype(np.float64)


def gather(
    steps: np.ndarray,
    ranges: StepRanges,
    seen: Callable[[np.ndarray, np.ndarray], np.ndarray] = every_step,
    centre: np.ndarray | float = 0.0,
    scale: np.ndarray | float = 1.0,
) -> Sequences:
    """Ranges of stored float16 steps, as float32 sequences."""
    bounds = bounds_of(ranges.lengths)
    per_step = partial(np.repeat, repeats=ranges.lengths)
    position = np.arange(bounds[-1]) - per_step(bounds[:-1])
    rows = per_step(ranges.firsts) + seen(position, per_step(ranges.lengths))
    if not 0 <= rows.min() <= rows.max() < len(steps):
        raise IndexError("A range lies outside the stored steps.")
    centre, scale = (np.full(steps.shape[1], each, np.float32) for each in (centre, scale))
    return Sequences(_powers(steps.view(np.uint16), rows, _FROM_HALF, centre, scale), bounds)


def _scale(spread: np.ndarray) -> np.ndarray:
    return (1 / np.maximum(spread, _LEAST_SPREAD)).astype(np.float32)


@njit(cache=True, nogil=True)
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
