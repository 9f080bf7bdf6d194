"""A stream's stored steps as a ranker sees them: gathered by range, and standardised over the library."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from shotseek.engine.hmm.sequences import Sequences, batch_slices
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import StepRows, gather
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.streams.stream import Stream

_MOMENT_STEPS = 250_000  # a larger library is standardised on evenly spaced shots with about this many
_LEAST_SPREAD = 1e-3  # a value that varies less than this over the library is rounding noise


class Observations:
    """steps: (rows, dimensions) float16. shots: where the library's shots lie among those rows."""

    def __init__(self, stream: Stream, steps: np.ndarray, shots: Runs) -> None:
        self._stream = stream
        self._steps = steps
        self.shots = shots

    @classmethod
    def of(cls, catalogue: Catalogue, stream: str) -> "Observations":
        def load() -> Observations:
            rows = StepRows.of(catalogue, STREAMS[stream])
            return cls(rows.stream, rows.values, rows.required(catalogue.shots))

        return catalogue.derived(("observations", stream), load)

    def sequences(self, ranges: Runs) -> Sequences:
        """What the HMMs see."""
        return gather(self._steps, ranges, self._stream.observed_steps, *self._standardisation)

    def summaries(self, ranges: Runs) -> np.ndarray:
        """(ranges, dimensions): what the baselines see."""
        centre, scale = self._summary_standardisation
        return (self._raw_summaries(ranges) - centre) * scale

    def each_batch(
        self, work: Callable[[Runs], np.ndarray], ranges: Runs, progress: Progress, stage: str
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
        def total(ranges: Runs) -> np.ndarray:
            return gather(self._steps, ranges, self._stream.observed_steps).powers.sum(axis=0, dtype=np.float64)[None]

        totals = self.each_batch(total, self._sample, Progress(), "").sum(axis=0)
        mean, square = np.split(totals[:-1] / totals[-1], 2)
        return mean.astype(np.float32), _scale(np.sqrt(np.maximum(square - mean**2, 0)))

    @cached_property
    def _summary_standardisation(self) -> tuple[np.ndarray, np.ndarray]:
        summaries = self.each_batch(self._raw_summaries, self._sample, Progress(), "")
        return summaries.mean(axis=0), _scale(summaries.std(axis=0))

    @property
    def _sample(self) -> Runs:
        return self.shots[:: max(1, int(self.shots.lengths.sum()) // _MOMENT_STEPS)]

    def _raw_summaries(self, ranges: Runs) -> np.ndarray:
        steps = gather(self._steps, ranges)
        return self._stream.summarise(steps.values, steps.bounds).astype(np.float64)


def _scale(spread: np.ndarray) -> np.ndarray:
    return (1 / np.maximum(spread, _LEAST_SPREAD)).astype(np.float32)
