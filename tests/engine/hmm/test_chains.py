from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from shotseek.engine.hmm.chains import Chains


def random_chains(random):
    sizes = random.integers(1, 3, 2)
    chains = Chains.of(sizes, random.uniform(1, 6, 2), random.uniform(0, 1, (2, 2)) * [[random.integers(2), 1], [1, 0]])
    transitions = np.zeros((sizes.sum(), sizes.sum()))
    transitions[chains.sources, chains.targets] = chains.chances
    return chains, transitions


@pytest.mark.parametrize("seed", range(8))
def test_posteriors_and_the_path_equal_trying_every_path(seed):
    random = np.random.default_rng(seed)
    chains, transitions = random_chains(random)
    evidence, steps = random.normal(0, 2, (5, len(transitions))), np.arange(5)
    paths = np.array(list(product(range(len(transitions)), repeat=5)))
    priors = np.array([np.prod([transitions[move] for move in pairwise(path)]) for path in paths])
    chances = priors * np.exp(evidence[steps, paths].sum(axis=1))
    expected = np.array([np.bincount(paths[:, step], chances) for step in steps]) / chances.sum()
    assert_allclose(transitions.sum(axis=1), 1)
    assert_allclose(posteriors := chains.posteriors(evidence), expected, atol=1e-6)
    rewards = (chains.by_class(posteriors)[:, chains.classes] + posteriors)[steps, paths].sum(axis=1)
    assert chains.path(posteriors).tolist() == paths[np.argmax(rewards * (priors > 0))].tolist()


def test_a_class_lasts_as_long_as_it_was_told_to():
    chains = Chains.of(np.array([4, 1]), np.array([20.0, 60.0]), np.array([[0, 1], [1, 0]]))
    assert_allclose(chains.by_class(chains.posteriors(np.zeros((2000, 5))))[1000], [0.25, 0.75], atol=1e-6)


def test_evidence_that_no_path_can_follow_still_gives_one():
    chains = Chains.of(np.array([4, 4]), np.array([1e5, 1e5]), np.array([[0, 1], [1, 0]]))
    posteriors = chains.posteriors(1e4 * np.eye(8)[np.random.default_rng(0).integers(8, size=5000)])
    assert_allclose(posteriors.sum(axis=1), 1)
    assert set(np.diff(chains.path(posteriors))) <= {0, 1, -7}
