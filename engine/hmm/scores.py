"""Fisher and Modified score vectors: equations 1 and 4 to 7 of the score-kernel paper."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.hmm.inference import Posterior, evaluate, infer, infer_from_densities
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.sequences import Sequences


@dataclass(frozen=True)
class Gradients:
    """Of log P(sequence), with every parameter treated as free. The first axis is the sequence."""

    transitions: np.ndarray  # equation 4
    weights: np.ndarray  # equation 5
    means: np.ndarray  # equation 6
    variances: np.ndarray  # the diagonal of equation 7


def sufficient_statistics(model: MixtureHMM, sequences: Sequences, posterior: Posterior) -> np.ndarray:
    """(sequences, states, gaussians, 2 * dimensions + 1): [x, x², 1] summed with the weights γ_t(j, k)."""
    sums = _weighted_sums(posterior.gaussians(), sequences.powers, sequences.bounds)
    return sums.reshape(len(sequences), *model.weights.shape, -1)


@compiled("float32[:,:], float32[:,:], int64[:]", "float64[:,:], float64[:,:], int64[:]", fastmath=True)
def _weighted_sums(weights: np.ndarray, powers: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(bounds) - 1, len(weights), powers.shape[1]))
    for sequence in range(len(bounds) - 1):
        for step in range(bounds[sequence], bounds[sequence + 1]):
            for row in range(len(weights)):
                total, values, weight = sums[sequence, row], powers[step], weights[row, step]
                for index in range(len(values)):
                    total[index] += weight * values[index]
    return sums


def gradients(model: MixtureHMM, sequences: Sequences, posterior: Posterior) -> Gradients:
    moments = sufficient_statistics(model, sequences, posterior)
    occupancy = moments[..., -1:]
    sums, squares = np.split(moments[..., :-1], 2, axis=-1)
    deviations = sums - occupancy * model.means
    scatter = squares - (sums + deviations) * model.means
    return Gradients(
        transitions=posterior.transitions * _reciprocal(model.transitions),
        weights=occupancy[..., 0] * _reciprocal(model.weights),
        means=deviations / model.variances,
        variances=0.5 * (scatter / model.variances - occupancy) / model.variances,
    )


@dataclass(frozen=True)
class ScoreSpace:
    """Maps sequences to vectors: the Modified score if there is a negative model, else the Fisher score.

    A vector is [log-likelihood ratio,] transitions, weights, means[, variances].
    """

    positive: MixtureHMM
    negative: MixtureHMM | None = None
    with_variances: bool = False

    def vectors(self, sequences: Sequences) -> np.ndarray:
        """(sequences, size)"""
        posterior = infer(self.positive, sequences)
        found = gradients(self.positive, sequences, posterior)
        parts = [found.transitions, found.weights, found.means]
        if self.with_variances:
            parts.append(found.variances)
        if self.negative:
            parts.insert(0, posterior.log_likelihoods - infer(self.negative, sequences).log_likelihoods)
        return np.hstack([part.reshape(len(sequences), -1) for part in parts])

    def projection(self, direction: np.ndarray) -> Callable[[Sequences], np.ndarray]:
        """A function equal to `vectors(sequences) @ direction` that never forms the vectors.

        The direction folds into one quadratic for each Gaussian, so that a single matrix product gives
        both models' densities and what each step adds to the score.
        """
        model, negative = self.positive, self.negative
        sizes = [int(negative is not None), model.transitions.size, model.weights.size, model.means.size]
        on_ratio, on_transitions, on_weights, on_means, on_variances = np.split(direction, np.cumsum(sizes))
        per_transition = on_transitions * _reciprocal(model.transitions).ravel()
        linear = on_means.reshape(model.means.shape) / model.variances
        square = np.zeros_like(linear)
        if self.with_variances:
            square = 0.5 * on_variances.reshape(model.means.shape) / model.variances**2
        constant = on_weights.reshape(model.weights.shape) * _reciprocal(model.weights)
        constant += (square * (model.means**2 - model.variances) - linear * model.means).sum(axis=-1)
        per_step = np.concatenate([linear - 2 * square * model.means, square, constant[..., None]], axis=-1)
        rows = model.weights.size
        densities = [each.density_coefficients for each in (model, negative) if each]
        coefficients = np.vstack([per_step.reshape(rows, -1), *densities])

        def project(sequences: Sequences) -> np.ndarray:
            gains, positive_part, negative_part = np.split(evaluate(coefficients, sequences), [rows, 2 * rows])
            posterior = infer_from_densities(model, positive_part, sequences.bounds)
            scores = sequences.totals((posterior.gaussians() * gains).sum(axis=0))
            scores += posterior.transitions.reshape(len(sequences), -1) @ per_transition
            if negative:
                against = infer_from_densities(negative, negative_part, sequences.bounds)
                scores += on_ratio * (posterior.log_likelihoods - against.log_likelihoods)
            return scores

        return project


def _reciprocal(probabilities: np.ndarray) -> np.ndarray:
    """What a model rules out is not a parameter, and has no gradient."""
    return np.divide(1, probabilities, out=np.zeros_like(probabilities), where=probabilities > 0)
