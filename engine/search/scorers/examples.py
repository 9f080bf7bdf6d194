"""Likeness to the marked examples, by the default ranker."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from shotseek.engine.library.actor_rows import Lanes
from shotseek.engine.library.actors import NOBODY, Actors
from shotseek.engine.parallel import serial_blas
from shotseek.engine.search.auto.explaining import aligner_of
from shotseek.engine.search.auto.heat import Glow
from shotseek.engine.search.auto.ranker import score_shots
from shotseek.engine.search.auto.stretches import alike_stretches, scores_by_pieces
from shotseek.engine.search.boxed import empty_boxes
from shotseek.engine.search.choices import Choices
from shotseek.engine.search.moments.finder import FoundMoments, Proposer, find_moments
from shotseek.engine.search.moments.proposals import propose
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.scorers.scorer import Scorer
from shotseek.engine.search.stills import by_looks_alone, moving
from shotseek.engine.timeline import Span


class ExampleScorer(Scorer):
    """A shot model scores whole shots. A span model scores anything else, and is trained only if there is any."""

    def __init__(self, request: Request, scope: Scope, *, may_narrow: bool, proposer: Proposer = propose) -> None:
        """It `may_narrow` its `scope` only where no other scorer can bring a shot up."""
        super().__init__(request)
        self._shots, self._proposer = score_shots(request, scope.allowed, may_narrow=may_narrow), proposer
        narrowed, few = self._shots.narrowed, ""
        if narrowed is not None:
            scope = Scope(narrowed, scope.takes & narrowed)
            few = f"Only the likeliest {np.count_nonzero(narrowed):,} shots are listed and counted."
        self.scope = scope
        self._moving = moving(self.catalogue, request.examples)
        wants_a_range = self._moving.wants_a_range and request.settings.moments is not False
        self._by_looks = by_looks_alone(self.catalogue, request.examples)
        self._by_spans = not self._by_looks and bool(wants_a_range or scope.takes.any())
        model = self._moments.model if self._by_spans else self._shots.model
        self.aligner = aligner_of(self.catalogue, request.examples, model.order, model.weights, self.actors)
        close = self._moments.model.lanes is not None if self._by_spans else self._shots.model.space.close
        self.choices = Choices(model.weights, model.order.positive.states, model.order.dimensions, close)
        self.glow = Glow.of(self.catalogue, self._shots.model.direction, self.choices, self.actors)
        self.notice = " ".join(
            filter(None, [self._moments.notice if self._by_spans else "", empty_boxes(request), few])
        )

    def score(self, spans: np.ndarray) -> np.ndarray:
        if self._by_looks:
            return scores_by_pieces(self._shots.model, spans, self.request.progress)
        return self._moments.score(spans, self.request.progress)

    @cached_property
    def shot_scores(self) -> np.ndarray:
        return self._moments.shot_scores if self._by_spans else self._shots.scores

    def of_shots(self, rows: np.ndarray | slice) -> np.ndarray:
        return super().of_shots(rows) if self._by_spans else self._shots.of(rows)

    def propose(self, takes: np.ndarray) -> np.ndarray:
        """They are the scope's, which its scale already depends on."""
        if self._by_looks:
            return alike_stretches(self.request, self._shots, takes)
        return self._moments.spans

    def actors(self, span: Span) -> np.ndarray:
        catalogue, shots = self.catalogue, self._shots
        if (span := span.unboxed) in self._examples_actors:
            return self._examples_actors[span]
        if self._by_spans and (lane := self._lanes.get((span.video_id, span.start, span.end))) is not None:
            return Lanes.of(catalogue).during(span, lane)
        if span != catalogue.whole(span) or (framing := shots.best.get(catalogue.rows_under(span)[0])) is None:
            return np.empty(0, int)
        found = shots.model.space.framings.actors_of(np.array([framing]))
        return found[found != NOBODY]

    @cached_property
    def _lanes(self) -> dict[tuple[int, int, int], int]:
        return dict(zip(self._moments.spans.tolist(), self._moments.lanes.tolist(), strict=True))

    @cached_property
    def _examples_actors(self) -> dict[Span, np.ndarray]:
        """Those that it learned from, which a person must be able to check."""
        wanted, found = self._moving.positives, {}
        lanes, subjects = self._moments.model.lanes if self._by_spans else None, self._shots.model.subjects.wanted
        for place, span in enumerate(wanted):
            if lanes is not None:
                own = Lanes.of(self.catalogue).during(span, lanes[place])
            elif span.box:
                own = np.array([Actors.of(self.catalogue).in_box(span)])
            else:
                own = np.array([each.actor for each in subjects if each.span == span and not self._by_spans], int)
            found[span.unboxed] = own[own != NOBODY]
        return found

    def threshold(self, scores: np.ndarray) -> float:
        return self._moments.threshold if self._by_spans else self._shots.threshold

    @cached_property
    @serial_blas
    def _moments(self) -> FoundMoments:
        self.request.progress.report("Searching inside shots", 0.8)
        request = replace(self.request, examples=self._moving)
        model = SpanModel.train(self.catalogue, request.examples, request.settings)
        return find_moments(request, self.scope, model, self._shots, self._proposer)
