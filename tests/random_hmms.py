"""Random HMMs and sequences, as Hypothesis strategies."""

import numpy as np
from hypothesis import strategies as st

from shotseek.engine.hmm.model import MixtureHMM


def random_model(random, states, gaussians, dimensions, *, left_to_right=False):
    start, transitions = random.dirichlet(np.full(states, 4)), random.dirichlet(np.full(states, 4), states)
    if left_to_right:
        start, transitions = np.eye(states)[0], np.triu(transitions) / np.triu(transitions).sum(1, keepdims=True)
    shape = (states, gaussians, dimensions)
    weights = random.dirichlet(np.full(gaussians, 4), states)
    return MixtureHMM(start, transitions, weights, random.normal(size=shape), random.uniform(0.4, 2, shape))


@st.composite
def cases(draw, longest=5):
    """A model, and a list of sequences for it."""
    random = np.random.default_rng(draw(st.integers(0, 2**16)))
    states, gaussians, dimensions = (draw(st.integers(1, 3)) for _ in range(3))
    model = random_model(random, states, gaussians, dimensions, left_to_right=draw(st.booleans()))
    lengths = draw(st.lists(st.integers(1, longest), min_size=1, max_size=3))
    return model, [1.5 * random.normal(size=(length, dimensions)) for length in lengths]
