"""The compiled forward-backward loops."""

import math

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.hmm.model import log_of

_DENSE = 1e-100  # with no transition below this, whatever underflows in the scaled pass is negligible
_LOG_SMALLEST = -400.0

Passes = tuple[np.ndarray, np.ndarray, np.ndarray]


def forward_backward(
    start: np.ndarray, transitions: np.ndarray, log_emissions: np.ndarray, bounds: np.ndarray
) -> Passes:
    """Run every sequence, given log emissions of shape (states, steps).

    Returns log P(step | the steps before it) (steps,), state posteriors (states, steps), and expected
    transition counts (sequences, from, to).
    """
    if transitions.min() < _DENSE:
        return _in_logarithms(log_of(start), log_of(transitions), log_emissions, bounds)
    emissions = log_emissions.copy()
    emissions[:, bounds[:-1]] += log_of(start)[:, None]
    peak = emissions.max(axis=0)
    emissions -= peak
    np.exp(np.maximum(emissions, _LOG_SMALLEST, out=emissions), out=emissions)
    scales, posteriors, counts = _scaled(transitions, emissions, bounds)
    return np.log(scales) + peak, posteriors, counts


@compiled("float64[:,:], float64[:,:], int64[:]", error_model="numpy")
def _scaled(transitions: np.ndarray, emissions: np.ndarray, bounds: np.ndarray) -> Passes:
    """Plain probabilities, rescaled at each step. A sequence's first emissions include the start."""
    states, steps = emissions.shape
    scales = np.empty(steps)
    posteriors = np.empty((states, steps))  # given the steps so far, until the backward pass rewrites them
    counts = np.zeros((len(bounds) - 1, states, states))
    predicted = np.ones((np.diff(bounds).max(), states))
    revision = np.empty(states)

    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        for step in range(first, end):
            total = 0.0
            for state in range(states):
                prior = 1.0
                if step > first:
                    prior = 0.0
                    for previous in range(states):
                        prior += posteriors[previous, step - 1] * transitions[previous, state]
                predicted[step - first, state] = prior
                posteriors[state, step] = prior * emissions[state, step]
                total += posteriors[state, step]
            scales[step] = total
            for state in range(states):
                posteriors[state, step] /= total

        for step in range(end - 1, first, -1):
            for state in range(states):
                revision[state] = posteriors[state, step] / predicted[step - first, state]
            for previous in range(states):
                total = 0.0
                for state in range(states):
                    joint = posteriors[previous, step - 1] * transitions[previous, state] * revision[state]
                    counts[sequence, previous, state] += joint
                    total += joint
                posteriors[previous, step - 1] = total
    return scales, posteriors, counts


@compiled("float64[:], float64[:,:], float64[:,:], int64[:]", error_model="numpy")
def _in_logarithms(
    log_start: np.ndarray, log_transitions: np.ndarray, log_emissions: np.ndarray, bounds: np.ndarray
) -> Passes:
    """Slower, but exact where transitions are ruled out and a path that looks hopeless may be the only one.

    The forward pass keeps P(previous state | state, steps so far), which lets the backward pass
    run on plain probabilities.
    """
    states, steps = log_emissions.shape
    gains = np.empty(steps)
    posteriors = np.zeros((states, steps))
    counts = np.zeros((len(bounds) - 1, states, states))
    came_from = np.empty((np.diff(bounds).max(), states, states))
    forward, predicted, terms = np.empty(states), np.empty(states), np.empty(states)

    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        predicted[:] = log_start
        for step in range(first, end):
            if step > first:
                for state in range(states):
                    for previous in range(states):
                        terms[previous] = forward[previous] + log_transitions[previous, state]
                    predicted[state] = _softmax(terms)
                    for previous in range(states):
                        came_from[step - first, state, previous] = terms[previous]
            for state in range(states):
                forward[state] = terms[state] = predicted[state] + log_emissions[state, step]
            gains[step] = _softmax(terms)
            for state in range(states):
                forward[state] -= gains[step]

        posteriors[:, end - 1] = terms
        for step in range(end - 1, first, -1):
            for state in range(states):
                for previous in range(states):
                    joint = came_from[step - first, state, previous] * posteriors[state, step]
                    posteriors[previous, step - 1] += joint
                    counts[sequence, previous, state] += joint
    return gains, posteriors, counts


@compiled(inline="always", error_model="numpy")
def _softmax(terms: np.ndarray) -> float:
    """Turn logarithms into shares in place, and return the logarithm of their sum."""
    peak, total = -np.inf, 0.0
    for index in range(len(terms)):
        peak = max(peak, terms[index])
    for index in range(len(terms)):
        gap = terms[index] - peak
        terms[index] = 1.0 if terms[index] == peak else math.exp(gap) if gap > _LOG_SMALLEST else 0.0
        total += terms[index]
    if total == 1.0:
        return peak
    for index in range(len(terms)):
        terms[index] /= total
    return peak + math.log(total)
