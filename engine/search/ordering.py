"""The best few of many scores, without sorting the rest."""

import numpy as np

from shotseek.engine.compiled import compiled


def best_first(scores: np.ndarray, count: int | None = None, among: np.ndarray | None = None) -> np.ndarray:
    """The places of the `count` highest, or of all, out of those under a mask. A tie goes to the earlier."""
    if among is not None:
        places = np.flatnonzero(among)
        return places[best_first(scores[places], count)]
    if count is None or count >= len(scores):
        return _sorted(scores)
    # Whatever `count` of some of them reach, at least as many of all do.
    stride = max(1, int((len(scores) / count) ** 0.5))
    places = np.flatnonzero(scores >= np.partition(scores[::stride], -count)[-count])
    places = places[(own := scores[places]) >= np.partition(own, -count)[-count]]
    return places[_sorted(scores[places])[:count]]


def _sorted(scores: np.ndarray) -> np.ndarray:
    if scores.dtype != np.float32:
        return np.argsort(-scores, kind="stable")
    # Sorting keys that hold both the score and the place is several times quicker than a stable argsort.
    keys = _keys((np.float32(0) - scores).view(np.int32))
    keys.sort()
    return keys.astype(np.int32)  # the lower half


@compiled("int32[:]")
def _keys(bits: np.ndarray) -> np.ndarray:
    keys = np.empty(len(bits), np.int64)
    for place in range(len(bits)):
        keys[place] = np.int64(bits[place] ^ (bits[place] >> 31 & 0x7FFFFFFF)) << 32 | place
    return keys
