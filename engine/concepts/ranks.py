"""From keyframes' scores to shots', and how good those are."""

import numpy as np
from scipy.stats import rankdata

from shotseek.engine.concepts.images import Labelled
from shotseek.engine.evaluation.measures import average_precision, best_first

_FEWEST_NEGATIVES = 4


def by_harmonic_rank(scores: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each run of keyframes, the score found at the harmonic mean of their ranks. No run is empty."""
    ranks = rankdata(-scores)
    inverses = np.concatenate([[0], np.cumsum(1 / ranks)])
    harmonic = np.where(ends - firsts == 1, ranks[firsts], (ends - firsts) / (inverses[ends] - inverses[firsts]))
    places, once = np.unique(ranks, return_index=True)
    return np.interp(harmonic, places, scores[once])


def range_scores(scores: np.ndarray, labelled: Labelled) -> np.ndarray:
    """From (images, concepts) to (ranges, concepts)."""
    firsts = labelled.range_firsts
    ends = np.append(firsts[1:], len(labelled))
    return np.column_stack([by_harmonic_rank(column, firsts, ends) for column in scores.T])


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
