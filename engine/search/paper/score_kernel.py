"""The paper's Fisher and Modified score kernels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.scores import ScoreSpace
from shotseek.engine.hmm.training import Smoothing, baum_welch, initial_model
from shotseek.engine.library.rows import Runs
from shotseek.engine.parallel import serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.search.paper.observations import Observations
from shotseek.engine.search.paper.svm import PAPER_C, train_svm
from shotseek.engine.search.settings import Settings

STATES = 2
ITERATIONS = 10
SMOOTHING = Smoothing(variance_floor=0.5, pseudocount=1.0)  # the library's variance is 1


@dataclass(frozen=True)
class ScoreKernel:
    decide: Callable[[Runs], np.ndarray]
    positive: MixtureHMM
    negative: MixtureHMM


@serial_blas
def train_score_kernel(
    observations: Observations, positives: Runs, negatives: Runs, settings: Settings, progress: Progress
) -> ScoreKernel:
    """The Fisher kernel has no use for the negative HMM, but the evidence shown beside a ranking has."""
    positive = _train(observations, positives, settings.states or STATES, settings.gaussians, "positive", progress)
    negative = _train(
        observations, negatives, settings.states or STATES, settings.negative_gaussians, "negative", progress
    )
    space = ScoreSpace(positive, None if settings.method == "fisher" else negative, settings.covariance_gradients)

    def vectors_of(ranges: Runs) -> np.ndarray:
        return space.vectors(observations.sequences(ranges))

    wanted, unwanted = (
        observations.each_batch(vectors_of, ranges, progress, "Computing score vectors")
        for ranges in (positives, negatives)
    )
    scale = _information_scale(np.vstack([wanted, unwanted])) if settings.diagonal_information else 1.0
    svm = train_svm(wanted * scale, unwanted * scale, c=settings.c or PAPER_C, progress=progress)
    project = space.projection(svm.direction * scale)
    return ScoreKernel(lambda ranges: project(observations.sequences(ranges)) + svm.bias, positive, negative)


def _train(
    observations: Observations, ranges: Runs, states: int, gaussians: int, name: str, progress: Progress
) -> MixtureHMM:
    def report(iteration: int) -> None:
        stage = f"Training the {name} HMM, iteration {iteration + 1} of {ITERATIONS}"
        progress.report(stage, iteration / ITERATIONS)

    report(0)
    sequences = observations.sequences(ranges)
    model = initial_model(sequences, states=states, gaussians=gaussians, smoothing=SMOOTHING)
    return baum_welch(model, sequences, iterations=ITERATIONS, smoothing=SMOOTHING, before_iteration=report).model


def _information_scale(vectors: np.ndarray) -> np.ndarray:
    """The inverse root of the information matrix's diagonal, estimated from the training vectors."""
    spread = vectors.std(axis=0)
    return np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6 * spread.max())
