"""Which shots to mark next."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.auto.order import unit_rows
from shotseek.engine.search.auto.space import Space
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.moments.aspects import means_of
from shotseek.engine.search.spans import rows_holding, shot_spans
from shotseek.engine.streams import colour
from shotseek.engine.streams.local.vectors import VECTOR_PARTS
from shotseek.engine.takes.views import MOTION, Views

_POOL = 400  # of the best unmarked shots
_MOST_DOUBTFUL = 0.0  # the score on the SVM's boundary
_SAMENESS_COST = 1.0  # in score, of being the same as a shot that is marked or offered
_SAME_CODE, _SAME_SCENE = 0.9, 0.5  # cosines. A duplicate reaches both: where nothing moves, all codes are alike.
_SCENE = VECTOR_PARTS["scene"]


def pool_size(examples: Examples) -> int:
    """How many of the best hits to choose from."""
    return _POOL + len(examples.marked_rows) + len(examples.ranges)


def most_telling(
    catalogue: Catalogue, examples: Examples, spans: np.ndarray, scores: np.ndarray, count: int
) -> np.ndarray:
    """Places among the best hits of the unmarked ones that are least certain, each unlike the others and the marks."""
    rows = rows_holding(catalogue, spans)
    shots, places = shot_spans(catalogue, rows), np.flatnonzero(~examples.touch(spans, rows))
    if not len(places):
        return places
    codes, scenes = shot_directions(catalogue, np.concatenate([rows[places], examples.marked_rows]))
    if (moments := spans[places] != shots[places]).any():
        codes, scenes = _with_moments(catalogue, examples, spans[places], moments, (codes, scenes))

    def compared_with(others: slice) -> tuple[np.ndarray, np.ndarray]:
        cosines = codes[: len(places)] @ codes[others].T
        duplicates = (cosines >= _SAME_CODE) & (scenes[: len(places)] @ scenes[others].T >= _SAME_SCENE)
        return cosines.max(axis=1, initial=0), duplicates.any(axis=1)

    sameness, used = compared_with(slice(len(places), None))
    # With no example there is no boundary, and the likeliest shots are the ones to start from.
    doubt = -np.abs(scores[places] - _MOST_DOUBTFUL) if examples.positives else -places / _POOL
    chosen: list[int] = []
    while len(chosen) < count and not used.all():
        chosen.append(best := int(np.argmax(np.where(used, -np.inf, doubt - _SAMENESS_COST * sameness))))
        cosines, duplicates = compared_with(slice(best, best + 1))
        sameness, used = np.maximum(sameness, cosines), used | duplicates
        used[best] = True
    return places[chosen]


def shot_directions(catalogue: Catalogue, rows: np.ndarray) -> list[np.ndarray]:
    """The code and the scene of each shot's middle piece, at unit length."""
    pieces = Pieces.of(catalogue)
    stored = pieces.rows[np.minimum((pieces.bounds[rows] + pieces.bounds[rows + 1]) // 2, len(pieces.rows) - 1)]
    codes = pieces.codes[stored] * pieces.vocabulary.code_worths
    scenes = pieces.vectors[stored, _SCENE] - Space.of(catalogue).centre[_SCENE]
    return [unit_rows(codes), unit_rows(scenes)]


def _with_moments(
    catalogue: Catalogue, examples: Examples, spans: np.ndarray, moments: np.ndarray, of_shots: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """A moment has no code, so its mean steps stand in. They get columns of their own, and each mark gets a row."""
    views, marks = Views.of(catalogue), span_array([*examples.positives, *examples.negatives])
    places = np.append(np.flatnonzero(moments), len(of_shots[0]) + np.arange(len(marks)))
    summaries = means_of(views, np.concatenate([spans[moments], marks]))
    found, motion = [], summaries[MOTION]
    for coded, summary in zip(of_shots, (motion, summaries.get(colour.STREAM.name, motion)), strict=True):
        found.append(both := np.pad(coded, [(0, len(marks)), (0, summary.shape[1])]))
        both[places] = np.pad(summary, [(0, 0), (coded.shape[1], 0)])
    return found
