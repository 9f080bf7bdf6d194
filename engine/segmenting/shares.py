"""How much each view counts for one group of labels."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.segmenting.features import Features
from shotseek.engine.segmenting.statistics import Statistics
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.streams.stream import Source

_RIDGE = 11.0  # the penalty on a view that has all of the share
_AT_FIRST = 0.02  # of its share, for a view that would otherwise learn the few coded takes by their looks
_TRUST = 3.0


@dataclass(frozen=True)
class Shares:
    """Sound stands against the pictures by how much of each the labels explain.

    The pictures' views keep their usual proportions: in a few takes, labels seem to explain what tells those apart.
    """

    features: Features
    first: bool  # whether only the coded takes have been seen

    def penalties(self, statistics: Statistics) -> np.ndarray:
        """For each column of the features."""
        views = self.features.views
        owners = self.features.by_column(np.arange(len(views.each)), len(views.each))
        explained, whole = (np.bincount(owners, each)[:-1] for each in statistics.variation())
        told = explained / (whole + 1e-6) + 1e-3
        heard = np.array([stream.source is Source.SOUND for stream in views.streams])
        shares = (
            views.usual * np.where(heard, told / np.average(told[~heard], weights=views.usual[~heard]), 1) ** _TRUST
        )
        shares = shares / shares.sum()
        if self.first:
            shares = shares * [_AT_FIRST if STREAMS[name].of_looks else 1 for name in views.each]
        return self.features.by_column(_RIDGE / shares, 1e-3)
