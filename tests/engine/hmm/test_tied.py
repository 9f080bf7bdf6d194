from dataclasses import replace

import numpy as np
import pytest

from shotseek.engine.hmm import tied
from shotseek.engine.hmm.training import Smoothing

SMOOTHING = Smoothing(variance_floor=1e-3, pseudocount=1e-6)
CENTRES = np.array([[4.0, 0], [0, 4], [-3, -3]])


def annotated(count=150):
    """Sequences whose steps come from two states or fewer, and from the last state, which all may take."""
    random = np.random.default_rng(0)
    allowed = np.column_stack([random.random((count, 2)) < 0.5, np.ones(count, bool)])
    states = np.array([random.choice(np.flatnonzero(own), 4).repeat(3) for own in allowed])
    return (CENTRES[states] + random.normal(size=(*states.shape, 2))).astype(np.float32), allowed


@pytest.mark.parametrize("learned", [False, True])
def test_training_raises_the_likelihood_and_finds_each_state_from_sequence_labels_alone(learned):
    values, allowed = annotated()
    model = tied.flat_model(values, allowed, SMOOTHING)
    model = replace(model, transitions=0.1 * np.eye(3) + 0.3) if learned else model
    likelihoods = []
    for _ in range(8):
        counts = tied.expect(model, values, allowed)
        likelihoods.append(counts.log_likelihood)
        model = tied.reestimated(model, counts, SMOOTHING)
    assert np.diff(likelihoods).min() > -0.01
    assert likelihoods[-1] > likelihoods[0] + 500
    assert model.means[:, 0] == pytest.approx(CENTRES, abs=0.25)
    assert (np.diag(model.transitions) > 0.7).all() if learned else (model.transitions == 1 / 3).all()


def test_no_step_goes_to_a_state_that_its_sequence_lacks_however_well_it_fits():
    values, allowed = annotated()
    model = tied.single_gaussians(CENTRES, np.ones((3, 2)))
    disguised = np.where(allowed[:, 0, None, None], values, CENTRES[0]).astype(np.float32)
    honest, tempted = (tied.expect(model, each, allowed) for each in (values, disguised))
    assert tempted.by_sequence[~allowed].max() < 1e-12
    assert tempted.by_sequence.sum(axis=1) == pytest.approx(12, abs=1e-3)
    assert tempted.moments[0] == pytest.approx(honest.moments[0])


def test_growing_gives_each_state_its_own_size_and_keeps_its_mean():
    model = tied.grown(tied.single_gaussians(CENTRES, np.ones((3, 2))), np.array([1, 5, 2]))
    assert list(tied.sizes_of(model)) == [1, 5, 2]
    assert np.einsum("sg,sgd->sd", model.weights, model.means) == pytest.approx(CENTRES)
    assert len(np.unique(model.means[1], axis=0)) > 2
