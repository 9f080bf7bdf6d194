"""A ranking of whole shots becomes one of moments and shots."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from shotseek.engine.library.catalogue import span_array
from shotseek.engine.parallel import serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.ranker import explained, smooth_the_best
from shotseek.engine.search.moments.merging import unbroken, without_overlaps
from shotseek.engine.search.moments.proposals import Proposals, propose
from shotseek.engine.search.moments.scope import stretches_of
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.moments.views import Views
from shotseek.engine.search.ranking import RankedShots
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.spans import rows_holding, seconds_of, shot_spans
from shotseek.engine.timeline import Span

_PIECES_A_CANDIDATE = 4  # so the usual 1,000 candidates cover 11 hours
_SPANS_A_CANDIDATE = 4
_LOOKED_AT_AGAIN = 500
_NEIGHBOURS_SAY = 0.35
_FILLED = 0.6  # the share of their pieces that examples must fill, for the pieces' vectors to stand for them
_UNWANTED = -1.0  # the most that a range scores once it is marked so

Proposer = Callable[[SpanModel, np.ndarray, int, Progress], Proposals]


@serial_blas
def with_moments(
    ranked: RankedShots, inside: np.ndarray, settings: Settings, progress: Progress, proposer: Proposer = propose
) -> RankedShots:
    """`ranked` is auto's, and `inside` says which shots to search inside."""
    catalogue, examples, views = ranked.catalogue, ranked.examples, Views.of(ranked.catalogue)
    progress.report("Searching inside shots", 0.8)
    judge = SpanModel.train(views, examples, settings)
    stretches = stretches_of(ranked, inside, _PIECES_A_CANDIDATE * settings.candidates)
    proposed = proposer(judge, stretches, _SPANS_A_CANDIDATE * settings.candidates, progress)

    progress.report("Ranking the moments", 0.9)
    marks = span_array(examples.ranges)
    marks = marks[inside[rows_holding(catalogue, marks)]]
    spans, scores = _hits(judge, proposed, marks, progress)
    notice = ""
    if len(proposed.spans) == _SPANS_A_CANDIDATE * settings.candidates and np.mean(scores >= judge.threshold) > 0.5:
        notice = "There may be more matches than these. More candidates would find them."
    wanted, own = np.isin(marks, span_array(examples.positives)), judge.scores(marks, progress)
    own = np.where(wanted, np.maximum(own, judge.threshold), np.minimum(own, _UNWANTED))
    spans, scores = np.concatenate([marks, spans]), np.append(own, scores)
    rows = rows_holding(catalogue, spans)

    rest = np.bincount(rows, minlength=len(inside))[ranked.rows] == 0
    whole = ranked.rows[rest]
    rescaled, whole_scores = _one_scale(judge, whole, ranked.scores[rest], inside, scores, settings, progress)
    ranked = replace(
        ranked,
        rows=np.append(rows, whole),
        spans=np.concatenate([spans, shot_spans(catalogue, whole)]),
        threshold=float(rescaled(judge.threshold)),
        notice=notice,
    )
    return explained(ranked.rescored(np.append(rescaled(scores), whole_scores)), judge.order, judge.weights)


def _hits(
    judge: SpanModel, proposed: Proposals, marks: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    vectors = judge.vectors(proposed.spans, progress)
    scores = judge.decide(vectors)
    spans, kept = without_overlaps(proposed.spans, scores + proposed.bonuses, marks)
    scores = scores[kept]
    if not len(spans):
        return spans, scores
    goes_on = unbroken(judge, spans, scores, progress)
    goes_on &= np.diff(rows_holding(judge.views.pieces.catalogue, spans)) == 0
    goes_on &= ~_marked_between(spans, marks)
    best = np.argsort(-scores, kind="stable")[:_LOOKED_AT_AGAIN]
    for shift in (-1, 1):  # the alignment can be a step or two out
        scores[best] = np.maximum(scores[best], judge.scores(spans[best], progress, shift))
    scores += proposed.bonuses[kept]
    smooth_the_best(
        scores, lambda best: vectors[kept[best]] @ vectors[kept[best]].T, np.full(len(kept), _NEIGHBOURS_SAY)
    )
    firsts = np.flatnonzero(np.append(True, ~goes_on))
    hits = spans[firsts]
    hits["end"] = np.maximum.reduceat(spans["end"], firsts)
    return hits, np.maximum.reduceat(scores, firsts)


def _marked_between(spans: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return np.diff(np.searchsorted(np.sort(marks), spans)) > 0


def _one_scale(
    judge: SpanModel,
    rows: np.ndarray,
    scores: np.ndarray,
    inside: np.ndarray,
    moments: np.ndarray,
    settings: Settings,
    progress: Progress,
) -> tuple[Callable, np.ndarray]:
    """A map for the judge's scores, and scores on the same scale for some whole shots, which come best first.

    Whole shots keep their own scores where those can be trusted, and a moment takes the score of the shot that
    has its rank among them by the judge. Otherwise the judge scores both.
    """
    pieces, scores = judge.views.pieces, scores.astype(np.float64)
    judged = np.flatnonzero(~inside[rows] & (np.diff(pieces.bounds)[rows] > 0))[: settings.candidates]
    own = judge.scores(shot_spans(pieces.catalogue, rows[judged]), progress)
    under = [pieces.spans(pieces.under(Span(*span))) for span in judge.positives.tolist()]
    filled = seconds_of(pieces.catalogue, judge.positives) / [
        seconds_of(pieces.catalogue, each).sum() for each in under
    ]
    if filled.mean() >= _FILLED:
        own, last = np.sort(own), inside[rows]
        # Short of the whole way, so that moments keep their order where shots tie.
        knots, shifts = (own, 0.95 * (scores[judged][::-1] - own)) if len(own) else (np.zeros(1), np.zeros(1))
    else:
        knots = shifts = np.zeros(1)
        scores[judged], last = own, np.bincount(judged, minlength=len(rows)) == 0

    def rescaled(values: np.ndarray) -> np.ndarray:
        return values + np.interp(values, knots, shifts)

    lowest = min(rescaled(moments).min(initial=_UNWANTED), scores[judged].min(initial=_UNWANTED))
    scores[last] -= max(0, scores[last].max(initial=lowest) - lowest)
    return rescaled, scores
