from dataclasses import fields
from itertools import product

import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from random_hmms import cases, random_model
from scipy.stats import norm

from shotseek.engine.hmm.inference import best_path, infer
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.sequences import Sequences


def every_path(model, steps):
    """Each path with its joint probability, and each Gaussian's share of its state at each step."""
    density = model.weights * norm.pdf(steps[:, None, None], model.means, np.sqrt(model.variances)).prod(axis=-1)
    emission = density.sum(axis=-1)
    paths = np.array(list(product(range(model.states), repeat=len(steps))))
    joint = model.start[paths[:, 0]] * model.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, joint * emission[np.arange(len(steps)), paths].prod(axis=1), density / emission[..., None]


@given(cases())
def test_inference_agrees_with_enumeration_of_all_paths(case):
    model, arrays = case
    sequences = Sequences.of(arrays)
    posterior = infer(model, sequences)
    for index, steps in enumerate(arrays):
        own = slice(*sequences.bounds[index : index + 2])
        paths, joint, shares = every_path(model, steps)
        visits = np.eye(model.states)[paths]
        states = np.einsum("p,pts->ts", joint / joint.sum(), visits)
        moves = np.einsum("p,pti,ptj->ij", joint / joint.sum(), visits[:, :-1], visits[:, 1:])
        prefixes = [every_path(model, steps[: end + 1])[1].sum() for end in range(len(steps))]

        assert_allclose(posterior.log_likelihoods[index], np.log(joint.sum()))
        assert_allclose(posterior.step_log_likelihoods[own].cumsum(), np.log(prefixes))
        assert_allclose(posterior.states[:, own].T, states, atol=1e-12)
        assert_allclose(
            posterior.gaussians()[:, own].T, (states[..., None] * shares).reshape(len(steps), -1), atol=1e-12
        )
        assert_allclose(posterior.transitions[index], moves, atol=1e-12)
        assert_array_equal(best_path(model, posterior)[own], paths[joint.argmax()])


@given(cases(longest=400))
def test_inference_agrees_with_hmmlearn(case):
    model, arrays = case
    posterior = infer(model, Sequences.of(arrays))
    total, states = model.to_hmmlearn().score_samples(np.vstack(arrays), list(map(len, arrays)))
    assert_allclose(posterior.log_likelihoods.sum(), total)
    assert_allclose(posterior.states.T, states, atol=1e-9)


@pytest.mark.parametrize("transitions", [[[0.5, 0.5], [0, 1]], [[0.5, 0.5], [1e-30, 1]]])
def test_a_path_that_looks_hopeless_early_can_still_win(transitions):
    means = np.array([[[0.0]], [[60.0]]])
    model = MixtureHMM(np.array([1.0, 0]), np.array(transitions), np.ones((2, 1)), means, np.ones((2, 1, 1)))
    steps = np.array([[60.0], [60], [0], [0], [0], [0]])
    posterior = infer(model, Sequences.of([steps]))
    total, states = model.to_hmmlearn().score_samples(steps)
    assert_allclose(posterior.log_likelihoods, [total])
    assert_allclose(posterior.states.T, states, atol=1e-9)


def test_batches_cover_every_sequence_once_and_give_the_same_likelihoods():
    random = np.random.default_rng(0)
    model = random_model(random, 2, 2, 3)
    sequences = Sequences.of([random.normal(size=(length, 3)) for length in (5000, 1, 20_000, 300, 9000, 2)])
    batches = sequences.batches()
    assert len(batches) > 2
    joined = np.concatenate([infer(model, batch).log_likelihoods for batch in batches])
    assert_allclose(joined, infer(model, sequences).log_likelihoods)


@given(cases())
def test_a_model_survives_the_trip_through_hmmlearn(case):
    back = MixtureHMM.from_hmmlearn(case[0].to_hmmlearn())
    for field in fields(MixtureHMM):
        assert_array_equal(getattr(back, field.name), getattr(case[0], field.name))


@pytest.mark.parametrize("covariance", ["diag", "spherical"])
def test_a_model_fitted_by_hmmlearn_scores_the_same_here(covariance):
    steps = np.random.default_rng(0).normal(size=(200, 3))
    theirs = GMMHMM(2, 2, covariance_type=covariance, random_state=0, n_iter=3).fit(steps)
    assert_allclose(infer(MixtureHMM.from_hmmlearn(theirs), Sequences.of([steps])).log_likelihoods, theirs.score(steps))


def test_full_covariances_are_refused():
    with pytest.raises(ValueError, match="'full'"):
        MixtureHMM.from_hmmlearn(GMMHMM(covariance_type="full"))
