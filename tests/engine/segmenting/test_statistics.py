import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from shotseek.engine.segmenting import statistics
from shotseek.engine.segmenting.statistics import Statistics


def steps(seed, count=120):
    random = np.random.default_rng(seed)
    shares = np.eye(6, 5)[random.integers(6, size=count)]  # a sixth are unknown
    return np.column_stack(
        [shares @ random.normal(size=(5, 7)) + random.normal(size=(count, 7)), np.ones(count)]
    ), shares


@pytest.mark.parametrize("seed", range(3))
def test_passages_add_up_to_ridge_regression_on_the_known_steps(seed, monkeypatch):
    features, shares = steps(seed)
    parts = [Statistics.of(features[part], shares[part], np.array([25, 35])) for part in (slice(60), slice(60, None))]
    whole, penalties = Statistics.of(features, shares, np.array([25, 35, 25, 35])), np.full(8, 3.0)
    assert_allclose((parts[0] + parts[1]).regression(penalties), whole.regression(penalties), atol=1e-4)
    monkeypatch.setattr(statistics, "_TAKES_SAY", 0)
    known = shares.any(axis=1)
    expected = Ridge(3, fit_intercept=False).fit(features[known], shares[known]).coef_.T
    assert_allclose(whole.regression(penalties), expected, atol=1e-4)


def test_a_feature_that_differs_from_take_to_take_counts_for_less():
    """Both features tell the label as well as each other, step by step."""
    random, takes = np.random.default_rng(0), np.repeat(np.arange(40), 50)
    labelled = random.integers(2, size=len(takes))
    features = np.column_stack(
        [labelled + random.normal(size=2000), labelled + random.normal(size=40)[takes], takes * 0 + 1]
    )
    steady, drifting, _ = Statistics.of(features, np.eye(5)[4 - 4 * labelled], np.full(40, 50)).regression(np.ones(3))[
        :, 0
    ]
    assert steady > 2 * drifting > 0
