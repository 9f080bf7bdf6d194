"""The sound stream's summaries of pieces, and a video's waveform."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from shotseek.engine.library.byte_rows import mean_products
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.library.timed_rows import TimedRows, timed_part
from shotseek.engine.streams import sound

_SAMPLE = 2048
_LEAST_SPREAD = 0.4  # of a value. Where all the footage sounds alike, what differs is not magnified.
_ORDINARY = 0.15  # a square length. What is this near the library's mean is not magnified either.
_ROWS_AT_ONCE = 1 << 15


class SoundSummaries(TimedRows):
    """As they are seen, each value is standardised over what can be heard, and a row is as long as it is audible."""

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue, sound.STREAM, *timed_part(catalogue, sound.STREAM, sound.SUMMARIES))
        values, heard = sound.summarised(
            self.stored(np.arange(0, len(self.times), -(-len(self.times) // _SAMPLE) or 1))
        )
        weights = (heard + 1e-3) / (heard + 1e-3).sum()
        self._mean = weights @ values
        self._scales = (values.shape[1] * (weights @ np.square(values - self._mean) + _LEAST_SPREAD**2)) ** -0.5

    @classmethod
    def in_use(cls, catalogue: Catalogue) -> "SoundSummaries":
        return catalogue.derived("sound summaries", lambda: cls(catalogue))

    @property
    def centre(self) -> np.ndarray:
        return np.zeros_like(self._mean)

    def seen(self, numbers: np.ndarray) -> np.ndarray:
        return self.as_seen(self.stored(numbers))

    def as_seen(self, stored: np.ndarray) -> np.ndarray:
        values, gains = self._standardised(stored)
        return values * gains[:, None]

    def projector(self, runs: Runs) -> Callable[[np.ndarray], np.ndarray]:
        new = (numbers := runs.numbers())[np.isnan(self._gains[numbers])]
        for part in np.array_split(new, 1 + len(new) // _ROWS_AT_ONCE):
            self._gains[part] = self._standardised(self.stored(part))[1]

        def project(direction: np.ndarray) -> np.ndarray:
            along = direction * self._scales
            on_bytes = np.append(along / sound.UNIT, 0)
            return mean_products(self.values, self.places, runs, on_bytes, self._mean @ along, self._gains)

        return project

    @cached_property
    def _gains(self) -> np.ndarray:
        """Each is worked out when it is first needed."""
        return np.full(len(self.times), np.nan, np.float32)

    def _standardised(self, stored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, heard = sound.summarised(stored)
        values = (values - self._mean) * self._scales
        return values, heard / np.sqrt(np.einsum("ij,ij->i", values, values) + np.float32(_ORDINARY))


def waveform(catalogue: Catalogue, video_id: int) -> np.ndarray:
    """The largest sample in each long step, from 0 to 1. It is empty for a video with no sound."""
    if video_id not in catalogue.videos:
        return np.empty(0, np.float32)
    rows = StepRows.of(catalogue, sound.STREAM)
    own = rows.in_videos(np.array([video_id]))
    return rows.values[own.firsts[0] : own.ends[0], sound.PEAK].astype(np.float32)
