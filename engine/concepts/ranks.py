"""From keyframes' scores to shots', and how good those are."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from shotseek.engine.concepts.images import Labelled
from shotseek.engine.evaluation.measures import average_precision, best_first

_FEWEST_NEGATIVES = 4


class KeyframeRanks:
    def __init__(self, scores: np.ndarray) -> None:
        self._ranks = rankdata(-scores)
        self._inverses = np.concatenate([[0], np.cumsum(1 / self._ranks)])
        self._places, once = np.unique(self._ranks, return_index=True)
        self._scores = scores[once]  # at each of those places

    def of_runs(self, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """For each run of keyframes, the score found at the harmonic mean of their ranks. No run is empty."""
        if not len(firsts):
            return np.empty(0)
        harmonic = (ends - firsts) / (self._inverses[ends] - self._inverses[firsts])
        return np.interp(np.where(ends - firsts == 1, self._ranks[firsts], harmonic), self._places, self._scores)

    def as_normal(self, scores: np.ndarray) -> np.ndarray:
        """The standard normal scores that have the same ranks among the keyframes."""
        return -ndtri(np.interp(-scores, -self._scores, self._places) / (len(self._ranks) + 1))


def range_scores(scores: np.ndarray, labelled: Labelled) -> np.ndarray:
    """From (images, concepts) to (ranges, concepts)."""
    firsts = labelled.range_firsts
    ends = np.append(firsts[1:], len(labelled))
    return np.column_stack([KeyframeRanks(column).of_runs(firsts, ends) for column in scores.T])


def judged(truth: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(ranges, concepts): which count in a concept's AP. Stand-ins may be matches, so they are a last resort."""
    enough = (~truth[known]).sum(axis=0) >= np.maximum(truth.sum(axis=0), _FEWEST_NEGATIVES)
    return known[:, None] | ~enough


def average_precisions(scores: np.ndarray, check: Labelled) -> np.ndarray:
    """For each concept, over the check set's ranges. NaN where they all have it, or none has."""
    truth = check.truth[check.range_firsts]
    counting = judged(truth, check.known[check.range_firsts])
    columns = zip(range_scores(scores, check).T, truth.T, counting.T, strict=True)
    return np.array([_precision(column[counts], relevant[counts]) for column, relevant, counts in columns])


def _precision(scores: np.ndarray, relevant: np.ndarray) -> float:
    return average_precision(relevant[best_first(scores, relevant)]) if 0 < relevant.sum() < len(relevant) else np.nan
