"""Likeness to the marked examples, by the default ranker."""

from functools import cached_property

import numpy as np

from shotseek.engine.parallel import serial_blas
from shotseek.engine.search.auto.explaining import aligner_of, choices_of
from shotseek.engine.search.auto.heat import Glow
from shotseek.engine.search.auto.ranker import score_shots
from shotseek.engine.search.moments.finder import FoundMoments, Proposer, find_moments
from shotseek.engine.search.moments.proposals import propose
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.scorers.scorer import Scorer


class ExampleScorer(Scorer):
    """A shot model scores whole shots. A span model scores anything else, and is trained only if there is any."""

    def __init__(self, request: Request, scope: Scope, proposer: Proposer = propose) -> None:
        super().__init__(request)
        self._scope, self._proposer = scope, proposer
        self._shots = score_shots(request, scope.allowed)
        wants_a_range = request.examples.wants_a_range and request.settings.moments is not False
        self._by_spans = bool(wants_a_range or scope.takes.any())
        model = self._moments.model if self._by_spans else self._shots.model
        self.aligner = aligner_of(self.catalogue, request.examples, model.order, model.weights)
        self.choices = choices_of(model.order, model.weights)
        self.glow = Glow.of(self.catalogue, self._shots.model.direction, self.choices)
        self.notice = self._moments.notice if self._by_spans else ""

    def score(self, spans: np.ndarray) -> np.ndarray:
        return self._moments.score(spans, self.request.progress)

    @cached_property
    def shot_scores(self) -> np.ndarray:
        return self._moments.shot_scores if self._by_spans else self._shots.scores

    def propose(self, takes: np.ndarray) -> np.ndarray:
        """They are the scope's, which its scale already depends on."""
        return self._moments.spans

    def threshold(self, scores: np.ndarray) -> float:
        """Among whole shots, the SVM's own boundary."""
        return self._moments.threshold if self._by_spans else 0.0

    @cached_property
    @serial_blas
    def _moments(self) -> FoundMoments:
        self.request.progress.report("Searching inside shots", 0.8)
        model = SpanModel.train(self.catalogue, self.request.examples, self.request.settings)
        return find_moments(self.request, self._scope, model, self._shots, self._proposer)
