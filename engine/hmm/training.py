"""Starting parameters, and Baum-Welch."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import kmeans_plusplus

from shotseek.engine.hmm.inference import infer
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.parallel import in_threads

_SEEDING_STEPS = 2000  # for each state
_STEPS_PER_GAUSSIAN = 3  # with fewer, the model gets fewer Gaussians
_UNUSED = 1e-6  # a Gaussian with less occupancy than this keeps its parameters


@dataclass(frozen=True)
class Smoothing:
    """What keeps a model from a few frozen steps finite.

    variance_floor: no variance falls below it.
    pseudocount: added to the count of each start, transition and Gaussian that the model allows.
        Equations 4 and 5 divide by these probabilities, so they must not approach zero.
    """

    variance_floor: float
    pseudocount: float


@dataclass(frozen=True)
class Fit:
    model: MixtureHMM
    log_likelihoods: list[float]  # of all the sequences, before each iteration


def initial_model(
    sequences: Sequences, *, states: int, gaussians: int, smoothing: Smoothing, seed: int = 0
) -> MixtureHMM:
    """Give each state an equal stretch of every sequence, in order, and cluster its steps.

    The model is smaller than asked for where the data cannot support it.
    """
    lengths = sequences.lengths
    states = min(states, int(lengths.max()))
    stretch = _stretches(sequences, states)
    random = np.random.default_rng(seed)
    members = [
        sequences.values[random.permutation(np.flatnonzero(stretch == state))[:_SEEDING_STEPS]].astype(float)
        for state in range(states)
    ]
    gaussians = max(1, min(gaussians, min(map(len, members)) // _STEPS_PER_GAUSSIAN))
    means = np.array([_cluster_centres(steps, gaussians, seed) for steps in members])
    variances = np.array([np.maximum(steps.var(axis=0), smoothing.variance_floor) for steps in members])
    stay = max(0.5, 1 - states / lengths.mean())
    return MixtureHMM(
        start=np.full(states, 1 / states),
        transitions=stay * np.eye(states) + (1 - stay) / states,
        weights=np.full((states, gaussians), 1 / gaussians),
        means=means,
        variances=np.repeat(variances[:, None], gaussians, axis=1),
    )


def left_to_right_model(sequences: Sequences, *, states: int, variance: float) -> MixtureHMM:
    """One Gaussian a state, on an equal stretch of every sequence. A state can only stay or pass to the next."""
    states = min(states, int(sequences.lengths.max()))
    members = np.eye(states, dtype=sequences.powers.dtype)[_stretches(sequences, states)].T
    means = (members @ sequences.values / members.sum(axis=1, keepdims=True)).astype(np.float64)[:, None]
    onward = min(0.5, states / sequences.lengths.mean())
    transitions = (1 - onward) * np.eye(states) + onward * np.eye(states, k=1)
    transitions[-1, -1] = 1
    return MixtureHMM(np.eye(states)[0], transitions, np.ones((states, 1)), means, np.full_like(means, variance))


def _stretches(sequences: Sequences, count: int) -> np.ndarray:
    lengths = sequences.lengths
    position = np.arange(lengths.sum()) - np.repeat(sequences.bounds[:-1], lengths)
    return position * count // np.repeat(lengths, lengths)


def _cluster_centres(steps: np.ndarray, count: int, seed: int) -> np.ndarray:
    """One round of k-means. Baum-Welch does the rest."""
    centres, _ = kmeans_plusplus(steps, count, random_state=seed)
    nearest = cdist(steps, centres, "sqeuclidean").argmin(axis=1)
    for cluster in np.unique(nearest):
        centres[cluster] = steps[nearest == cluster].mean(axis=0)
    return centres


def baum_welch(
    model: MixtureHMM,
    sequences: Sequences,
    *,
    iterations: int,
    smoothing: Smoothing,
    before_iteration: Callable[[int], None] = lambda _: None,
) -> Fit:
    batches = sequences.batches()
    mapped: Callable = in_threads if len(batches) > 1 else map
    history = []
    for iteration in range(iterations):
        before_iteration(iteration)
        parts = zip(*mapped(partial(_expect, model), batches), strict=True)
        log_likelihood, starts, transitions, moments = (np.sum(part, axis=0) for part in parts)
        history.append(float(log_likelihood))
        model = maximise(model, starts, transitions, moments, smoothing)
    return Fit(model, history)


def _expect(model: MixtureHMM, batch: Sequences) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    posterior = infer(model, batch)
    return (
        posterior.log_likelihoods.sum(),
        posterior.states[:, batch.bounds[:-1]].sum(axis=1),
        posterior.transitions.sum(axis=0),
        (posterior.gaussians() @ batch.powers).astype(np.float64),
    )


def maximise(
    model: MixtureHMM, starts: np.ndarray, transitions: np.ndarray, moments: np.ndarray, smoothing: Smoothing
) -> MixtureHMM:
    """The next model, from expected counts and each Gaussian's Σ γ [x, x², 1]."""
    moments = moments.reshape(*model.weights.shape, -1)
    occupancy = moments[..., -1:]
    means, squares = np.split(moments[..., :-1] / np.maximum(occupancy, _UNUSED), 2, axis=-1)
    variances = np.maximum(squares - means**2, smoothing.variance_floor)
    return MixtureHMM(
        start=_normalise(starts, model.start, smoothing),
        transitions=_normalise(transitions, model.transitions, smoothing),
        weights=_normalise(occupancy[..., 0], model.weights, smoothing),
        means=np.where(occupancy > _UNUSED, means, model.means),
        variances=np.where(occupancy > _UNUSED, variances, model.variances),
    )


def _normalise(counts: np.ndarray, previous: np.ndarray, smoothing: Smoothing) -> np.ndarray:
    """Counts to probabilities. What was impossible stays so, and a row with no counts stays as it was."""
    counts = np.where(previous > 0, counts + smoothing.pseudocount, 0)
    total = counts.sum(axis=-1, keepdims=True)
    return np.divide(counts, total, out=previous.copy(), where=total > 0)
