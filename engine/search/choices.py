"""What the default ranker chose for a query."""

from dataclasses import dataclass

from shotseek.engine.phrases import counted


@dataclass(frozen=True)
class Choices:
    weights: dict[str, float]  # each stream's share of the kernel; that of "order" is the HMM's
    states: int
    dimensions: int
    by_actors: bool = False  # or by whole frames

    def __str__(self) -> str:
        first, second = sorted(self.weights, key=lambda name: -self.weights[name])[:2]
        lead = f"mainly {first}" if self.weights[first] > 1.5 * self.weights[second] else f"{first} and {second}"
        lead = lead if self.weights[second] else f"{first} alone"
        lead += " of one actor" * self.by_actors
        share = self.weights["order"]
        return (
            f"{lead}, {counted(self.states, 'phase')}; the HMM counts for {share:.0%}"
            if share
            else f"{lead}, with no HMM"
        )
