"""Two stages: scan the library's codes, then rank the best candidates with the whole model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotseek.engine.parallel import in_threads, serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.line import HITS, threshold_for
from shotseek.engine.search.auto.narrowing import likely_shots
from shotseek.engine.search.auto.second_look import BEST, against_rivals, are_enough, out_of_crowds, smoothed
from shotseek.engine.search.auto.shortlist import Scan, best_framings, scan_shots
from shotseek.engine.search.auto.shot_model import ShotModel
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.streams.local.local_motion import ORDER

_PIECES_A_TASK = 256
_MOST_PICKED = 0.1  # of the shots. Picking out more takes longer than scanning all.
_OTHER_KIND = 0.15  # what is taken off the score of a close-up in a search for whole frames, and the reverse
_NEIGHBOURS_SAY, _FURTHER_SAY, _RIVALS_SAY = 0.5, 0.35, 1.4
_HALVING = 5  # unwanted marks that halve the rivals' say
_ORDER_THAT_SILENCES = 0.5  # the more order counts, the more often look-alikes differ in what matters


@dataclass(frozen=True)
class ScoredShots:
    model: ShotModel
    scan: Scan
    rows: np.ndarray | None  # of those that were scanned, if not all
    scanned: np.ndarray  # their scores. Only those of the allowed ones mean anything.
    best: dict[int, int]  # by row, for the candidates: the framing that earned its score
    narrowed: np.ndarray | None  # a mask of those that have scores, where only some of the allowed ones do
    threshold: float = 0.0  # where the matches probably end

    @cached_property
    def scores(self) -> np.ndarray:
        """(shots,)"""
        if self.rows is None:
            return self.scanned
        scores = np.zeros(len(self.model.space.pieces.bounds) - 1, np.float32)
        scores[self.rows] = self.scanned
        return scores

    def of(self, rows: np.ndarray | slice) -> np.ndarray:
        """`scores[rows]`, but where few were scanned, without an array for all."""
        same = self.rows is not None and not isinstance(rows, slice) and np.array_equal(rows, self.rows)
        return self.scanned if same else self.scores[rows]


@serial_blas
def score_shots(request: Request, allowed: np.ndarray, *, may_narrow: bool) -> ScoredShots:
    examples, settings, progress = request.examples, request.settings, request.progress
    model = ShotModel.train(request.catalogue, examples, settings, progress)
    framings = model.space.framings

    progress.report("Scanning the library", 0.5)
    narrowed = likely_shots(request, model.scanning, allowed) if may_narrow else None
    among = allowed if narrowed is None else narrowed
    some = None if np.count_nonzero(among) > _MOST_PICKED * len(among) else np.flatnonzero(among)
    scan = model.scan(some)
    scanned = scan_shots(framings, scan, some)

    progress.report("Ranking the candidates", 0.7)
    chosen = best_first(scanned, settings.candidates, among if some is None and not among.all() else None)
    rows = chosen if some is None else some[chosen]
    found, owners = best_framings(framings, rows, scan, settings.zone)
    if not len(found):
        return ScoredShots(model, scan, some, scanned, {}, narrowed)
    marked = np.isin(rows[owners], examples.marked_rows)
    own, looked_at, kernel, order_vectors = _score(model, found, owners, marked, progress)
    best = np.full(len(rows), own.min())
    np.maximum.at(best, owners, own)
    # The rest keep the scan's order and spacing, below the last candidate.
    least = np.nextafter(np.float32(best.min()), np.float32(-np.inf))
    scanned += least - scanned[chosen[-1]]
    np.minimum(scanned, least, out=scanned)
    scanned[chosen] = best
    won = own == best[owners]
    hits = np.flatnonzero((won & ~marked)[looked_at])
    hits = hits[np.argsort(-own[looked_at[hits]], kind="stable")[:HITS]]
    places, listed = len(model.marked) + hits, scanned[chosen[owners[looked_at[hits]]]]
    shifts = _shifts(model, found[looked_at[hits]], order_vectors[looked_at[hits]])
    threshold = threshold_for(model, listed, shifts, kernel[places, : model.wanted], kernel[np.ix_(places, places)])
    winners = dict(zip(rows[owners[won]].tolist(), found[won].tolist(), strict=True))
    return ScoredShots(model, scan, some, scanned, winners, narrowed, threshold)


def _shifts(model: ShotModel, found: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
    """Rank by rank, how much higher some hits would score if nothing had been rejected."""
    if not model.unrejected or not len(found):
        return np.zeros(len(found))
    before, now = (np.sort(each.decide(found, order_vectors))[::-1] for each in (model.without_rejections(), model))
    return before - now


def score_framings(model: ShotModel, found: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """With their order vectors."""

    def score(part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        progress.check()
        order_vectors = model.order_vectors(part)
        return model.decide(part, order_vectors), order_vectors

    parts = np.array_split(found, -(-len(found) // _PIECES_A_TASK))
    scores, order_vectors = map(np.concatenate, zip(*in_threads(score, parts), strict=True))
    return scores, order_vectors


def _score(
    model: ShotModel, found: np.ndarray, owners: np.ndarray, marked: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """With the places of the best, the kernel of the model's marks and then of those, and every order vector.

    A framing of the kind that the examples do not favour counts only where it is clearly its shot's best.
    """
    (scores, order_vectors), framings = score_framings(model, found, progress), model.space.framings
    close = found >= framings.frames
    other = ~close & ~framings.told_by_frame[framings.pieces_of(found)] if model.space.close else close
    scores -= _OTHER_KIND * other
    best = np.full(owners.max() + 1, -np.inf)
    np.maximum.at(best, owners, scores)
    counted = np.flatnonzero(~other | (scores == best[owners]))
    own = scores[counted]
    best = np.argsort(-own, kind="stable")[:BEST]
    some = counted[best]
    kernel = model.kernel(found[some], order_vectors[some])
    if are_enough(len(best)):
        own[best] = _looked_at_again(model, own[best], kernel, marked[some], owners[some])
        rest = np.delete(np.arange(len(own)), best)
        own[rest] += min(0, own[best].min() - own[rest].max(initial=-np.inf))
    scores[:] = own.min() - _OTHER_KIND
    scores[counted] = own
    return scores, some, kernel, order_vectors


def _looked_at_again(
    model: ShotModel, scores: np.ndarray, kernel: np.ndarray, marked: np.ndarray, owners: np.ndarray
) -> np.ndarray:
    """Near misses matter as far as the SVM's sample has missed them, and the person has not marked better ones."""
    known, space = len(model.marked), model.space
    say = min(1, _RIVALS_SAY * (1 - len(space.background) / space.size)) / (1 + len(model.subjects.unwanted) / _HALVING)
    if (say := say * (model.wanted > 1)) and are_enough(int((~marked).sum())):
        used, own = np.append(np.ones(known, bool), ~marked), scores[~marked]
        scores[~marked] += say * (against_rivals(own, kernel[np.ix_(used, used)], model.wanted, model.likeness) - own)
    trust = max(0.0, 1 - model.weights[ORDER.name] / _ORDER_THAT_SILENCES)
    among = kernel[known:, known:]
    others = np.where(owners[:, None] == owners, 0, among)  # a shot's own pieces and actors are no crowd
    scores = smoothed(scores, among, (_NEIGHBOURS_SAY + _FURTHER_SAY * say) * trust * ~marked)
    if say and are_enough(int((~marked).sum())):
        scores[~marked] = out_of_crowds(scores[~marked], others[np.ix_(~marked, ~marked)], say)
    return scores
