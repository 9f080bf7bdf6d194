"""Two stages: scan the library's codes, then rank the best candidates with the whole machine."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.parallel import in_threads, serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.search.alignment import Aligner
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.shortlist import Scan, best_pieces, scan_library
from shotseek.engine.search.auto.shot_model import ShotModel
from shotseek.engine.search.auto.space import Space
from shotseek.engine.search.auto.training_pieces import bounded
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.paper.observations import gather
from shotseek.engine.search.ranking import Choices, RankedShots
from shotseek.engine.search.settings import WEIGHTED, Settings
from shotseek.engine.streams.local.vocabulary import STRIDE
from shotseek.engine.timeline import STEPS_PER_SECOND, Span

_PIECES_A_TASK = 256
_SMOOTHED = 192  # of the best candidates
_NEIGHBOURS = 3
_NEIGHBOURS_SAY = 0.5
_ORDER_THAT_SILENCES = 0.5  # the more order counts, the more often look-alikes differ in what matters


@serial_blas
def rank_adaptively(
    catalogue: Catalogue, examples: Examples, allowed: np.ndarray | None, settings: Settings, progress: Progress
) -> RankedShots:
    space = Space.of(catalogue)
    pieces = space.pieces
    machine = ShotModel.train(space, examples, settings, progress)

    progress.report("Scanning the library", 0.5)
    scan = Scan(pieces.vocabulary.code_direction(machine.direction), space.looks.scan(machine.looks_direction))
    rows, scores = scan_library(pieces, scan, allowed)

    progress.report("Ranking the candidates", 0.7)
    count = min(settings.candidates, len(rows))
    found, owners = best_pieces(pieces, rows[:count], scan)
    if len(found):
        piece_scores = _score(machine, found, np.isin(rows[owners], examples.marked_rows), progress)
        best = np.full(count, piece_scores.min())
        np.maximum.at(best, owners, piece_scores)
        # The rest keep the scan's order and spacing, below the last candidate.
        scores[count:] += best.min() - scores[count - 1]
        places = np.lexsort((rows[:count], -best))
        rows[:count], scores[:count] = rows[places], best[places]
        np.minimum(scores[count:], scores[count - 1], out=scores[count:])

    ranked = RankedShots(catalogue, examples, rows, scores, direction=machine.direction, scan=scan)
    return explained(ranked, machine.order, machine.weights)


def explained(ranked: RankedShots, order: OrderSpace, weights: np.ndarray) -> RankedShots:
    """With the HMMs and the choices that led to it."""
    observe, examples = partial(_observe, Pieces.of(ranked.catalogue)), ranked.examples.positives
    aligner = Aligner(ranked.catalogue, observe, order.positive, order.negative, examples, follows_posteriors=True)
    choices = Choices(dict(zip(WEIGHTED, weights.tolist(), strict=True)), order.positive.states, order.dimensions)
    return replace(ranked, aligner=aligner if weights[-1] else None, choices=choices)


def _score(machine: ShotModel, pieces: np.ndarray, marked: np.ndarray, progress: Progress) -> np.ndarray:
    def score(part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        progress.check()
        order_vectors = machine.order_vectors(part)
        return machine.decide(part, order_vectors), order_vectors

    parts = np.array_split(pieces, -(-len(pieces) // _PIECES_A_TASK))
    scores, order_vectors = map(np.concatenate, zip(*in_threads(score, parts), strict=True))
    say = _NEIGHBOURS_SAY * (1 - machine.weights[-1] / _ORDER_THAT_SILENCES)
    if say > 0:
        smooth_the_best(scores, lambda best: machine.kernel(pieces[best], order_vectors[best]), say * ~marked)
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


def _observe(pieces: Pieces, span: Span) -> tuple[Sequences, np.ndarray]:
    """A long take goes through the states afresh in each piece, as it did when it was scored."""
    spans = span_array(bounded(pieces, span))
    steps = pieces.timeline_steps(spans)
    starts = np.concatenate(
        [first + np.arange(length) for first, length in zip(steps.firsts, steps.lengths, strict=True)]
    )
    return gather(pieces.steps, pieces.step_ranges(spans)), starts * STRIDE / STEPS_PER_SECOND
