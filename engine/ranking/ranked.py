"""What a ranker gives back."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.phrases import counted
from shotseek.engine.ranking.alignment import Aligner
from shotseek.engine.ranking.examples import Examples


@dataclass(frozen=True)
class Choices:
    """What auto chose for a query."""

    weights: dict[str, float]  # each stream's share of the kernel; that of "order" is the HMM's
    states: int
    dimensions: int

    def __str__(self) -> str:
        first, second = sorted(self.weights, key=lambda name: -self.weights[name])[:2]
        mostly = f"mostly {first}" if self.weights[first] > 1.5 * self.weights[second] else f"{first} and {second}"
        mostly = f"only {first}" if not self.weights[second] else mostly
        return f"{mostly}, {counted(self.states, 'phase')}; the HMM counts for {self.weights['order']:.0%}"


@dataclass(frozen=True)
class RankedShots:
    catalogue: Catalogue
    examples: Examples
    rows: np.ndarray  # best first
    scores: np.ndarray  # in the same order
    aligner: Aligner | None = None  # None where the method has no HMM
    choices: Choices | None = None  # from auto only, as is the next
    direction: np.ndarray | None = None  # along which a piece's vector raises its score
