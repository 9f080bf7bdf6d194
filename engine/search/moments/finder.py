"""The moments that are like the examples, on one scale with the whole shots."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, starmap
from operator import itemgetter

import numpy as np

from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.ranker import ScoredShots, smooth_the_best
from shotseek.engine.search.auto.shortlist import all_pieces, scan_pieces
from shotseek.engine.search.moments.calibration import UNWANTED, Calibration
from shotseek.engine.search.moments.merging import unbroken, without_overlaps
from shotseek.engine.search.moments.proposals import Proposals
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.moments.threshold import Boundary
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.spans import rows_holding
from shotseek.engine.timeline import Span

_PIECES_A_CANDIDATE = 4  # so the usual 1,000 candidates cover 11 hours
_SPANS_A_CANDIDATE = 8
_FITS_SAY = 0.15
_BEST = 5
_NEIGHBOURS_SAY = 0.4

Proposer = Callable[[SpanModel, np.ndarray, int, Progress], Proposals]


@dataclass(frozen=True)
class FoundMoments:
    model: SpanModel
    calibration: Calibration
    spans: np.ndarray  # the marked ranges, and then those that were found
    scores: np.ndarray  # on the span model's scale
    shot_scores: np.ndarray
    threshold: float  # on the scale of the ranking
    notice: str

    def score(self, spans: np.ndarray, progress: Progress) -> np.ndarray:
        """Its own keep their scores, which also go by their fit and their neighbours."""
        known = dict(zip(self.spans.tolist(), self.scores.tolist(), strict=True))
        scores = np.array([known.get(span, np.nan) for span in spans.tolist()])
        scores[np.isnan(scores)] = self.model.scores(spans[np.isnan(scores)], progress)
        return self.calibration.rescaled(scores)


def find_moments(
    request: Request, scope: Scope, model: SpanModel, shots: ScoredShots, proposer: Proposer
) -> FoundMoments:
    catalogue, examples, progress = request.catalogue, request.examples, request.progress
    most = request.settings.candidates
    stretches = _stretches(Pieces.of(catalogue), shots, scope.takes, _PIECES_A_CANDIDATE * most)
    marks = span_array(examples.ranges)
    marks = marks[scope.takes[rows_holding(catalogue, marks)]]
    proposed = proposer(model, _unmarked(stretches, marks), _SPANS_A_CANDIDATE * most, progress)
    progress.report("Ranking the moments", 0.9)
    spans, scores = _hits(model, proposed, marks, progress)
    boundary = Boundary.of(scores, model.left_out)
    model, scores = model.measured_from(boundary), (scores - boundary.threshold) / boundary.unit
    notice = ""
    if len(proposed.spans) == _SPANS_A_CANDIDATE * most and np.mean(scores >= 0) > 0.5:
        notice = "There may be more matches than these. More candidates would find them."

    wanted, own = np.isin(marks, span_array(examples.positives)), model.scores(marks, progress)
    own = np.where(wanted, np.maximum(own, 0), np.minimum(own, UNWANTED))
    spans, scores = np.concatenate([marks, spans]), np.append(own, scores)
    calibration = Calibration.of(request, scope, model, shots.scores)
    return FoundMoments(
        model,
        calibration,
        spans,
        scores,
        calibration.shot_scores(scope.allowed, scores),
        float(calibration.rescaled(np.float64(0))),
        notice,
    )


def _stretches(pieces: Pieces, shots: ScoredShots, takes: np.ndarray, most: int) -> np.ndarray:
    """Spans that hold at most `most` pieces: the best by the first stage, each with its neighbours."""
    found, owners = all_pieces(pieces, np.sort(best_first(shots.scores, most, takes)))
    if len(found) > most:
        own = scan_pieces(pieces, found, shots.scan)
        near, joined = own.copy(), np.flatnonzero(np.diff(owners) == 0)
        near[joined] = np.maximum(near[joined], own[joined + 1])
        near[joined + 1] = np.maximum(near[joined + 1], own[joined])
        kept = np.sort(np.argpartition(-near, most)[:most])
        found, owners = found[kept], owners[kept]
    firsts = np.flatnonzero((np.diff(found, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0))
    spans = pieces.spans(found[firsts])
    spans["end"] = pieces.spans(found[np.append(firsts, len(found))[1:] - 1])["end"]
    return spans


def _unmarked(stretches: np.ndarray, marks: np.ndarray) -> np.ndarray:
    by_video = {
        video_id: Stretches(starmap(Span, own)) for video_id, own in groupby(sorted(marks.tolist()), itemgetter(0))
    }
    return span_array(
        [
            part
            for each in starmap(Span, stretches.tolist())
            for part in by_video.get(each.video_id, Stretches()).outside(each)
        ]
    )


def _hits(
    model: SpanModel, proposed: Proposals, marks: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """In order of video and time. A hit's score also goes by how well the chain fitted it, against the best."""
    scores = model.scores(proposed.spans, progress) + _FITS_SAY * proposed.fits
    spans, kept = without_overlaps(proposed.spans, scores)
    if not len(spans):
        return spans, scores[kept]
    scores = scores[kept] - _FITS_SAY * np.median(proposed.fits[kept[np.argsort(-scores[kept])[:_BEST]]])
    goes_on = unbroken(model, spans, progress)
    goes_on &= np.diff(rows_holding(model.views.catalogue, spans)) == 0
    goes_on &= ~_marked_between(spans, marks)

    def kernel_of(best: np.ndarray) -> np.ndarray:
        vectors = model.vectors(spans[best], progress)
        return vectors @ vectors.T

    smooth_the_best(scores, kernel_of, np.full(len(kept), _NEIGHBOURS_SAY))
    firsts = np.flatnonzero(np.append(True, ~goes_on))
    hits = spans[firsts]
    hits["end"] = np.maximum.reduceat(spans["end"], firsts)
    return hits, np.maximum.reduceat(scores, firsts)


def _marked_between(spans: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return np.diff(np.searchsorted(np.sort(marks), spans)) > 0
