"""The order stream: the Modified score of left-to-right HMMs over a piece's steps."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.hmm.inference import infer
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.scores import sufficient_statistics
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.hmm.training import Smoothing, baum_welch, left_to_right_model

# Neighbouring steps overlap, so each is weak evidence. A variance of 12, where the steps' own is about 1,
# scales the log-likelihoods down by that much and in effect ties the variances.
_SMOOTHING = Smoothing(variance_floor=12.0, pseudocount=1.0)
_ITERATIONS = 2
_OWN_MEAN = 0.9  # how much of a piece's mean step is taken off: the shot kernel has that already
_RATIO_WEIGHT = 0.05


def train(sequences: Sequences, states: int) -> MixtureHMM:
    model = left_to_right_model(sequences, states=states, variance=_SMOOTHING.variance_floor)
    return baum_welch(model, sequences, iterations=_ITERATIONS, smoothing=_SMOOTHING).model


def fisher_part(positive: MixtureHMM, sequences: Sequences) -> tuple[np.ndarray, np.ndarray]:
    """(sequences, states, dimensions), and the log-likelihoods.

    Each state's Σ γ x is its mean gradient (equation 6) plus its weight gradient (equation 5) times its mean.
    In that form it does not depend on the examples' own mean, so an example can be held out fairly.
    """
    posterior = infer(positive, sequences)
    moments = sufficient_statistics(positive, sequences, posterior)[:, :, 0]
    sums, occupancy = moments[..., : sequences.values.shape[1]], moments[..., -1:]
    lengths = sequences.lengths[:, None, None]
    contrast = sums - _OWN_MEAN * occupancy * sums.sum(axis=1, keepdims=True) / lengths
    return contrast / np.sqrt((occupancy + 1) * lengths), posterior.log_likelihoods


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)


@dataclass(frozen=True)
class OrderSpace:
    """Maps sequences to vectors of about unit length: the log-likelihood ratio, then the Fisher score."""

    positive: MixtureHMM
    negative: MixtureHMM
    dimensions: int
    centre: np.ndarray
    ratio_spread: float

    @classmethod
    def fitted(
        cls, positive: MixtureHMM, negative: MixtureHMM, dimensions: int, training: Sequences
    ) -> tuple["OrderSpace", np.ndarray]:
        """The space, centred on a training set, and that set's vectors."""
        raw = _modified_score(positive, negative, dimensions, training)
        space = cls(positive, negative, dimensions, raw.mean(axis=0), float(raw[:, 0].std()) + 1e-3)
        return space, space._normalised(raw)

    def vectors(self, sequences: Sequences) -> np.ndarray:
        return self._normalised(_modified_score(self.positive, self.negative, self.dimensions, sequences))

    def _normalised(self, raw: np.ndarray) -> np.ndarray:
        centred = raw - self.centre
        return np.column_stack([_RATIO_WEIGHT * centred[:, 0] / self.ratio_spread, unit_rows(centred[:, 1:])])


def _modified_score(positive: MixtureHMM, negative: MixtureHMM, dimensions: int, sequences: Sequences) -> np.ndarray:
    fisher, log_likelihoods = fisher_part(positive, sequences)
    ratio = (log_likelihoods - infer(negative, sequences).log_likelihoods) / sequences.lengths
    return np.column_stack([ratio, fisher[..., :dimensions].reshape(len(sequences), -1)])
