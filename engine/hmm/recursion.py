"""The compiled forward-backward loop."""

import math

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, error_model="numpy")
def forward_backward(
    log_start: np.ndarray, log_transitions: np.ndarray, log_emissions: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Run every sequence, given log emissions of shape (states, steps).

    Returns log-likelihoods (sequences,), log forward variables and state posteriors (states, steps),
    and expected transition counts (sequences, from, to).

    The forward pass is in logarithms, so it is exact however sharp the emissions or sparse the
    transitions. It keeps P(previous state | state, steps so far), which lets the backward pass
    run on plain probabilities with no further exponentials.
    """
    states, steps = log_emissions.shape
    count = len(bounds) - 1
    log_likelihoods = np.empty(count)
    forward = np.empty((states, steps))
    posteriors = np.zeros((states, steps))
    transitions = np.zeros((count, states, states))
    came_from = np.empty((np.diff(bounds).max(), states, states))

    for sequence in range(count):
        first, last = bounds[sequence], bounds[sequence + 1] - 1
        for state in range(states):
            forward[state, first] = log_start[state] + log_emissions[state, first]
        for step in range(first + 1, last + 1):
            for state in range(states):
                peak = -np.inf
                for previous in range(states):
                    peak = max(peak, forward[previous, step - 1] + log_transitions[previous, state])
                total = 0.0
                for previous in range(states):
                    term = _relative(forward[previous, step - 1] + log_transitions[previous, state], peak)
                    came_from[step - first, state, previous] = term
                    total += term
                if total > 1.0:
                    peak += math.log(total)
                    for previous in range(states):
                        came_from[step - first, state, previous] /= total
                forward[state, step] = peak + log_emissions[state, step]

        peak = forward[:, last].max()
        total = 0.0
        for state in range(states):
            posteriors[state, last] = _relative(forward[state, last], peak)
            total += posteriors[state, last]
        for state in range(states):
            posteriors[state, last] /= total
        log_likelihoods[sequence] = peak + math.log(total)

        for step in range(last, first, -1):
            for state in range(states):
                for previous in range(states):
                    joint = came_from[step - first, state, previous] * posteriors[state, step]
                    posteriors[previous, step - 1] += joint
                    transitions[sequence, previous, state] += joint
    return log_likelihoods, forward, posteriors, transitions


@njit(cache=True, inline="always")
def _relative(term: float, peak: float) -> float:
    """exp(term - peak), without the call where the answer is 1 or too small for a double."""
    if term == peak:
        return 1.0
    return math.exp(term - peak) if term - peak > -700.0 else 0.0
