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
        lead = f"mainly {first}" if self.weights[first] > 1.5 * self.weights[second] else f"{first} and {second}"
        lead = lead if self.weights[second] else f"{first} alone"
        share = self.weights["order"]
        return (
            f"{lead}, {counted(self.states, 'phase')}; the HMM counts for {share:.0%}"
            if share
            else f"{lead}, with no HMM"
        )


@dataclass(frozen=True)
class RankedShots:
    catalogue: Catalogue
    examples: Examples
    rows: np.ndarray  # best first
    scores: np.ndarray  # in the same order
    aligner: Aligner | None = None  # None where the method has no HMM
    choices: Choices | None = None  # from auto only, as is the next
    direction: np.ndarray | None = None  # along which a piece's vector raises its score
    notice: str = ""  # something that the user should know about this ranking
