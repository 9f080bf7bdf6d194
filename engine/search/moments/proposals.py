"""Spans that might match: where a chain of states, trained on the examples, aligns better than the background."""

from typing import NamedTuple

import numpy as np

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.hmm.spotting import peaks, spot
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.search.moments.views import MOTION, by_view
from shotseek.engine.streams import colour

_STEPS_A_STATE = 2
_MOST_STATES = 12
_STIFFNESS = 0.3
_OVERLAP = 0.25  # with better proposals, beyond which one is the same find
_LEAST_SHARE = 0.2  # of the kernel, for a view to take part
_STEPS_A_TASK = 16_384
_SAY, _USUAL_FIT = 0.3, 0.6  # the examples themselves fit by about 1, and the background by about 0


class Proposals(NamedTuple):
    spans: np.ndarray
    bonuses: np.ndarray  # added to the model's scores


def propose(
    model: SpanModel, stretches: np.ndarray, most: int, progress: Progress, stiffness: float = _STIFFNESS
) -> Proposals:
    """The best `most` spans inside the stretches."""
    views = model.views
    shares = dict.fromkeys(views.stepped, 0.0)
    stand_in = colour.STREAM.name if colour.STREAM.name in shares else MOTION  # for a view that has no steps
    for view, share in by_view(model.weights).items():
        shares[view if view in shares else stand_in] += share
    shares = {view: share for view, share in shares.items() if share >= min(_LEAST_SHARE, max(shares.values()))}
    lengths = views.lengths(model.positives)
    states = int(np.clip(round(lengths.mean() / _STEPS_A_STATE), 1, _MOST_STATES))
    pooling = np.hstack([_pooling(length, states) for length in lengths]) / len(lengths)

    # Gaussians that share the background's covariance have a linear log-likelihood ratio to it.
    directions = {}
    for view, share in shares.items():
        means = pooling @ views.steps(view, model.positives)
        direction = means @ views.whitening(1) if view == MOTION else means
        directions[view] = (share * direction / ((direction * means).sum() / states + 1e-6)).astype(np.float32)

    def search(part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        progress.check()
        bounds = bounds_of(views.lengths(part))
        evidence = np.sum([direction @ views.steps(view, part).T for view, direction in directions.items()], axis=0)
        scores, firsts = spot(evidence, bounds, lengths.mean() / states, stiffness)
        lasts = peaks(scores, firsts, _OVERLAP)[:most]
        owners = np.searchsorted(bounds, lasts, side="right") - 1
        return views.parts(part[owners], firsts[lasts] - bounds[owners], lasts + 1 - bounds[owners]), scores[lasts]

    if not len(stretches):
        return Proposals(stretches, np.empty(0))
    tasks = np.split(stretches, np.flatnonzero(np.diff(views.lengths(stretches).cumsum() // _STEPS_A_TASK)) + 1)
    spans, scores = map(np.concatenate, zip(*in_threads(search, tasks), strict=True))
    best = np.argsort(-scores, kind="stable")[:most]
    return Proposals(spans[best], _SAY * (np.clip(scores[best], 0, 1) - _USUAL_FIT))


def _pooling(length: int, states: int) -> np.ndarray:
    """(states, length): each state's equal stretch of an example, as weights that sum to 1."""
    edges = np.linspace(0, length, states + 1)[:, None]
    return np.diff(np.clip(edges - np.arange(length), 0, 1), axis=0) * states / length
