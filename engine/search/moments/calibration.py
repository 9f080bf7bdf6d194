"""Making the span model's scores comparable with the shot model's."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.spans import seconds_of, shot_spans
from shotseek.engine.timeline import Span

UNWANTED = -1.0  # the most that a range scores once it is marked so
_FILLED = 0.6  # the share of their pieces that examples must fill, for the pieces' vectors to stand for them


@dataclass(frozen=True)
class Calibration:
    """Both models score the best short shots. Where the shot model can be trusted, a span takes the score of the shot
    that has its rank among those. Otherwise the span model's scores stand for both.
    """

    knots: np.ndarray  # scores of the span model
    shifts: np.ndarray  # to add at each
    shots: np.ndarray  # every shot's score
    compared: np.ndarray  # rows
    unscored: np.ndarray  # a mask of the shots whose scores are not on this scale

    @classmethod
    def of(cls, request: Request, scope: Scope, model: SpanModel, shot_scores: np.ndarray) -> "Calibration":
        catalogue, pieces, scores = request.catalogue, Pieces.of(request.catalogue), shot_scores.astype(np.float64)
        rows = best_first(scores, request.settings.candidates, scope.allowed & ~scope.takes & pieces.in_shots)
        own = model.best_scores(shot_spans(catalogue, rows), request.progress)[0]
        under = [pieces.spans(pieces.under(Span(*span))) for span in model.positives.tolist()]
        filled = seconds_of(catalogue, model.positives) / [seconds_of(catalogue, each).sum() for each in under]
        if filled.mean() < _FILLED or not len(rows):
            scores[rows] = own
            return cls(np.zeros(1), np.zeros(1), scores, rows, np.bincount(rows, minlength=len(scores)) == 0)
        # Short of the whole way, so that moments keep their order where shots tie.
        return cls(np.sort(own), 0.95 * (scores[rows][::-1] - np.sort(own)), scores, rows, scope.takes)

    def rescaled(self, scores: np.ndarray | np.float64) -> np.ndarray:
        return scores + np.interp(scores, self.knots, self.shifts)

    def shot_scores(self, listed: np.ndarray, moments: np.ndarray) -> np.ndarray:
        """The `listed` shots that are not on the scale go below all that is, these moments' scores included."""
        lowest = min(self.rescaled(moments).min(initial=UNWANTED), self.shots[self.compared].min(initial=UNWANTED))
        return self.shots - self.unscored * max(0, self.shots[self.unscored & listed].max(initial=lowest) - lowest)
