"""What the segmenter sees at a step: the views there, and their means before and after."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shotseek.engine.takes.context import in_context, reach_of
from shotseek.engine.takes.steps import lengths_of, widened
from shotseek.engine.takes.views import Views

WINDOWS = (0, 1), (-2, 0), (1, 3), (-6, -2), (3, 7), (-16, -6), (7, 17)
STEPS_A_BATCH = 2048  # enough to be quick, and few enough that memory does not depend on the footage


@dataclass(frozen=True)
class Features:
    """A row has every view for each window in turn, and then a 1."""

    views: Views

    @property
    def size(self) -> int:
        return len(WINDOWS) * int(self.views.sizes.sum()) + 1

    def by_column(self, by_view: np.ndarray, last: float) -> np.ndarray:
        return np.append(np.tile(by_view.repeat(self.views.sizes), len(WINDOWS)), last)

    def rows(self, passages: np.ndarray) -> np.ndarray:
        """(steps, size): the passages end to end."""
        read = widened(self.views.catalogue, passages, reach_of(WINDOWS))
        return in_context(self.views.read(read), read, passages, WINDOWS)


def parted(rows: np.ndarray, passages: np.ndarray) -> Iterator[tuple[tuple[int, int, int], np.ndarray]]:
    """Each passage, with its own of some rows that are end to end."""
    return zip(passages.tolist(), np.split(rows, lengths_of(passages).cumsum()[:-1]), strict=True)
