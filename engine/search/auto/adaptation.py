"""Choosing for each query, by how well the other examples retrieve one that is left out."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.search.auto import order
from shotseek.engine.search.settings import WEIGHTED, Settings
from shotseek.engine.streams.local.vocabulary import STEP_SIZE

# The shares that one example gets, and that a few are pulled toward.
_USUAL = {"motion": 0.34, "rhythm": 0.11, "shape": 0.09, "direction": 0.11, "scene": 0.1, "camera": 0.05, "order": 0.2}
_USUAL |= {"appearance": 0.5}  # on top of the others, where there are embeddings
_STATES = (3, 2, 4)  # the usual first
_DIMENSIONS = (STEP_SIZE, 24)
_SWITCHING_GAIN = 1.3  # a few examples favour some model by chance, so another must be this much better
_LEAST_SEPARATION = 0.5
_SHARED_ORDER = 0.5  # a cosine between the examples' score vectors
_SHARED_LOOKS = 1.5  # a separation
_TRUST = 0.7  # in the examples' covariances, against the usual shares


@dataclass(frozen=True)
class HeldOut:
    """Mean kernel values to the examples, (kernels, items): of each example to the others, and of each negative."""

    positives: np.ndarray
    negatives: np.ndarray

    @classmethod
    def of(cls, to_examples: np.ndarray) -> "HeldOut":
        """From (kernels, training set, examples), where the examples come first in the training set."""
        count = to_examples.shape[2]
        among = to_examples[:, :count]
        others = (among.sum(axis=2) - np.diagonal(among, axis1=1, axis2=2)) / (count - 1)
        return cls(others, to_examples[:, count:].mean(axis=2))

    @property
    def gaps(self) -> np.ndarray:
        return self.positives.mean(axis=1) - self.negatives.mean(axis=1)

    @property
    def separations(self) -> np.ndarray:
        return self.gaps / (self.negatives.std(axis=1) + 1e-2)


def usual_weights(settings: Settings, *, looks: bool) -> np.ndarray:
    """`looks` is whether the examples have embeddings."""
    usable = [name for name in settings.weighted if looks or name != "appearance"]
    weights = np.array([_USUAL[name] * (name in usable) for name in WEIGHTED])
    if not looks and (settings.weights.get("appearance") or not any(settings.weights.get(name, 1) for name in usable)):
        raise ShotseekError("Appearance cannot count until the neural extra has embedded the footage.")
    return with_fixed(weights, settings)


def with_fixed(weights: np.ndarray, settings: Settings) -> np.ndarray:
    """Shares that sum to 1: those that the user fixed, and the rest in the proportions given."""
    fixed = np.array([settings.weights.get(name, 0.0) for name in WEIGHTED])
    unfixed = np.array([name not in settings.weights for name in WEIGHTED])
    free = weights * unfixed
    shares = fixed + free * max(0.0, 1 - fixed.sum()) / (free.sum() or 1)
    return shares / shares.sum()


def choose_weights(to_examples: np.ndarray, settings: Settings) -> np.ndarray:
    """Fisher's discriminant on the streams' held-out scores, shrunk toward the usual shares.

    A stream counts for what it adds: one that repeats another, or on which the examples disagree, counts for less.
    """
    unusual_looks = min(1.0, float(np.diagonal(to_examples[-2]).mean()))
    usual = usual_weights(settings, looks=unusual_looks > 0)
    if min(to_examples.shape[2], to_examples.shape[1] - to_examples.shape[2]) < 2:
        usual[-2] *= unusual_looks  # nothing can be left out, and in a library of look-alikes, looks say little
        return with_fixed(usual, settings)
    used = usual > 0
    held = HeldOut.of(to_examples[used].astype(np.float64))
    guess = usual[used] * (np.maximum(held.separations, 0) + _LEAST_SEPARATION)
    if used[-2]:  # examples that are alike only in what they do must not be matched by who does it, or where
        place = used[:-2].sum()
        guess[place] *= np.clip(held.separations[place] / _SHARED_LOOKS, 0.1, 1)
    if used[-1]:  # repeated actions start at any phase, and then the examples share no order
        guess[-1] *= np.clip(held.gaps[-1] / _SHARED_ORDER, 0.1, 1)
    guess /= guess.sum()
    scatter = np.atleast_2d(np.cov(held.negatives) + np.cov(held.positives) / 2)
    gap, spread = guess @ held.gaps, guess @ scatter @ guess
    weights = np.zeros(len(WEIGHTED))
    weights[used] = guess
    if gap > 0 and spread > 1e-9:
        pull = np.diag(spread / guess / _TRUST)
        solved = np.linalg.solve(scatter + pull, held.gaps * spread / gap + pull @ guess)
        weights[used] = np.maximum(solved, 0.02 * guess)
    return with_fixed(weights, settings)


def choose_model(positives: Sequences, training: Sequences, settings: Settings) -> tuple[MixtureHMM, int]:
    """The positive HMM, and how many of the steps' dimensions its score vectors keep."""
    all_states = (settings.states,) if settings.states else _STATES
    all_dimensions = (settings.dimensions,) if settings.dimensions else _DIMENSIONS
    if min(len(positives), len(training) - len(positives)) < 2:
        return order.train(positives, all_states[0]), all_dimensions[0]
    options = []
    for states in all_states:
        model = order.train(positives, states)
        fisher = order.fisher_part(model, training)[0]
        fisher -= fisher.mean(axis=0)
        for dimensions in all_dimensions:
            vectors = order.unit_rows(fisher[..., :dimensions].reshape(len(training), -1))
            separation = max(0.0, HeldOut.of((vectors @ vectors[: len(positives)].T)[None]).separations[0])
            changes = (states != all_states[0]) + (dimensions != all_dimensions[0])
            options.append((separation / _SWITCHING_GAIN**changes, model, dimensions))
    return max(options, key=lambda option: option[0])[1:]
