"""Where the matches among whole shots probably end.

A match is as like the examples as they are like each other, so the score that it can be expected to reach rises with
that likeness. The coefficients are those that gave the best F1 over common, rare and absent targets.
"""

import numpy as np

_ANY_MATCH = np.array([-0.1, 1.05, 0.0])  # of 1, the likeness and the best unmarked score
_ANOTHER = np.array([-1.05, 1.9, 0.3])
_MOST_LIKENESS = 0.55  # examples that are more alike are near copies, and say no more of the other matches
_MARGIN = 2e-3  # more than a printed threshold is rounded by


def threshold_for(best: float, likeness: float) -> float:
    """Above the `best` unmarked score, if that is probably no match."""
    known = np.array([1, min(likeness, _MOST_LIKENESS), best])
    first = float(_ANY_MATCH @ known)
    return max(first, best + _MARGIN) if best < first else min(float(_ANOTHER @ known), best)
