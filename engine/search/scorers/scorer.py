"""What every scorer does."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.search.request import Request
from shotseek.engine.search.spans import shot_spans
from shotseek.engine.timeline import Span

if TYPE_CHECKING:
    from shotseek.engine.search.alignment import Aligner
    from shotseek.engine.search.auto.heat import Glow
    from shotseek.engine.search.choices import Choices

# From a span to the edges, in seconds, of the times that its keyframes stand for, and their scores.
Likeness = Callable[[Span], tuple[np.ndarray, np.ndarray]]


class Scorer(ABC):
    """Spans are arrays of SPAN_TYPE. A higher score is better, and NaN rules a span out."""

    notice = ""  # something that the user should know
    known_rows = np.empty(0, int)  # of the shots that there is no use in asking about
    # What it can show of its reasons
    aligner: "Aligner | None" = None
    choices: "Choices | None" = None
    glow: "Glow | None" = None
    likeness: Likeness | None = None

    def __init__(self, request: Request) -> None:
        self.request, self.catalogue = request, request.catalogue

    @abstractmethod
    def score(self, spans: np.ndarray) -> np.ndarray:
        """Any spans, whoever proposed them."""

    @cached_property
    def shot_scores(self) -> np.ndarray:
        """(shots,)"""
        return self.score(shot_spans(self.catalogue, np.arange(len(self.catalogue.shots))))

    def of_shots(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.shot_scores[rows]

    def propose(self, takes: np.ndarray) -> np.ndarray:
        """Its best moments in the shots under a mask. A shot in which nobody proposes any is ranked whole."""
        return np.empty(0, SPAN_TYPE)

    def standard(self, scores: np.ndarray) -> np.ndarray:
        """Its scores in standard deviations, for where another scorer leads."""
        return scores / (np.nanstd(self.shot_scores) or np.nanstd(scores) or 1)

    def say(self, examples: int) -> float:
        """Its weight where another leads, against 1 for that one, given how many wanted examples were marked."""
        return 1.0

    def threshold(self, scores: np.ndarray) -> float | None:
        """Where it leads: the score from which one of these is a match, if it can tell."""
        return None

    def actors(self, span: Span) -> np.ndarray:
        """Those who earned a hit its score, one after the other. There are none where the whole frame did."""
        return np.empty(0, int)

    def openings(self, spans: np.ndarray) -> np.ndarray:
        """The tick at which to start showing each."""
        return spans["start"]


class TermScorer(Scorer):
    """One that goes by the words that a query has under its name."""

    name: ClassVar[str]

    def __init__(self, request: Request, words: str) -> None:
        super().__init__(request)

    @classmethod
    def check(cls, library: StoredLibrary, catalogue: Catalogue, words: str) -> None:
        """Raises `ShotseekError` for whatever can be refused without scoring."""
        return
