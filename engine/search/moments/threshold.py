"""The score from which a moment is taken for a match."""

import numpy as np

_NEGATIVE = -1.0  # what the SVM gives one
_USUAL_LEFT_OUT, _USUAL_SPREAD, _USUAL_EXAMPLES = -0.1, 0.4, 4  # the spread is a share of the way from a negative
_LEAST_LEFT_OUT = -0.6  # examples that are unlike each other must not make everything a match
_LOWEST = 0.6  # of the way from a negative to an example


def threshold_for(left_out: np.ndarray, hits: np.ndarray) -> float:
    """Where the number of hits above it is the number that there are, as far as the examples can tell.

    Their scores when left out say what share of the matches passes any score. Half pass their middle one, and few
    other hits do, so there are about twice as many matches as hits above that.
    """
    middle = max(float(np.mean(left_out)) if len(left_out) else _USUAL_LEFT_OUT, _LEAST_LEFT_OUT)
    return _NEGATIVE + _LOWEST * (middle - _NEGATIVE)
