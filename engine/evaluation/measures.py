"""Measures of a ranking, as trec_eval defines them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

CUTOFFS = (10, 20, 30, 60, 100)
RECALLS = np.arange(101) / 100


@dataclass(frozen=True)
class Measures:
    average_precision: float
    precisions: np.ndarray  # at each of CUTOFFS
    curve: np.ndarray  # interpolated precision at each of RECALLS
    eleven_points: np.ndarray  # the same at every tenth, with trec_eval's rounding
    relevant: int
    found: int

    @classmethod
    def of(cls, hits: np.ndarray, relevant: int) -> "Measures":
        """hits: whether each item is relevant, best first. `relevant` counts unranked ones too."""
        ranks = np.flatnonzero(hits) + 1
        precisions = ranks.searchsorted(CUTOFFS, "right") / CUTOFFS
        best_from_here = np.maximum.accumulate((np.arange(1, len(ranks) + 1) / ranks)[::-1])[::-1]
        curve, eleven_points = (
            np.append(best_from_here, 0)[np.clip(needed.astype(int) - 1, 0, len(ranks))]
            for needed in (np.ceil(RECALLS * relevant - 1e-6), RECALLS[::10] * relevant + 0.9)
        )
        return cls(average_precision(hits, relevant), precisions, curve, eleven_points, relevant, len(ranks))

    @classmethod
    def over(cls, topics: Sequence["Measures"]) -> "Measures":
        """Counts add up, and the rest are means."""
        return cls(
            float(np.mean([each.average_precision for each in topics])),
            np.mean([each.precisions for each in topics], axis=0),
            np.mean([each.curve for each in topics], axis=0),
            np.mean([each.eleven_points for each in topics], axis=0),
            sum(each.relevant for each in topics),
            sum(each.found for each in topics),
        )


def average_precision(hits: np.ndarray, relevant: int | None = None) -> float:
    """Non-interpolated. hits: whether each item is relevant, best first. `relevant` counts unranked ones too."""
    ranks = np.flatnonzero(hits) + 1
    relevant = len(ranks) if relevant is None else relevant
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / relevant) if relevant else 0.0


def best_first(scores: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """An order in which ties go against the relevant items, so that equal scores earn nothing."""
    return np.lexsort((relevant, -scores))


def trec_order(scores: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Best first as trec_eval has it: scores in single precision, and ties to the id that is later as text."""
    powers = 10 ** np.arange(19)
    digits = np.maximum(powers.searchsorted(ids, "right"), 1)
    padded = ids * powers[digits.max(initial=1) - digits]
    return np.lexsort((-digits, -padded, -scores.astype(np.float32)))
