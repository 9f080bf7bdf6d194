"""Measures of a ranking, as trec_eval defines them."""

import numpy as np


def average_precision(hits: np.ndarray, relevant: int | None = None) -> float:
    """Non-interpolated. hits: whether each item is relevant, best first. `relevant` counts unranked ones too."""
    ranks = np.flatnonzero(hits) + 1
    relevant = len(ranks) if relevant is None else relevant
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / relevant) if relevant else 0.0


def best_first(scores: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """An order in which ties go against the relevant items, so that equal scores earn nothing."""
    return np.lexsort((relevant, -scores))
