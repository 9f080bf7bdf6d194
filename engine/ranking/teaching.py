"""Which shots to mark next."""

import numpy as np

from shotseek.engine.features.local.vocabulary import CODE_AXES
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.ranking.ranked import RankedShots

_POOL = 400  # of the best unmarked shots
_MOST_DOUBTFUL = 0.0  # the score on the SVM's boundary
_SAMENESS_COST = 1.0  # in score, of being the same as a shot that is marked or offered
_DUPLICATE = 0.9  # a cosine between codes


def shots_to_teach(ranked: RankedShots, count: int = 12) -> np.ndarray:
    """Places in the ranking of the unmarked shots that it is least sure of, each unlike the others and the marks."""
    marked = ranked.examples.marked_rows
    places = np.flatnonzero(~np.isin(ranked.rows[: _POOL + len(marked)], marked))
    if not len(places):
        return places
    codes = _unit_codes(Pieces.of(ranked.catalogue), np.concatenate([ranked.rows[places], marked]))
    pool = codes[: len(places)]
    sameness = (pool @ codes[len(places) :].T).max(axis=1, initial=0)
    # With no example there is no boundary, and the likeliest shots are the ones to start from.
    doubt = -np.abs(ranked.scores[places] - _MOST_DOUBTFUL) if ranked.examples.positives else -places / _POOL
    chosen: list[int] = []
    while len(chosen) < count and (fresh := sameness < _DUPLICATE).any():
        best = int(np.argmax(np.where(fresh, doubt - _SAMENESS_COST * sameness, -np.inf)))
        chosen.append(best)
        sameness = np.maximum(sameness, pool @ pool[best])
        sameness[best] = 1
    return places[chosen]


def _unit_codes(pieces: Pieces, rows: np.ndarray) -> np.ndarray:
    """Of each shot's middle piece."""
    middles = np.minimum((pieces.bounds[rows] + pieces.bounds[rows + 1]) // 2, len(pieces.rows) - 1)
    codes = pieces.codes[pieces.rows[middles]].astype(np.float32)
    codes[:, :CODE_AXES] *= pieces.vocabulary.code_scales
    return codes / (np.linalg.norm(codes, axis=1, keepdims=True) + 1e-6)
