"""A ranking of whole shots becomes one of moments and shots."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue, span_array
from shotseek.engine.parallel import serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.auto.ranker import explained
from shotseek.engine.ranking.moments.judge import Judge
from shotseek.engine.ranking.moments.merging import joined, without_overlaps
from shotseek.engine.ranking.moments.proposals import propose
from shotseek.engine.ranking.moments.scope import Scope
from shotseek.engine.ranking.moments.views import Views
from shotseek.engine.ranking.ranked import RankedShots
from shotseek.engine.ranking.settings import Settings

_PIECES_A_CANDIDATE = 4  # so the usual 1,000 candidates cover 11 hours
_SPANS_A_CANDIDATE = 3

Proposer = Callable[[Judge, np.ndarray, int, Progress], np.ndarray]


@serial_blas
def with_moments(
    ranked: RankedShots, scope: Scope, settings: Settings, progress: Progress, proposer: Proposer = propose
) -> RankedShots:
    """`ranked` is auto's."""
    assert ranked.direction is not None
    catalogue, examples, views = ranked.catalogue, ranked.examples, Views.of(ranked.catalogue)
    progress.report("Searching inside long takes", 0.8)
    judge = Judge.train(views, examples, settings)
    for_codes = views.pieces.vocabulary.code_direction(ranked.direction)
    stretches = scope.stretches(views.pieces, ranked.rows, for_codes, _PIECES_A_CANDIDATE * settings.candidates)
    proposed = proposer(judge, stretches, _SPANS_A_CANDIDATE * settings.candidates, progress)

    progress.report("Ranking the moments", 0.9)
    marks = span_array(examples.ranges)
    marks = marks[scope.inside[_rows_of(catalogue, marks)]]
    spans, scores = without_overlaps(proposed, judge.scores(proposed, progress), marks)
    spans, scores, rows = joined(judge, spans, scores, _rows_of(catalogue, spans), progress)
    spans, rows = np.concatenate([marks, spans]), np.append(_rows_of(catalogue, marks), rows)
    scores = np.append(judge.scores(marks, progress), scores)

    rest = ~np.isin(ranked.rows, rows)
    whole, whole_scores = ranked.rows[rest], ranked.scores[rest].astype(np.float64)
    spans = np.concatenate([spans, catalogue.shots[list(SPAN_TYPE.names or ())][whole]], dtype=SPAN_TYPE)
    ranked = replace(ranked, rows=np.append(rows, whole), spans=spans, threshold=-0.4).rescored(
        np.append(scores, whole_scores)
    )
    return explained(ranked, judge.order, judge.weights)


def _rows_of(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    """The shots that hold the spans' middles."""
    rows = np.empty(len(spans), np.int32)
    for video_id in np.unique(spans["video_id"]).tolist():
        own, shots = spans["video_id"] == video_id, catalogue.rows_of(video_id)
        middles = (spans["start"][own] + spans["end"][own]) // 2
        rows[own] = shots.start + np.searchsorted(catalogue.shots["end"][shots.start : shots.stop], middles, "right")
    return rows
