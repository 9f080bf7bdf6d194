"""Where in a take something looks like the examples. A still has no length, so the take's pieces are the moments."""

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.rows import Runs
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.ranker import ScoredShots, score_framings
from shotseek.engine.search.auto.shortlist import members, scan_pieces
from shotseek.engine.search.auto.shot_model import ShotModel
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request

_STANDING_OUT = 0.3  # in score, from a take's median to its best piece, or else the take is one hit


def alike_stretches(request: Request, shots: ScoredShots, takes: np.ndarray) -> np.ndarray:
    """In each take, the runs of pieces that are nearer to its best than to its median."""
    framings, most = shots.model.space.framings, request.settings.candidates
    found, owners = members(framings.pieces.bounds, np.sort(best_first(shots.scores, most, takes)))
    kept = np.sort(best_first(scan_pieces(framings, found, shots.scan), 4 * most))
    found, owners, parts = found[kept], owners[kept], [np.empty(0, SPAN_TYPE)]
    scores = score_framings(shots.model, found, request.progress)[0] if len(found) else np.empty(0)
    for own in np.split(np.arange(len(found)), np.flatnonzero(np.diff(owners)) + 1):
        if len(own) and (best := scores[own].max()) - (usual := np.quantile(scores[own], 0.25)) >= _STANDING_OUT:
            high = found[own[scores[own] > (best + usual) / 2]]
            spans = framings.pieces.spans(high[np.diff(high, prepend=-2) > 1])
            spans["end"] = framings.pieces.spans(high[np.diff(high, append=high[-1] + 2) > 1])["end"]
            parts.append(spans)
    return np.concatenate(parts)


def scores_by_pieces(model: ShotModel, spans: np.ndarray, progress: Progress) -> np.ndarray:
    """Each by the best piece that it overlaps."""
    if not len(spans):
        return np.empty(0)
    pieces = model.space.pieces
    starts, ends = JoinedTimeline.of(pieces.catalogue).edges(spans)
    firsts, lasts = np.minimum([pieces.at(starts), pieces.at(ends - 1)], len(pieces.rows) - 1)
    runs = Runs.between(firsts, lasts + 1)
    return np.maximum.reduceat(score_framings(model, runs.numbers(), progress)[0], runs.lengths.cumsum() - runs.lengths)
