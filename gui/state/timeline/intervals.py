"""Spans along one line of the timeline. Asking about a stretch of time costs what that stretch holds."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.api.window.footage import Span


class Intervals:
    """In order of their starts. One that lies inside an earlier one seems to end with it."""

    def __init__(self, starts: Sequence[int] | np.ndarray, ends: Sequence[int] | np.ndarray) -> None:
        self.starts = np.asarray(starts, float)  # as what is looked for, or each search would convert them all
        self.ends = np.maximum.accumulate(np.asarray(ends, float))
        self._fresh = np.maximum(self.starts, np.append(0, self.ends[:-1]))  # where each begins to add time
        self._time_before = np.append(0, np.cumsum(self.ends - self._fresh))

    @classmethod
    def of(cls, spans: Sequence[Span]) -> "Intervals":
        return cls([span.start for span in spans], [span.end for span in spans])

    def between(self, first: float, last: float) -> range:
        """The places of those that overlap that time."""
        return range(self.ends.searchsorted(float(first), "right"), self.starts.searchsorted(float(last)))

    def nearest(self, tick: float, slack: float) -> int | None:
        """The one that holds a tick, or else the nearest within the slack."""
        after = int(self.ends.searchsorted(float(tick), "right"))
        near = [place for place in (after, after - 1) if place in self.between(tick - slack, tick + slack)]
        return min(near, key=lambda place: max(self.starts[place] - tick, tick - self.ends[place]), default=None)

    def shares(self, edges: np.ndarray) -> np.ndarray:
        """(edges - 1,): how much is covered of the time between each two."""
        if not len(self.starts):
            return np.zeros(len(edges) - 1)
        last = np.maximum(self._fresh.searchsorted(edges, "right") - 1, 0)
        covered = self._time_before[last] + np.clip(edges, self._fresh[last], self.ends[last]) - self._fresh[last]
        return np.diff(covered) / np.diff(edges)
