"""The moments that are like the examples, on one scale with the whole shots."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, starmap
from operator import itemgetter

import numpy as np

from shotseek.engine.library.actor_rows import Lanes
from shotseek.engine.library.actors import NOBODY
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.ranker import ScoredShots
from shotseek.engine.search.auto.second_look import smooth_the_best
from shotseek.engine.search.auto.shortlist import members, scan_pieces
from shotseek.engine.search.moments.calibration import UNWANTED, Calibration
from shotseek.engine.search.moments.merging import unbroken, without_overlaps
from shotseek.engine.search.moments.proposals import Proposals
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.moments.threshold import Boundary
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.spans import rows_holding
from shotseek.engine.takes.steps import beginning_in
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
    lanes: np.ndarray
    shot_scores: np.ndarray
    threshold: float  # on the scale of the ranking
    notice: str

    def score(self, spans: np.ndarray, progress: Progress) -> np.ndarray:
        """Its own keep their scores, which also go by their fit and their neighbours."""
        known = dict(zip(self.spans.tolist(), self.scores.tolist(), strict=True))
        scores = np.array([known.get(span, np.nan) for span in spans.tolist()])
        scores[np.isnan(scores)] = self.model.best_scores(spans[np.isnan(scores)], progress)[0]
        return self.calibration.rescaled(scores)


def find_moments(
    request: Request, scope: Scope, model: SpanModel, shots: ScoredShots, proposer: Proposer
) -> FoundMoments:
    catalogue, examples, progress = request.catalogue, request.examples, request.progress
    most = request.settings.candidates
    stretches = _stretches(Pieces.of(catalogue), shots, scope.takes, _PIECES_A_CANDIDATE * most)
    marks = span_array(list(dict.fromkeys(span.unboxed for span in examples.ranges)))
    marks = marks[scope.takes[rows_holding(catalogue, marks)]]
    stretches = _unmarked(stretches, marks)
    proposed = {
        lane: _in_zone(request, own, proposer(own, stretches, _SPANS_A_CANDIDATE * most, progress))
        for lane, own in model.in_each_lane(stretches).items()
    }
    progress.report("Ranking the moments", 0.9)
    spans, scores, lanes = _hits(model, proposed, marks, progress)
    boundary = Boundary.of(scores, model.left_out)
    model, scores = model.measured_from(boundary), (scores - boundary.threshold) / boundary.unit
    notice = ""
    if any(len(each.spans) == _SPANS_A_CANDIDATE * most for each in proposed.values()) and np.mean(scores >= 0) > 0.5:
        notice = "There may be more matches than these. More candidates would find them."

    wanted, (own, own_lanes) = np.isin(marks, span_array(examples.positives)), model.best_scores(marks, progress)
    own = np.where(wanted, np.maximum(own, 0), np.minimum(own, UNWANTED))
    spans, scores = np.concatenate([marks, spans]), np.append(own, scores)
    calibration = Calibration.of(request, scope, model, shots.scores)
    return FoundMoments(
        model,
        calibration,
        spans,
        scores,
        np.append(own_lanes, lanes),
        calibration.shot_scores(scope.allowed, scores),
        float(calibration.rescaled(np.float64(0))),
        notice,
    )


def _stretches(pieces: Pieces, shots: ScoredShots, takes: np.ndarray, most: int) -> np.ndarray:
    """Spans that hold at most `most` pieces: the best by the first stage, each with its neighbours."""
    found, owners = members(pieces.bounds, np.sort(best_first(shots.scores, most, takes)))
    if len(found) > most:
        own = scan_pieces(shots.model.space.framings, found, shots.scan)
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


def _in_zone(request: Request, model: SpanModel, proposed: Proposals) -> Proposals:
    """Those whose own actor is ever in the zone. The filter itself asks only that somebody is there."""
    if not request.settings.zone or model.lanes is None:
        return proposed
    lanes, own = Lanes.of(request.catalogue), beginning_in(request.catalogue, proposed.spans)
    actors = lanes.at(own["video_id"], (own["first"] + own["end"]) // 2, model.views.lane)
    kept = (actors != NOBODY) & lanes.actors.in_zone(request.settings.zone)[0][actors]
    return Proposals(proposed.spans[kept], proposed.fits[kept])


def _hits(
    model: SpanModel, proposed: dict[int, Proposals], marks: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In order of video and time, with their lanes. A score also goes by the chain's fit, against the best."""
    spans, fits = map(np.concatenate, zip(*proposed.values(), strict=True))
    lanes = np.repeat(list(proposed), [len(each.fits) for each in proposed.values()])
    scores = np.concatenate([model.following(lane).scores(each.spans, progress) for lane, each in proposed.items()])
    scores += _FITS_SAY * fits
    spans, kept = without_overlaps(spans, scores)
    if not len(spans):
        return spans, scores[kept], lanes[kept]
    scores, lanes = scores[kept] - _FITS_SAY * np.median(fits[kept[np.argsort(-scores[kept])[:_BEST]]]), lanes[kept]
    goes_on = np.zeros(len(spans) - 1, bool)
    for lane in np.unique(lanes):
        own = np.flatnonzero(lanes == lane)
        goes_on[own[:-1]] = unbroken(model.following(lane), spans[own], progress) & (np.diff(own) == 1)
    goes_on &= np.diff(rows_holding(model.views.catalogue, spans)) == 0
    goes_on &= ~_marked_between(spans, marks)

    def kernel_of(best: np.ndarray) -> np.ndarray:
        vectors = model.vectors(spans[best], progress, lanes=lanes[best])
        return vectors @ vectors.T

    smooth_the_best(scores, kernel_of, np.full(len(kept), _NEIGHBOURS_SAY))
    firsts = np.flatnonzero(np.append(True, ~goes_on))
    hits = spans[firsts]
    hits["end"] = np.maximum.reduceat(spans["end"], firsts)
    return hits, np.maximum.reduceat(scores, firsts), lanes[firsts]


def _marked_between(spans: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return np.diff(np.searchsorted(np.sort(marks), spans)) > 0
