"""Paired, two-sided randomisation tests: how often would chance alone make two rankings' AP differ as much?"""

import numpy as np

_EXACT_TOPICS = 14  # up to here, every way of swapping is tried
_SWAPS = 2000
_SWAPS_A_BATCH = 20
_SWAPPED_RANKS = 1000  # what is irrelevant and below this in both rankings stays put, which keeps the test valid
_SLACK = 1e-9


def p_over_topics(first: np.ndarray, second: np.ndarray) -> float:
    """The p-value of the difference between two methods' APs, (topics,), found by swapping each topic's pair."""
    gaps, count = first - second, len(first)
    if count <= _EXACT_TOPICS:
        swaps = np.arange(1 << count)[:, None] >> np.arange(count) & 1
    else:
        swaps = np.random.default_rng(0).integers(0, 2, (1 << _EXACT_TOPICS, count))
        swaps[0] = 0
    return _share_as_large((1 - 2 * swaps) @ gaps)


def p_over_items(first: np.ndarray, second: np.ndarray, relevant: int) -> float:
    """The same for one topic, found by swapping each item's two ranks.

    A ranking lists items' numbers, best first, and those below `relevant` are the relevant ones.
    """
    rankings = first, second
    loose = np.zeros(max(relevant, first.max(initial=0) + 1, second.max(initial=0) + 1), bool)
    loose[:relevant] = loose[first[:_SWAPPED_RANKS]] = loose[second[:_SWAPPED_RANKS]] = True
    own_ranks = [np.flatnonzero(loose[ranking]) for ranking in rankings]
    ranks, items = np.concatenate(own_ranks), np.concatenate([ranking[loose[ranking]] for ranking in rankings])
    order = np.lexsort((items, ranks))
    ranks, items, in_first = ranks[order], items[order], order < len(own_ranks[0])
    wanted = np.flatnonzero(items < relevant)
    fixed_above = [np.flatnonzero(~loose[ranking]).searchsorted(ranks[wanted]) for ranking in rankings]
    names, items = np.unique(items, return_inverse=True)

    def precision_sums(taken: np.ndarray, fixed: np.ndarray) -> np.ndarray:
        hits = taken[:, wanted]
        depths = taken.cumsum(axis=1, dtype=np.int32)[:, wanted] + fixed
        return (hits * hits.cumsum(axis=1) / np.maximum(depths, 1)).sum(axis=1)

    def gaps(swaps: np.ndarray) -> np.ndarray:
        taken = in_first ^ swaps[:, items]
        return precision_sums(taken, fixed_above[0]) - precision_sums(~taken, fixed_above[1])

    random = np.random.default_rng(0)
    batches = (random.integers(0, 2, (_SWAPS_A_BATCH, len(names)), bool) for _ in range(_SWAPS // _SWAPS_A_BATCH))
    return _share_as_large(np.concatenate([gaps(np.zeros((1, len(names)), bool)), *map(gaps, batches)]))


def _share_as_large(gaps: np.ndarray) -> float:
    """The first is the one that was observed."""
    return float(np.mean(np.abs(gaps) >= abs(gaps[0]) - _SLACK))
