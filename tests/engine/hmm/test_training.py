import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from random_hmms import cases, random_model

from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.scores import ScoreSpace
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.hmm.training import Smoothing, baum_welch, initial_model

PLAIN = Smoothing(variance_floor=1e-3, pseudocount=0)


@given(cases(longest=60))
def test_the_likelihood_never_falls_and_rows_sum_to_one(case):
    fit = baum_welch(case[0], Sequences.of(case[1]), iterations=8, smoothing=PLAIN)
    assert np.diff(fit.log_likelihoods).min() > -1e-6
    for probabilities in (fit.model.start, fit.model.transitions, fit.model.weights):
        assert_allclose(probabilities.sum(axis=-1), 1)
    assert not fit.model.transitions[case[0].transitions == 0].any()


def test_an_iteration_agrees_with_hmmlearn():
    random = np.random.default_rng(0)
    model, arrays = random_model(random, 3, 2, 4), [random.normal(size=(length, 4)) for length in (90, 40, 70)]
    ours = baum_welch(model, Sequences.of(arrays), iterations=1, smoothing=PLAIN).model
    peer = model.to_hmmlearn().set_params(n_iter=1)
    theirs = MixtureHMM.from_hmmlearn(peer.fit(np.vstack(arrays), [90, 40, 70]))
    for name in ("start", "transitions", "weights", "means"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9)
    # hmmlearn measures the spread about the old means.
    assert_allclose(ours.variances + (ours.means - model.means) ** 2, theirs.variances, atol=1e-9)


def test_it_recovers_two_phases_in_their_order():
    random = np.random.default_rng(0)
    arrays = [np.vstack([random.normal(3, 1, (n, 2)), random.normal(-2, 0.5, (50 - n, 2))]) for n in range(10, 30)]
    sequences = Sequences.of(arrays)
    start = initial_model(sequences, states=2, gaussians=1, smoothing=PLAIN)
    model = baum_welch(start, sequences, iterations=10, smoothing=PLAIN).model
    assert_allclose(model.means[:, 0], [[3, 3], [-2, -2]], atol=0.15)
    assert_allclose(model.variances[:, 0], [[1, 1], [0.25, 0.25]], rtol=0.2)
    assert_allclose(model.transitions, [[1 - 1 / 19.5, 1 / 19.5], [0, 1]], atol=0.01)


@pytest.mark.parametrize(("steps", "shape"), [(1, (1, 1)), (2, (2, 1)), (13, (2, 2)), (60, (2, 4))])
def test_frozen_or_short_input_gives_a_smaller_finite_model(steps, shape):
    smoothing, frozen = Smoothing(0.1, 1), Sequences.of([np.full((steps, 5), 7, np.float32)])
    start = initial_model(frozen, states=2, gaussians=4, smoothing=smoothing)
    model = baum_welch(start, frozen, iterations=10, smoothing=smoothing).model
    assert model.weights.shape == shape
    assert_allclose(model.variances, 0.1)
    assert np.isfinite(ScoreSpace(model, model, True).vectors(Sequences.of([np.full((9, 5), -1e4, np.float32)]))).all()


def test_a_state_that_is_never_entered_keeps_its_parameters():
    means = np.array([[[0.0]], [[1e3]]])
    model = MixtureHMM(np.full(2, 0.5), np.full((2, 2), 0.5), np.ones((2, 1)), means, np.ones((2, 1, 1)))
    trained = baum_welch(model, Sequences.of([np.zeros((9, 1))]), iterations=3, smoothing=PLAIN).model
    assert_allclose(trained.transitions.sum(axis=1), 1)
    assert trained.means[1, 0, 0] == 1e3
