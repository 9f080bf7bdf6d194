from statistics import harmonic_mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.concepts.images import Images, Labelled
from shotseek.engine.concepts.ranks import KeyframeRanks, average_precisions


def by_harmonic_rank(scores, firsts, ends):
    return KeyframeRanks(scores).of_runs(firsts, ends)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=8), st.integers(0, 2**16))
def test_a_shots_rank_is_the_harmonic_mean_of_its_keyframes_ranks(lengths, seed):
    ends = np.cumsum(lengths)
    ranks = np.random.default_rng(seed).permutation(ends[-1]) + 1.0
    expected = [-harmonic_mean(each.tolist()) for each in np.split(ranks, ends[:-1])]
    assert by_harmonic_rank(-ranks, ends - lengths, ends) == pytest.approx(expected)


def test_ranks_decide_and_not_the_size_of_the_scores():
    """Ranks 1 and 6 make 1.7, ranks 2 and 3 make 2.4, and ranks 4 and 5 make 4.4."""
    scores = by_harmonic_rank(np.array([0.9, -50, 0.89, 0.88, 0.87, 0.86]), np.array([0, 2, 4]), np.array([2, 4, 6]))
    assert scores[0] > scores[1] > scores[2]


def test_equal_keyframes_give_equal_shots():
    assert list(by_harmonic_rank(np.full(4, 0.25), np.array([0, 1]), np.array([1, 4]))) == [0.25, 0.25]


@pytest.mark.parametrize(("labelled_without", "expected"), [(6, 1), (1, 1 / 3)])
def test_unlabelled_shots_count_as_misses_only_for_lack_of_labelled_ones(labelled_without, expected):
    """Two unlabelled shots rank first, then the labelled match."""
    places = np.arange(3 + labelled_without)
    check = Labelled(Images(places, places, places), (places == 2)[:, None], places >= 2, places, places)
    assert average_precisions(-places[:, None] * 1.0, check) == pytest.approx([expected])
