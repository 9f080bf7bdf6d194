import numpy as np
import pytest
from scipy.stats import permutation_test

from shotseek.engine.evaluation import randomisation
from shotseek.engine.evaluation.measures import average_precision
from shotseek.engine.evaluation.randomisation import p_over_items, p_over_topics


@pytest.mark.parametrize(("topics", "tolerance"), [(7, 1e-9), (15, 0.02)])
def test_the_test_over_topics_is_scipys(topics, tolerance):
    first, second = np.random.default_rng(topics).random((2, topics))
    exact = permutation_test([first - second], np.mean, permutation_type="samples", n_resamples=np.inf)
    assert p_over_topics(first, second) == pytest.approx(exact.pvalue, abs=tolerance)


def pair(seed, gain):
    random, relevant = np.random.default_rng(seed), np.arange(120) < 15
    shared = random.normal(size=120) + relevant
    return [np.argsort(-shared - random.normal(size=120) - each * relevant) for each in (0, gain)]


def test_equal_methods_seldom_differ_and_a_real_gain_shows(monkeypatch):
    monkeypatch.setattr(randomisation, "_SWAPS", 200)
    alike, unlike = ([p_over_items(*pair(seed, gain), 15) for seed in range(30)] for gain in (0, 3))
    assert np.mean(np.less(alike, 0.05)) < 0.2
    assert np.mean(np.less(unlike, 0.05)) > 0.8


def test_the_same_ranking_or_an_empty_one_differs_from_itself_in_nothing():
    for ranking in (pair(0, 0)[0], np.empty(0, int)):
        assert p_over_items(ranking, ranking, 15) == 1


def test_the_gap_that_is_tested_is_that_in_ap_however_few_ranks_are_swapped(monkeypatch):
    monkeypatch.setattr(randomisation, "_SWAPPED_RANKS", 10)
    monkeypatch.setattr(randomisation, "_share_as_large", lambda gaps: gaps[0] / 15)
    first, second = pair(1, 1)
    gap = average_precision(first < 15) - average_precision(second[:50] < 15, 15)
    assert p_over_items(first, second[:50], 15) == pytest.approx(gap)
