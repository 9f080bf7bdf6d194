"""Choosing for each query, by how well the other examples retrieve one that is left out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.search.auto import order
from shotseek.engine.search.auto.pooling import is_pooled
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vocabulary import STEP_SIZE
from shotseek.engine.streams.registry import shares, stream_of
from shotseek.engine.streams.stream import Source

Weights = dict[str, float]  # by share

_STATES = (3, 2, 4)  # the usual first
_DIMENSIONS = (STEP_SIZE, 24)
_SWITCHING_GAIN = 1.3  # a few examples favour some model by chance, so another must be this much better
_LEAST_SEPARATION = 0.5
_SHARED_ORDER = 0.5  # a cosine between the examples' score vectors
_SHARED_MEAN = 1.5  # a separation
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


def usual_weights(settings: Settings, known: Collection[str]) -> Weights:
    """What one example gets, and what a few are pulled toward. `known` are the shares whose streams there are."""
    return with_fixed({name: shares()[name].usual for name in usable_shares(settings, known)}, settings)


def usable_shares(settings: Settings, known: Collection[str]) -> list[str]:
    """It refuses settings that need one that is not known."""
    usable = [name for name in settings.weighted if name in known]
    for name in settings.weighted:
        if name not in known and (settings.weights.get(name) or not any(settings.weights.get(n, 1) for n in usable)):
            embedded = stream_of(name).source is Source.NETWORK
            remedy = (
                "the neural extra has embedded the footage" if embedded else "`shotseek check` has added its stream"
            )
            raise ShotseekError(f"{name.capitalize()} cannot count until {remedy}.")
    return usable


def with_fixed(weights: Weights, settings: Settings) -> Weights:
    """Every share, summing to 1: those that the user fixed, and the rest in the proportions given."""
    free = {name: weight for name, weight in weights.items() if name not in settings.weights}
    scale = max(0.0, 1 - sum(settings.weights.values())) / (sum(free.values()) or 1)
    found = {name: settings.weights.get(name, scale * free.get(name, 0)) for name in shares()}
    return {name: float(weight / sum(found.values())) for name, weight in found.items()}


def choose_weights(to_examples: Mapping[str, np.ndarray], settings: Settings) -> Weights:
    """Fisher's discriminant on the shares' held-out scores, shrunk toward the usual ones.

    Each kernel is (training set, examples), with the examples first. A share counts for what it adds: one that
    repeats another, or on which the examples disagree, counts for less.
    """
    # How far the examples lie from the library's mean, in a pooled stream. It is 0 where they lack it.
    unusual = {name: min(1.0, float(np.diagonal(own).mean())) for name, own in to_examples.items() if is_pooled(name)}
    usual = usual_weights(settings, [name for name in to_examples if unusual.get(name, 1) > 0])
    trained, examples = to_examples[ORDER.name].shape
    if min(examples, trained - examples) < 2:  # nothing can be left out, and among look-alikes, looks say little
        kept = {name: weight * unusual.get(name, 1) * shares()[name].untested for name, weight in usual.items()}
        return with_fixed(kept, settings)
    used = [name for name, weight in usual.items() if weight > 0]
    held = HeldOut.of(np.array([to_examples[name] for name in used], np.float64))
    guess = np.array([usual[name] for name in used]) * (np.maximum(held.separations, 0) + _LEAST_SEPARATION)
    for place, name in enumerate(used):
        if is_pooled(name):  # examples that are alike only in what they do must not be matched by who does it, or where
            guess[place] *= np.clip(held.separations[place] / _SHARED_MEAN, 0.1, 1)
        elif name == ORDER.name:  # repeated actions start at any phase, and then the examples share no order
            guess[place] *= np.clip(held.gaps[place] / _SHARED_ORDER, 0.1, 1)
    guess /= guess.sum()
    scatter = np.atleast_2d(np.cov(held.negatives) + np.cov(held.positives) / 2)
    gap, spread = guess @ held.gaps, guess @ scatter @ guess
    if gap > 0 and spread > 1e-9:
        pull = np.diag(spread / guess / _TRUST)
        guess = np.maximum(np.linalg.solve(scatter + pull, held.gaps * spread / gap + pull @ guess), 0.02 * guess)
    return with_fixed(dict(zip(used, (guess * _earned(used, held.separations)).tolist(), strict=True)), settings)


def as_earned(weights: Weights, to_examples: Mapping[str, np.ndarray]) -> Weights:
    """The kernels are as for `choose_weights`."""
    kernels = np.array(list(to_examples.values()), np.float64)
    if min(kernels.shape[2], kernels.shape[1] - kernels.shape[2]) < 2:
        return weights
    kept = _earned(list(to_examples), HeldOut.of(kernels).separations)
    return {name: weights[name] * own for name, own in zip(to_examples, kept.tolist(), strict=True)}


def _earned(used: list[str], separations: np.ndarray) -> np.ndarray:
    """How much of its share each keeps. A room's looks or its hum set examples apart from much of a library by chance,
    so such a stream counts in full only if it picks them out as well as any other kind does.
    """
    incidental = np.array([stream_of(name).incidental for name in used])
    marks = np.maximum(separations, 0) + _LEAST_SEPARATION
    rival = marks[~incidental].max(initial=_LEAST_SEPARATION)
    return np.where(incidental, np.minimum(marks / rival, 1) ** 2, 1)


def weighted_sum(kernels: Mapping[str, np.ndarray], weights: Weights) -> np.ndarray:
    return np.tensordot([weights[name] for name in kernels], list(kernels.values()), axes=1)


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
