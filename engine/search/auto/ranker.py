"""Two stages: scan the library's codes, then rank the best candidates with the whole model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shotseek.engine.parallel import in_threads, serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.shortlist import Scan, best_pieces, scan_shots
from shotseek.engine.search.auto.shot_model import ShotModel
from shotseek.engine.search.auto.space import Space
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.streams.local.local_motion import ORDER

_PIECES_A_TASK = 256
_SMOOTHED = 192  # of the best candidates
_NEIGHBOURS = 3
_NEIGHBOURS_SAY = 0.5
_ORDER_THAT_SILENCES = 0.5  # the more order counts, the more often look-alikes differ in what matters


@dataclass(frozen=True)
class ScoredShots:
    model: ShotModel
    scan: Scan
    scores: np.ndarray  # (shots,); only those of the allowed ones mean anything


@serial_blas
def score_shots(request: Request, allowed: np.ndarray) -> ScoredShots:
    examples, settings, progress = request.examples, request.settings, request.progress
    space = Space.of(request.catalogue)
    pieces = space.pieces
    model = ShotModel.train(space, examples, settings, progress)

    progress.report("Scanning the library", 0.5)
    scan = model.scan()
    scores = scan_shots(pieces, scan)

    progress.report("Ranking the candidates", 0.7)
    rows = best_first(scores, settings.candidates, None if allowed.all() else allowed)
    found, owners = best_pieces(pieces, rows, scan)
    if len(found):
        piece_scores = _score(model, found, np.isin(rows[owners], examples.marked_rows), progress)
        best = np.full(len(rows), piece_scores.min())
        np.maximum.at(best, owners, piece_scores)
        # The rest keep the scan's order and spacing, below the last candidate.
        least = np.nextafter(np.float32(best.min()), np.float32(-np.inf))
        scores += least - scores[rows[-1]]
        np.minimum(scores, least, out=scores)
        scores[rows] = best
    return ScoredShots(model, scan, scores)


def _score(model: ShotModel, pieces: np.ndarray, marked: np.ndarray, progress: Progress) -> np.ndarray:
    def score(part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        progress.check()
        order_vectors = model.order_vectors(part)
        return model.decide(part, order_vectors), order_vectors

    parts = np.array_split(pieces, -(-len(pieces) // _PIECES_A_TASK))
    scores, order_vectors = map(np.concatenate, zip(*in_threads(score, parts), strict=True))
    say = _NEIGHBOURS_SAY * (1 - model.weights[ORDER.name] / _ORDER_THAT_SILENCES)
    if say > 0:
        smooth_the_best(scores, lambda best: model.kernel(pieces[best], order_vectors[best]), say * ~marked)
    return scores


def smooth_the_best(scores: np.ndarray, kernel_of: Callable[[np.ndarray], np.ndarray], say: np.ndarray) -> None:
    """In place, where there are enough of them."""
    best = np.argsort(-scores, kind="stable")[:_SMOOTHED]
    if len(best) > 10 * _NEIGHBOURS:
        scores[best] = _smoothed(scores[best], kernel_of(best), say[best])


def _smoothed(scores: np.ndarray, kernel: np.ndarray, say: np.ndarray) -> np.ndarray:
    """Each score moves toward those of its nearest neighbours by its own `say`, and stays within the scores' range."""
    np.fill_diagonal(kernel, -np.inf)
    nearest = kernel >= np.partition(kernel, -_NEIGHBOURS, axis=1)[:, [-_NEIGHBOURS]]
    links = np.where(nearest, np.maximum(kernel, 1e-6), 0)
    links += links.T
    links /= links.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(len(scores)) - say[:, None] * links, (1 - say) * scores)
