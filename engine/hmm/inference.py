"""Likelihoods, posteriors and best paths."""

from dataclasses import dataclass, replace

import numpy as np
from hmmlearn.base import BaseHMM

from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.recursion import forward_backward
from shotseek.engine.hmm.sequences import Sequences

# Shares below e^-40 count for nothing, and their products would be subnormal, which is very slow.
_LOG_NEGLIGIBLE = -40.0


@dataclass(frozen=True)
class Posterior:
    step_log_likelihoods: np.ndarray  # (steps,): log P(step | the steps before it)
    states: np.ndarray  # (states, steps): γ_t(j)
    transitions: np.ndarray  # (sequences, from, to): ξ_t(i, j), summed over t
    log_emissions: np.ndarray  # (states, steps)
    shares: np.ndarray  # (states, gaussians, steps): each Gaussian's share within its state
    bounds: np.ndarray

    def gaussians(self) -> np.ndarray:
        """(states * gaussians, steps): γ_t(j, k)"""
        states = np.where(self.states > np.exp(_LOG_NEGLIGIBLE), self.states, 0).astype(self.shares.dtype)
        return (self.shares * states[:, None]).reshape(-1, self.states.shape[1])

    @property
    def log_likelihoods(self) -> np.ndarray:
        """(sequences,)"""
        return np.add.reduceat(self.step_log_likelihoods, self.bounds[:-1])


def infer(model: MixtureHMM, sequences: Sequences) -> Posterior:
    return infer_from_densities(model, evaluate(model.density_coefficients, sequences), sequences.bounds)


def evaluate(coefficients: np.ndarray, sequences: Sequences) -> np.ndarray:
    """(rows, steps): each row of coefficients times each step's [x, x², 1]."""
    return coefficients.astype(sequences.powers.dtype) @ sequences.powers.T


def infer_from_densities(model: MixtureHMM, log_densities: np.ndarray, bounds: np.ndarray) -> Posterior:
    """As `infer`, from the evaluated `density_coefficients`, which it overwrites."""
    shares = log_densities.reshape(*model.weights.shape, -1)
    log_emissions = to_shares(shares)
    passes = forward_backward(model.start, model.transitions, log_emissions, bounds)
    return Posterior(*passes, log_emissions, shares, bounds)


def to_shares(logarithms: np.ndarray) -> np.ndarray:
    """Turn (..., parts, steps) into each part's share of its step, in place. Returns the logarithms of the totals."""
    peak = logarithms.max(axis=-2)
    logarithms -= peak[..., None, :]
    np.exp(np.maximum(logarithms, _LOG_NEGLIGIBLE, out=logarithms), out=logarithms)
    total = logarithms.sum(axis=-2)
    logarithms /= total[..., None, :]
    return (peak + np.log(total)).astype(np.float64)


class _GivenEmissions(BaseHMM):
    """Lets hmmlearn decode from log emissions that are already computed."""

    def _compute_log_likelihood(self, log_emissions: np.ndarray) -> np.ndarray:
        return log_emissions


def best_path(model: MixtureHMM, posterior: Posterior) -> np.ndarray:
    """(steps,): the Viterbi path of each sequence."""
    return best_path_given(model, posterior.log_emissions, np.diff(posterior.bounds))


def best_path_given(model: MixtureHMM, log_emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """As `best_path`, from log emissions of shape (states, steps)."""
    decoder = _GivenEmissions(n_components=model.states)
    decoder.startprob_, decoder.transmat_ = model.start, model.transitions
    return decoder.predict(np.ascontiguousarray(log_emissions.T), lengths)


def posterior_path(model: MixtureHMM, posterior: Posterior) -> np.ndarray:
    """(steps,): of the paths that the model allows, the one that is in the right state most often."""
    allowed = model.transitions > 0
    flat = allowed / allowed.sum(axis=1, keepdims=True)
    # Scaled up so that the transitions only allow or forbid, and take no other part.
    return best_path(replace(model, transitions=flat), replace(posterior, log_emissions=1e6 * posterior.states))
