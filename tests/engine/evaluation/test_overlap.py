import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.evaluation.overlap import clusters, match, touching

ranges = st.lists(st.tuples(st.integers(0, 40), st.integers(1, 15)), max_size=10).map(
    lambda pairs: np.array(pairs, int).reshape(-1, 2).cumsum(axis=1)
)


def share(one, other):
    one, other = set(range(*one)), set(range(*other))
    return len(one & other) / len(one | other)


@given(ranges, ranges, st.sampled_from([0, 0.3, 0.5]))
def test_each_range_goes_to_the_best_hit_that_overlaps_it_enough(hits, judged, least):
    free = set(range(len(judged)))
    for hit, found in zip(hits, match(hits, judged, least), strict=True):
        best = max((share(hit, judged[number]) for number in free), default=0)
        if best and best >= least:
            assert found in free
            assert share(hit, judged[found]) == best
            free.remove(found)
        else:
            assert found == -1


@given(ranges, ranges)
def test_touching(hits, others):
    assert touching(hits, others).tolist() == [any(share(hit, other) for other in others) for hit in hits]


def test_clusters_follow_chains_of_overlaps():
    assert clusters(np.array([[9, 12], [0, 10], [12, 13], [1, 2]])).tolist() == [0, 0, 1, 0]
