"""A trained concept, by its keyframes' scores."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from shotseek.engine.concepts.ranks import KeyframeRanks
from shotseek.engine.concepts.scoring import column_of, keyframe_scores
from shotseek.engine.concepts.stored import require_report
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.labels import concept_name, is_labelled
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.timed_rows import keyframe_blocks
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.search.scorers.keyframes import KeyframeScores
from shotseek.engine.search.scorers.scorer import TermScorer
from shotseek.engine.timeline import Span


class ConceptScorer(TermScorer):
    name = "concept"

    @classmethod
    def check(cls, library: StoredLibrary, catalogue: Catalogue, words: str) -> None:
        report, name = require_report(library), concept_name(words)
        if all(each.name != name for each in report.concepts) and is_labelled(library, name):
            raise ShotseekError(f'"{name}" was labelled after the last training. Train the concepts again.')
        column_of(report, name)

    def __init__(self, request: Request, words: str) -> None:
        super().__init__(request, words)
        report = require_report(request.library)
        scores = keyframe_scores(request.library, self.catalogue, report, request.progress)[:, column_of(report, words)]
        self._described, self._scores = keyframe_blocks(self.catalogue), scores.astype(np.float64)
        self._ranks = KeyframeRanks(self._scores)
        self.known_rows = labelled_rows(self.catalogue, request.coding.labels)

    def score(self, spans: np.ndarray) -> np.ndarray:
        runs = self._described.runs(spans)
        return self._ranks.of_runs(runs.firsts, runs.ends)

    @cached_property
    def shot_scores(self) -> np.ndarray:
        runs = self._described.in_shots
        return self._ranks.of_runs(runs.firsts, runs.ends)

    def propose(self, takes: np.ndarray) -> np.ndarray:
        spread = self._scores.std() or 1
        keyframes = KeyframeScores(self.catalogue, self._described, self._scores / spread)
        rows = best_first(self.shot_scores, self.request.settings.candidates, takes)
        return keyframes.standing_out(rows, None if self._boundary is None else self._boundary / spread)

    def threshold(self, scores: np.ndarray) -> float | None:
        return self._boundary

    @cached_property
    def _boundary(self) -> float | None:
        """Midway between the usual scores of the ranges with the label and of those without, or else of all shots."""
        coded = self.request.verdicts.coded
        if not coded.having:
            return None
        others = self.score(span_array(coded.lacking)) if coded.lacking else self.shot_scores
        return float(np.median(self.score(span_array(coded.having))) + np.median(others)) / 2

    def standard(self, scores: np.ndarray) -> np.ndarray:
        """By rank, since each system's scores have a shape of their own."""
        return self._ranks.as_normal(scores)


def labelled_rows(catalogue: Catalogue, labelled: Iterable[Span]) -> np.ndarray:
    """Of the shots in which labelled ranges have their first keyframes."""
    described = keyframe_blocks(catalogue)
    return described.shots_of(described.runs(span_array(list(filter(catalogue.holds, labelled)))).firsts)
