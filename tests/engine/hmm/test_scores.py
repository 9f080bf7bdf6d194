from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from random_hmms import cases, random_model

from shotseek.engine.hmm.inference import infer
from shotseek.engine.hmm.scores import ScoreSpace, gradients
from shotseek.engine.hmm.sequences import Sequences


@given(cases(longest=8), st.sampled_from(["transitions", "weights", "means", "variances"]))
def test_gradients_agree_with_finite_differences(case, name):
    model, sequences = case[0], Sequences.of(case[1])
    found = getattr(gradients(model, sequences, infer(model, sequences)), name)
    values = getattr(model, name)
    for index in zip(*np.nonzero(values), strict=True):
        nudge = np.zeros_like(values)
        nudge[index] = 1e-6
        above, below = (infer(replace(model, **{name: values + way * nudge}), sequences) for way in (1, -1))
        slope = (above.log_likelihoods - below.log_likelihoods) / 2e-6
        assert_allclose(found[(slice(None), *index)], slope, rtol=1e-4, atol=1e-6)


@given(cases())
def test_the_modified_score_is_the_likelihood_ratio_and_then_the_fisher_score(case):
    positive, arrays = case
    negative = random_model(np.random.default_rng(1), 2, 2, arrays[0].shape[1])
    modified, fisher = (ScoreSpace(positive, other).vectors(Sequences.of(arrays)) for other in (negative, None))
    ratios = [positive.to_hmmlearn().score(steps) - negative.to_hmmlearn().score(steps) for steps in arrays]
    assert_allclose(modified, np.column_stack([ratios, fisher]), atol=1e-9)
    assert fisher.shape[1] == positive.transitions.size + positive.weights.size + positive.means.size


@given(cases(longest=30), st.booleans(), st.booleans())
def test_projection_equals_the_dot_product_with_the_vectors(case, modified, with_variances):
    random = np.random.default_rng(2)
    positive, sequences = case[0], Sequences.of(case[1])
    negative = random_model(random, 2, 1, positive.means.shape[2]) if modified else None
    space = ScoreSpace(positive, negative, with_variances)
    vectors = space.vectors(sequences)
    direction = random.normal(size=vectors.shape[1])
    assert_allclose(space.projection(direction)(sequences), vectors @ direction, atol=1e-8)
