import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ir_measures import AP, IPrec, P

from shotseek.engine.evaluation.measures import CUTOFFS, Measures, trec_order

TREC_EVAL = [AP, *(P @ rank for rank in CUTOFFS), *(IPrec @ (level / 10) for level in range(11))]


def topic(seed, score_levels):
    """Some relevant documents are not ranked. Scores tie, some of them only in single precision."""
    random = np.random.default_rng(seed)
    ids = random.permutation(1200)[: random.integers(1, 200)] * random.choice([1, 1001])
    relevant = {int(ids[0]), *ids[random.random(len(ids)) < random.random() / 2].tolist()}
    ids = random.permutation(ids)[: random.integers(1, len(ids) + 1)]
    return ids, 1 + random.integers(0, score_levels, len(ids)) + 1e-12 * random.random(len(ids)), relevant


def ours(ids, scores, relevant, top=None):
    return Measures.of(np.isin(ids[trec_order(scores, ids)][:top], list(relevant)), len(relevant))


def theirs(measures, topics):
    qrels = {str(name): dict.fromkeys(map(str, each[2]), 1) for name, each in enumerate(topics)}
    run = {str(name): dict(zip(map(str, each[0]), each[1].tolist(), strict=True)) for name, each in enumerate(topics)}
    return list(map(ir_measures.pytrec_eval.calc_aggregate(measures, qrels, run).get, measures))


@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=4), st.sampled_from([1, 3, 20, 10**6]))
def test_measures_agree_with_trec_eval(seeds, score_levels):
    topics = [topic(seed, score_levels) for seed in seeds]
    mean = Measures.over([ours(*each) for each in topics])
    assert [mean.average_precision, *mean.precisions, *mean.eleven_points] == pytest.approx(theirs(TREC_EVAL, topics))


@given(st.integers(0, 10**6), st.integers(1, 100))
def test_a_cut_ranking_is_still_measured_against_all_that_is_relevant(seed, top):
    one = topic(seed, 5)
    assert [ours(*one, top).average_precision] == pytest.approx(theirs([AP @ top], [one]))


def test_the_curve_is_the_best_precision_at_each_recall_or_beyond():
    curve = Measures.of(np.array([1, 0, 0, 1, 1], bool), 4).curve
    assert curve[[0, 25, 26, 75, 76, 100]].tolist() == [1, 1, 0.6, 0.6, 0, 0]
    assert not Measures.of(np.empty(0, bool), 2).curve.any()
