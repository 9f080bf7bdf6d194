"""What a ranker gives back."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import Shot
from shotseek.engine.phrases import counted
from shotseek.engine.search.alignment import Aligner
from shotseek.engine.search.auto.shortlist import Scan
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.spans import seconds_of
from shotseek.engine.timeline import Span

# From a span to the edges, in seconds, of the times that its embedded keyframes stand for, and their scores.
Likeness = Callable[[Span], tuple[np.ndarray, np.ndarray]]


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
    choices: Choices | None = None  # from auto only, as are the next two
    direction: np.ndarray | None = None  # along which a piece's vector raises its score
    scan: Scan | None = None
    likeness: Likeness | None = None  # where there is a description
    notice: str = ""  # something that the user should know about this ranking
    spans: np.ndarray | None = None  # where some hits are moments: every hit's range. A row may then come again.
    threshold: float = 0.0  # the score from which a hit counts as a match

    @property
    def counts_moments(self) -> bool:
        """Whether `tallies` are worth showing unasked. Words alone have a best hit even where nothing fits them."""
        return self.spans is not None and bool(self.examples.positives)

    def span(self, place: int) -> Span:
        return self.catalogue.span(self.rows[place]) if self.spans is None else Span(*self.spans[place].item())

    def shot(self, place: int) -> Shot:
        return self.catalogue.shot(self.rows[place], self.span(place))

    def tallies(self, threshold: float | None = None) -> dict[int, tuple[int, float]]:
        """By video id: how many hits score at least `threshold`, and their seconds in all. Best video first."""
        count = np.count_nonzero(self.scores >= (self.threshold if threshold is None else threshold))
        spans = self.catalogue.shots[self.rows[:count]] if self.spans is None else self.spans[:count]
        video_ids, firsts, owners = np.unique(spans["video_id"], return_index=True, return_inverse=True)
        counts, seconds = np.bincount(owners), np.bincount(owners, seconds_of(self.catalogue, spans))
        return {int(video_ids[each]): (int(counts[each]), float(seconds[each])) for each in np.argsort(firsts)}

    def rescored(self, scores: np.ndarray) -> "RankedShots":
        """The same hits, in the order of new scores."""
        return replace(self, scores=scores).taking(np.argsort(-scores, kind="stable"))

    def taking(self, which: np.ndarray) -> "RankedShots":
        """The hits at these places, or under this mask."""
        spans = None if self.spans is None else self.spans[which]
        return replace(self, rows=self.rows[which], scores=self.scores[which], spans=spans)
