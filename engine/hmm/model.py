"""The parameters of an HMM whose states emit mixtures of diagonal Gaussians."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from hmmlearn.hmm import GMMHMM


@dataclass(frozen=True, eq=False)
class MixtureHMM:
    start: np.ndarray  # (states,)
    transitions: np.ndarray  # (from, to)
    weights: np.ndarray  # (states, gaussians)
    means: np.ndarray  # (states, gaussians, dimensions)
    variances: np.ndarray  # (states, gaussians, dimensions)

    @property
    def states(self) -> int:
        return len(self.start)

    @cached_property
    def density_coefficients(self) -> np.ndarray:
        """(states * gaussians, 2 * dimensions + 1): times [x, x², 1], each log of weight × density."""
        precision = 1 / self.variances
        constant = -0.5 * (np.log(2 * np.pi * self.variances) + self.means**2 * precision).sum(axis=-1)
        # An infinity would turn into NaN inside the matrix product.
        constant += np.maximum(log_of(self.weights), -1e30)
        parts = [self.means * precision, -0.5 * precision, constant[..., None]]
        return np.concatenate(parts, axis=-1).reshape(self.weights.size, -1)

    def to_hmmlearn(self) -> GMMHMM:
        """A copy as hmmlearn's model. Its `fit` goes on from these parameters."""
        states, gaussians, dimensions = self.means.shape
        model = GMMHMM(n_components=states, n_mix=gaussians, covariance_type="diag", init_params="")
        model.n_features = dimensions
        model.startprob_, model.transmat_ = self.start.copy(), self.transitions.copy()
        model.weights_, model.means_ = self.weights.copy(), self.means.copy()
        model.covars_ = self.variances.copy()
        return model

    @classmethod
    def from_hmmlearn(cls, model: GMMHMM) -> "MixtureHMM":
        if model.covariance_type not in ("diag", "spherical"):
            raise ValueError(f"Covariances must be 'diag' or 'spherical', not {model.covariance_type!r}.")
        variances = np.broadcast_to(np.atleast_3d(model.covars_), np.shape(model.means_))
        parts = (model.startprob_, model.transmat_, model.weights_, model.means_, variances)
        return cls(*(np.array(part, dtype=np.float64) for part in parts))


def log_of(probabilities: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
