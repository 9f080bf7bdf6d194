"""The annotator against a sum over every path, on images of a few blocks."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from random_hmms import random_model
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from shotseek.engine.concepts.annotator import Annotator, SourceStream, TextStream
from shotseek.engine.concepts.images import Images
from shotseek.engine.concepts.latent import LatentSpace
from shotseek.engine.concepts.visual import Decorrelation
from shotseek.engine.hmm import tied
from shotseek.engine.streams.blocks import COLUMNS, DIMENSIONS

TEXTS = ["red car on a road", "a red boat", "boat on the sea", "car on the road"]
PLAIN = Decorrelation(np.zeros(DIMENSIONS, np.float32), np.eye(DIMENSIONS, 2, dtype=np.float32), np.ones(2))


def images_of(random, blocks):
    """One with words from a known source, and one with neither."""
    values = random.normal(size=(2, blocks, DIMENSIONS)).astype(np.float16)
    return Images(values, np.array([TEXTS[0], ""], object), np.array(["news", "unheard of"], object))


def uniform(model):
    shares = np.full((model.states, model.states), 1 / model.states)
    return replace(model, start=shares[0], transitions=shares)


def log_densities(model, values):
    """(steps, states)"""
    each = norm.logpdf(np.float64(values)[:, None, None], model.means, np.sqrt(model.variances)).sum(axis=-1)
    return logsumexp(each, b=model.weights, axis=-1)


def every_path(model, emissions):
    """(paths, steps), and each one's log probability."""
    paths = np.array(list(product(range(model.states), repeat=len(emissions))))
    moves = np.log(model.start[paths[:, 0]]) + np.log(model.transitions[paths[:, :-1], paths[:, 1:]]).sum(axis=1)
    return paths, moves + emissions[np.arange(len(emissions)), paths].sum(axis=1)


def occupancy(paths, logarithms, states):
    """(states, steps)"""
    return np.array([softmax(logarithms) @ (paths == state) for state in range(states)])


def assert_agrees(annotator, images, expected_emissions):
    emissions = annotator.emissions(images)
    for image, expected in enumerate(expected_emissions):
        paths, logarithms = every_path(annotator.model, expected)
        posteriors = occupancy(paths, logarithms, annotator.model.states)
        assert annotator.posteriors(emissions)[:, image] == pytest.approx(posteriors, abs=1e-4)
        assert annotator.scores(images)[image] == pytest.approx(posteriors[:-1].mean(axis=1), abs=1e-4)
        assert list(annotator.alignment(emissions)[image]) == list(paths[logarithms.argmax()])


@pytest.mark.parametrize("seed", range(3))
def test_the_baseline_with_the_papers_scale(seed):
    random = np.random.default_rng(seed)
    model, images = uniform(random_model(random, 3, 2, 2)), images_of(random, 5)
    assert_agrees(Annotator(PLAIN, model), images, [0.5 * log_densities(model, each[:, :2]) for each in images.blocks])


@pytest.mark.parametrize("own_gaussians", [False, True])
def test_rows(own_gaussians):
    random = np.random.default_rng(4)
    model, images = uniform(random_model(random, 2, 2, 2)), images_of(random, 2 * COLUMNS)
    by_row = [random_model(random, 2, 2, 2) for _ in range(2)] if own_gaussians else None
    priors = np.log([[0.8, 0.2], [0.1, 0.9]])
    expected = [
        np.vstack([log_densities((by_row or [model] * 2)[row], rows[row, :, :2]) + priors[row] for row in range(2)])
        for rows in images.blocks.reshape(2, 2, COLUMNS, -1)
    ]
    assert_agrees(Annotator(PLAIN, model, row_priors=priors, row_models=by_row, visual_scale=1.0), images, expected)


@pytest.mark.parametrize("seed", range(3))
def test_learned_transitions_with_text_and_source(seed):
    random, space = np.random.default_rng(seed), LatentSpace.of(TEXTS)
    model, images = random_model(random, 3, 2, 2), images_of(random, 6)
    said = space.vectors(images)[:1]
    text = TextStream(space, random_model(random, 3, 1, said.shape[1]))
    source = SourceStream(np.array(["film", "news"]), np.log(random.dirichlet([2, 2], 3)))
    expected = [0.7 * log_densities(model, each[:, :2]) for each in images.blocks]
    expected[0] += 0.2 * log_densities(text.gaussians, said) + 0.7 * source.log_shares[:, 1]
    assert_agrees(Annotator(PLAIN, model, text=text, source=source, visual_scale=0.7, text_scale=0.2), images, expected)


@pytest.mark.parametrize("learned", [False, True])
def test_training_counts_only_the_paths_through_an_images_own_concepts(learned):
    random = np.random.default_rng(5)
    model = random_model(random, 3, 2, 2)
    model, values = model if learned else uniform(model), random.normal(size=(3, 5, 2)).astype(np.float32)
    allowed = np.array([[1, 0, 1], [0, 0, 1], [1, 1, 1]], bool)
    counts, total, transitions = tied.expect(model, values, allowed), 0, np.zeros((3, 3))
    for image, own in enumerate(allowed):
        paths, logarithms = every_path(model, log_densities(model, values[image]))
        paths, logarithms = (each[own[paths].all(axis=1)] for each in (paths, logarithms))
        assert counts.by_sequence[image] == pytest.approx(occupancy(paths, logarithms, 3).sum(axis=1), abs=1e-4)
        total += logsumexp(logarithms)
        np.add.at(transitions, (paths[:, :-1], paths[:, 1:]), softmax(logarithms)[:, None])
    assert counts.log_likelihood == pytest.approx(total, abs=1e-3)
    assert counts.transitions == pytest.approx(transitions * learned, abs=1e-4)
