"""HMMs that share one pool of states, where each training sequence may take only some of them.

Sequences here are of one length, as (sequences, steps, dimensions). A state's unused Gaussians come last,
with no weight.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from shotseek.engine.hmm.inference import to_shares
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.recursion import forward_backward
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.hmm.training import Smoothing, maximise
from shotseek.engine.parallel import in_threads

_BATCH = 128  # sequences
_CHUNK_STEPS = 1024  # so that a state's densities stay in cache
_SPLIT = 0.2  # how far, in standard deviations, the halves of a Gaussian are moved apart
_UNOCCUPIED = 1e-5  # a step with less of a state than this adds nothing to it
_RULED_OUT = -1e30


@dataclass(frozen=True)
class Counts:
    """What one pass over the training sequences expects."""

    log_likelihood: float
    moments: np.ndarray  # (states, gaussians, 2 * dimensions + 1)
    transitions: np.ndarray  # (from, to)
    by_step: np.ndarray  # (steps, states): occupancy, summed over the sequences
    by_sequence: np.ndarray  # (sequences, states): occupancy, summed over the steps


def powers_of(values: np.ndarray) -> np.ndarray:
    """(sequences, steps, 2 * dimensions + 1)"""
    return Sequences.of([values.reshape(-1, values.shape[2])]).powers.reshape(*values.shape[:2], -1)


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


def gaussian_shares(model: MixtureHMM, state: int, powers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (steps, powers): the shares of a state's Gaussians (gaussians, steps), and its log emissions (steps,)."""
    own = model.density_coefficients.reshape(*model.weights.shape, -1)[state, : np.count_nonzero(model.weights[state])]
    shares = own.astype(powers.dtype) @ powers.T
    return shares, to_shares(shares)


def log_emissions(model: MixtureHMM, values: np.ndarray) -> np.ndarray:
    """(states, sequences, steps)"""
    powers = powers_of(values).reshape(-1, 2 * values.shape[2] + 1)
    result = np.empty((model.states, len(powers)))
    for first in range(0, len(powers), _CHUNK_STEPS):
        chunk = slice(first, first + _CHUNK_STEPS)
        for state in range(model.states):
            result[state, chunk] = gaussian_shares(model, state, powers[chunk])[1]
    return result.reshape(model.states, *values.shape[:2])


def state_posteriors(model: MixtureHMM, emissions: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """From log emissions (states, sequences, steps): the log-likelihood, posteriors alike, and transition counts.

    Under uniform transitions the steps are independent, so no recursion is run, and no transition is counted.
    """
    states, sequences, steps = emissions.shape
    flat = emissions.reshape(states, -1)
    if np.ptp(model.transitions) == np.ptp(model.start) == 0:
        shares = flat - np.log(states)
        return to_shares(shares).sum(), shares.reshape(emissions.shape), np.zeros((states, states))
    gains, shares, counts = forward_backward(model.start, model.transitions, flat, np.arange(sequences + 1) * steps)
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
    by_sequence = np.where(allowed, 0, _RULED_OUT)
    order = np.lexsort(allowed.T[np.argsort(allowed.sum(axis=0))])  # a batch of like sequences has few states
    batches = [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]
    totals: list = [0, 0, 0, 0]
    occupancy = np.empty(allowed.shape)
    work = partial(_expect_batch, model, values, by_step, by_sequence)
    for batch, (*sums, own) in zip(batches, in_threads(work, batches), strict=True):
        check()
        totals = [total + part for total, part in zip(totals, sums, strict=True)]
        occupancy[batch] = own
    log_likelihood, moments, transitions, at_steps = totals
    return Counts(log_likelihood, moments, transitions, at_steps, occupancy)


def _expect_batch(
    model: MixtureHMM, values: np.ndarray, by_step: np.ndarray, by_sequence: np.ndarray, batch: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    powers, factors = powers_of(values[batch]), by_sequence[batch].T
    emissions = factors[:, :, None] + by_step.T[:, None]
    evaluated = []
    for state in range(model.states):
        members = np.flatnonzero(factors[state] > _RULED_OUT)
        for first in range(0, len(members), count := max(1, _CHUNK_STEPS // values.shape[1])):
            some = members[first : first + count]
            own = powers[some].reshape(-1, powers.shape[2])
            shares, logarithms = gaussian_shares(model, state, own)
            emissions[state, some] += logarithms.reshape(len(some), -1)
            evaluated.append((state, some, own, shares))

    log_likelihood, posteriors, transitions = state_posteriors(model, emissions)
    moments = np.zeros((*model.weights.shape, powers.shape[2]))
    for state, some, own, shares in evaluated:
        occupancy = posteriors[state, some].ravel().astype(own.dtype)
        kept = np.flatnonzero(occupancy > _UNOCCUPIED)
        moments[state, : len(shares)] += (shares.take(kept, axis=1) * occupancy[kept]) @ own[kept]
    return log_likelihood, moments, transitions, posteriors.sum(axis=1).T, posteriors.sum(axis=2).T


def reestimated(model: MixtureHMM, counts: Counts, smoothing: Smoothing) -> MixtureHMM:
    """Uniform transitions stay uniform."""
    found = maximise(model, counts.by_step[0], counts.transitions, counts.moments, smoothing)
    return found if counts.transitions.any() else replace(found, start=model.start, transitions=model.transitions)
