"""HMMs that share one pool of states, where each training sequence may take only some of them.

Sequences here are of one length, as (sequences, steps, dimensions). A state's unused Gaussians come last,
with no weight.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.hmm.inference import to_shares
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.recursion import forward_backward
from shotseek.engine.hmm.training import Smoothing, maximise
from shotseek.engine.parallel import in_threads

_BATCH = 256  # sequences
_CHUNK_STEPS = 1024  # so that a state's densities stay in cache
_SPLIT = 0.2  # how far, in standard deviations, the halves of a Gaussian are moved apart
_NEGLIGIBLE_SHARE = 1e-4  # a Gaussian with less of a step than this takes nothing from it
_RULED_OUT = -1e30
_LOG_NEGLIGIBLE = -40.0  # smaller densities would make subnormal products, which are very slow


@dataclass(frozen=True)
class Counts:
    """What one pass over the training sequences expects."""

    log_likelihood: float
    moments: np.ndarray  # (states, gaussians, 2 * dimensions + 1)
    transitions: np.ndarray  # (from, to)
    by_step: np.ndarray  # (steps, states): occupancy, summed over the sequences
    by_sequence: np.ndarray  # (sequences, states): occupancy, summed over the steps


@compiled("float32[:,:,:], int64[:]")
def _powers(values: np.ndarray, sequences: np.ndarray) -> np.ndarray:
    """(steps, 2 * dimensions + 1): those sequences end to end, each step as [x, x², 1]."""
    _, steps, dimensions = values.shape
    powers = np.empty((len(sequences) * steps, 2 * dimensions + 1), values.dtype)
    for place, sequence in enumerate(sequences):
        for step in range(steps):
            own, row = values[sequence, step], powers[place * steps + step]
            squares = row[dimensions:]
            for dimension in range(dimensions):
                row[dimension] = own[dimension]
            for dimension in range(dimensions):
                squares[dimension] = own[dimension] * own[dimension]
            row[-1] = 1
    return powers


def single_gaussians(means: np.ndarray, variances: np.ndarray) -> MixtureHMM:
    """One Gaussian a state, from (states, dimensions), and uniform transitions."""
    uniform = np.full((len(means), len(means)), 1 / len(means))
    return MixtureHMM(uniform[0], uniform, np.ones((len(means), 1)), means[:, None], variances[:, None])


def flat_model(values: np.ndarray, allowed: np.ndarray, smoothing: Smoothing) -> MixtureHMM:
    """Each state starts from every step that it may take."""
    shares = allowed / allowed.sum(axis=0)
    means = shares.T @ values.mean(axis=1)
    squares = shares.T @ np.einsum("ijk,ijk->ik", values, values) / values.shape[1]
    return single_gaussians(means, np.maximum(squares - means**2, smoothing.variance_floor))


def sizes_of(model: MixtureHMM) -> np.ndarray:
    return np.count_nonzero(model.weights, axis=1)


def grown(model: MixtureHMM, sizes: np.ndarray) -> MixtureHMM:
    """Split each state's heaviest Gaussians in two until it has its size."""
    spare = ((0, 0), (0, max(0, sizes.max() - model.weights.shape[1])))
    weights, means = np.pad(model.weights, spare), np.pad(model.means, (*spare, (0, 0)))
    variances = np.pad(model.variances, (*spare, (0, 0)), constant_values=1)
    for state, (size, wanted) in enumerate(zip(sizes_of(model), sizes, strict=True)):
        for new in range(size, wanted):
            old = weights[state].argmax()
            offset = _SPLIT * np.sqrt(variances[state, old])
            weights[state, [old, new]] = weights[state, old] / 2
            means[state, [old, new]] = means[state, old] + np.array([offset, -offset])
            variances[state, new] = variances[state, old]
    return replace(model, weights=weights, means=means, variances=variances)


def _coefficients(model: MixtureHMM, precision: np.dtype) -> list[np.ndarray]:
    """For each state: (powers, its Gaussians)."""
    every = model.density_coefficients.reshape(*model.weights.shape, -1).astype(precision)
    return [own[:size].T.copy() for own, size in zip(every, sizes_of(model), strict=True)]


def _densities(coefficients: np.ndarray, powers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A state's densities (steps, gaussians) as shares of each step's highest, their totals, and its log emissions."""
    densities = powers @ coefficients
    peaks = _lower_peaks(densities)
    totals = np.exp(densities, out=densities) @ np.ones_like(densities[0])
    return densities, totals, peaks + np.log(totals)


@compiled("float32[:,:]", fastmath=True)
def _lower_peaks(logarithms: np.ndarray) -> np.ndarray:
    """Subtract each row's highest value in place, and return those."""
    peaks, least = logarithms[:, 0].copy(), np.float32(_LOG_NEGLIGIBLE)
    for step in range(len(logarithms)):
        row, peak = logarithms[step], peaks[step]
        for gaussian in range(len(row)):
            peak = row[gaussian] if row[gaussian] > peak else peak
        for gaussian in range(len(row)):
            row[gaussian] = max(row[gaussian] - peak, least)
        peaks[step] = peak
    return peaks


@compiled("float32[:,:], float32[:,:], float32[:], float32[:,:,:], int64[:]", fastmath=True)
def _add_moments(
    moments: np.ndarray, densities: np.ndarray, weights: np.ndarray, values: np.ndarray, sequences: np.ndarray
) -> None:
    """A step belongs to only a few of a state's Gaussians, so this is much less work than a matrix product."""
    _, steps, dimensions = values.shape
    powers, chosen = np.ones(2 * dimensions + 1, values.dtype), np.empty(densities.shape[1] + 1, np.int64)
    for place in range(len(weights)):
        row, weight, count = densities[place], weights[place], 0
        if weight <= _NEGLIGIBLE_SHARE:
            continue
        least = _NEGLIGIBLE_SHARE / weight
        for gaussian in range(len(row)):
            chosen[count] = gaussian
            count += row[gaussian] > least
        own, squares = values[sequences[place // steps], place % steps], powers[dimensions:]
        for dimension in range(dimensions):
            powers[dimension] = own[dimension]
        for dimension in range(dimensions):
            squares[dimension] = own[dimension] * own[dimension]
        for gaussian in chosen[:count]:
            total, share = moments[gaussian], row[gaussian] * weight
            for power in range(len(powers)):
                total[power] += share * powers[power]


def _chunks(sequences: np.ndarray, steps: int) -> list[np.ndarray]:
    count = max(1, _CHUNK_STEPS // steps)
    return [sequences[first : first + count] for first in range(0, len(sequences), count)]


def log_emissions(model: MixtureHMM, values: np.ndarray) -> np.ndarray:
    """(states, sequences, steps)"""
    values = np.ascontiguousarray(values, np.result_type(values, np.float32))
    coefficients, result = _coefficients(model, values.dtype), np.empty((model.states, *values.shape[:2]))
    for some in _chunks(np.arange(len(values)), values.shape[1]):
        powers = _powers(values, some)
        for state, own in enumerate(coefficients):
            result[state, some] = _densities(own, powers)[2].reshape(len(some), -1)
    return result


def state_posteriors(model: MixtureHMM, emissions: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """From log emissions (states, sequences, steps): the log-likelihood, posteriors alike, and transition counts.

    Under uniform transitions the steps are independent, so no recursion is run, and no transition is counted.
    """
    states, sequences, steps = emissions.shape
    flat = emissions.reshape(states, -1)
    if np.ptp(model.transitions) == np.ptp(model.start) == 0:
        shares = flat - math.log(states)
        return to_shares(shares).sum(), shares.reshape(emissions.shape), np.zeros((states, states))
    bounds = np.arange(sequences + 1) * steps
    gains, shares, counts = forward_backward(model.start, model.transitions, np.asarray(flat, np.float64), bounds)
    return gains.sum(), shares.reshape(emissions.shape), counts.sum(axis=0)


def expect(
    model: MixtureHMM,
    values: np.ndarray,
    allowed: np.ndarray,
    *,
    by_step: np.ndarray | None = None,
    check: Callable[[], None] = lambda: None,
) -> Counts:
    """allowed: (sequences, states). by_step: (steps, states), further log factors."""
    by_step = np.zeros((values.shape[1], model.states)) if by_step is None else by_step
    values = np.ascontiguousarray(values, np.result_type(values, np.float32))
    order = np.lexsort(allowed.T[np.argsort(allowed.sum(axis=0))])  # a batch of like sequences has few states
    batches = [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]
    log_likelihood, moments = 0.0, np.zeros((*model.weights.shape, 2 * values.shape[2] + 1))
    transitions, at_steps, in_sequences = map(np.zeros, (model.transitions.shape, by_step.shape, allowed.shape))
    work = partial(_expect_batch, model, _coefficients(model, values.dtype), values, by_step, allowed)
    for batch, found in zip(batches, in_threads(work, batches), strict=True):
        check()
        log_likelihood += found.log_likelihood
        transitions += found.transitions
        at_steps += found.posteriors.sum(axis=1).T
        in_sequences[batch] = found.posteriors.sum(axis=2).T
        for state, own in found.moments.items():
            moments[state, : len(own)] += own
    return Counts(log_likelihood, moments, transitions, at_steps, in_sequences)


class _BatchCounts(NamedTuple):
    log_likelihood: float
    posteriors: np.ndarray  # (states, sequences, steps)
    transitions: np.ndarray
    moments: dict[int, np.ndarray]  # of the states that it may take


def _expect_batch(
    model: MixtureHMM,
    coefficients: list[np.ndarray],
    values: np.ndarray,
    by_step: np.ndarray,
    allowed: np.ndarray,
    batch: np.ndarray,
) -> _BatchCounts:
    own_states = allowed[batch].T
    emissions = np.add(
        np.where(own_states, 0, _RULED_OUT)[:, :, None], by_step.T[:, None], dtype=values.dtype, order="C"
    )
    evaluated = []
    for state in np.flatnonzero(own_states.any(axis=1)).tolist():
        for some in _chunks(np.flatnonzero(own_states[state]), values.shape[1]):
            densities, totals, logarithms = _densities(coefficients[state], _powers(values, batch[some]))
            emissions[state, some] += logarithms.reshape(len(some), -1)
            evaluated.append((state, some, densities, totals))

    log_likelihood, posteriors, transitions = state_posteriors(model, emissions)
    moments: dict[int, np.ndarray] = {}
    for state, some, densities, totals in evaluated:
        if state not in moments:
            moments[state] = np.zeros(coefficients[state].shape[::-1], values.dtype)
        weights = (posteriors[state, some].ravel() / totals).astype(values.dtype)
        _add_moments(moments[state], densities, weights, values, batch[some])
    return _BatchCounts(log_likelihood, posteriors, transitions, moments)


def reestimated(model: MixtureHMM, counts: Counts, smoothing: Smoothing) -> MixtureHMM:
    """Uniform transitions stay uniform."""
    found = maximise(model, counts.by_step[0], counts.transitions, counts.moments, smoothing)
    return found if counts.transitions.any() else replace(found, start=model.start, transitions=model.transitions)
