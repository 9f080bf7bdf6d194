"""How much each view counts for one group of labels."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.segmenting.features import Features
from shotseek.engine.segmenting.statistics import Statistics
from shotseek.engine.streams.registry import STREAMS

_RIDGE = 11.0  # the penalty on a view that has all of the share
_AT_FIRST = 0.02  # of its share, for a view that would otherwise learn the few coded takes by their looks
_TRUST = 2.0


@dataclass(frozen=True)
class Shares:
    """A view's usual share grows with how much of it the labels explain, so sounds are not told by their pictures."""

    features: Features
    first: bool  # whether only the coded takes have been seen

    def penalties(self, statistics: Statistics) -> np.ndarray:
        """For each column of the features."""
        views = self.features.views
        owners = self.features.by_column(np.arange(len(views.each)), len(views.each))
        explained, whole = (np.bincount(owners, each)[:-1] for each in statistics.variation())
        shares = views.usual * (explained / (whole + 1e-6) + 1e-3) ** _TRUST
        shares = shares / shares.sum()
        if self.first:
            shares = shares * [_AT_FIRST if STREAMS[name].of_looks else 1 for name in views.each]
        return self.features.by_column(_RIDGE / shares, 1e-3)
