"""Spans that might match: where a chain of states, trained on the examples, aligns better than the background."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.hmm.spotting import Durations, distinct, spot
from shotseek.engine.library.rows import Runs
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.search.moments.aspects import PHASES, in_steps
from shotseek.engine.search.moments.span_model import SpanModel
from shotseek.engine.takes.context import RunningSums, in_context, reach_of
from shotseek.engine.takes.steps import batches, beginning_in, cut_up, in_ticks, lengths_of, passages_of
from shotseek.engine.takes.views import Views, sample_of

_WINDOWS = (-1, 2), (-7, -1), (2, 8)
_SHRINKAGE = 0.02  # added to the variances of a view that has all of the weight
_EDGES_SAY = 0.4  # each, against 1 for the phases together
_USUAL_SPREAD, _USUAL_EXAMPLES = 0.45, 4  # of the logarithm of a duration, and how many examples that is worth
_WIDE, _NARROW = 2.0, 0.5  # spreads
_STIFFNESS = 0.1  # the cost of a duration that is one spread from the usual
_LENGTHS_SAY = 0.2  # the power of its length that a pass's mean evidence is multiplied by
_ALIKE = 0.7  # an overlap, over their union, beyond which two proposals are the same
_STEPS_A_TASK = 8192


class Proposals(NamedTuple):
    spans: np.ndarray
    fits: np.ndarray  # in standard deviations of the background's evidence


def propose(
    model: SpanModel, stretches: np.ndarray, most: int, progress: Progress, stiffness: float = _STIFFNESS
) -> Proposals:
    """The best `most` spans inside the stretches. Several may be tries at one event."""
    if not len(stretches):
        return Proposals(stretches, np.empty(0))
    views, (examples, shots) = model.views, in_steps(model.views.catalogue, model.positives)
    catalogue, logarithms = views.catalogue, np.log(lengths_of(examples))
    variance = (len(examples) * logarithms.var() + _USUAL_EXAMPLES * _USUAL_SPREAD**2) / (
        len(examples) - 1 + _USUAL_EXAMPLES
    )
    states = int(np.clip(np.exp(logarithms.mean()) // 2, 1, PHASES))
    durations = Durations(np.exp(logarithms.mean()) / states, np.sqrt(variance), _WIDE, stiffness, _LENGTHS_SAY)
    directions = _directions(model, examples, shots, states)

    def evidence_in(batch: np.ndarray) -> np.ndarray:
        progress.check()
        read = _with_context(batch, in_steps(catalogue, in_ticks(catalogue, batch))[1])
        # Means are linear, so the steps are projected first. Each window then keeps the part that is its own.
        projected = views.read(read) @ directions.reshape(-1, views.sizes.sum()).T
        means = in_context(projected, read, batch, _WINDOWS)[:, :-1]
        return np.einsum("swdw->ds", means.reshape(len(means), len(_WINDOWS), len(directions), len(_WINDOWS)))

    def search(task: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own = beginning_in(catalogue, task)
        evidence = np.hstack([evidence_in(each) for each in batches(cut_up(own, _STEPS_A_TASK), _STEPS_A_TASK)])
        bounds = bounds_of(lengths_of(own))
        found = []
        for each in durations, durations._replace(reach=_NARROW):  # a stretched pass must not hide all that are not
            scores, firsts = spot(evidence[:-2], _EDGES_SAY * evidence[-2], _EDGES_SAY * evidence[-1], bounds, each)
            lasts = distinct(scores, firsts, _ALIKE, most)
            found.append((firsts[lasts], lasts, scores[lasts]))
        firsts, lasts, scores = map(np.concatenate, zip(*found, strict=True))
        owners = np.searchsorted(bounds, lasts, side="right") - 1
        shifts = own["first"][owners] - bounds[owners]
        spans = in_ticks(catalogue, passages_of(task["video_id"][owners], firsts + shifts, lasts + 1 + shifts))
        spans["start"] = np.where(firsts > bounds[owners], spans["start"], task["start"][owners])
        spans["end"] = np.where(lasts + 1 < bounds[owners + 1], spans["end"], task["end"][owners])
        return spans, scores

    tasks = np.split(
        stretches, np.flatnonzero(np.diff(lengths_of(beginning_in(catalogue, stretches)).cumsum() // _STEPS_A_TASK)) + 1
    )
    spans, scores = map(np.concatenate, zip(*in_threads(search, tasks), strict=True))
    best = np.unique(spans, return_index=True)[1]
    best = best[np.argsort(-scores[best], kind="stable")[:most]]
    return Proposals(spans[best], scores[best])


def _directions(model: SpanModel, examples: np.ndarray, shots: np.ndarray, states: int) -> np.ndarray:
    """(states + 2, size): for each state, then the first step and the last. They give the background unit spread.

    Gaussians that share the background's covariance have a linear log-likelihood ratio to it.
    """
    views, means = model.views, []
    for place, (example, shot) in enumerate(zip(examples, shots, strict=True)):
        own = views if model.lanes is None else views.following(model.lanes[place])
        length = int(example["end"] - example["first"])
        edges = np.arange(states + 1) * length // states
        firsts, ends = np.append(edges[:-1], [0, length - 1]), np.append(edges[1:], [1, length])
        sums = RunningSums(_in_context(own, example[None], shot[None]))
        means.append(sums.means(firsts, ends, Runs(np.array(0), np.array(length))))
    covariance = views.catalogue.derived(
        ("covariance in context", *views.each), lambda: _covariance(views.following(0))
    )
    weights = np.tile(model.weighing.aspects.sum(axis=0).repeat(views.sizes), len(_WINDOWS))
    system, stacked = covariance + np.diag(_SHRINKAGE / (weights + 1e-9)), np.vstack(means)
    roots = np.sqrt(system.diagonal())
    whitened = solve(system / roots / roots[:, None], (stacked / roots).T, assume_a="pos").T / roots
    whitened /= np.sqrt(np.einsum("ij,ij->i", whitened, stacked) + 1e-9)[:, None]
    directions = whitened.reshape(len(examples), states + 2, -1).mean(axis=0)
    spreads = np.sqrt(np.einsum("ij,ij->i", directions @ covariance, directions) + 1e-12)
    return (directions / spreads[:, None]).astype(np.float32)


def _covariance(views: Views) -> np.ndarray:
    sample = sample_of(views.catalogue)
    rows = _in_context(views, sample, in_steps(views.catalogue, in_ticks(views.catalogue, sample))[1])
    return (rows.T @ rows / len(rows)).astype(np.float64)


def _in_context(views: Views, passages: np.ndarray, shots: np.ndarray) -> np.ndarray:
    read = _with_context(passages, shots)
    return in_context(views.read(read), read, passages, _WINDOWS)[:, :-1]


def _with_context(passages: np.ndarray, shots: np.ndarray) -> np.ndarray:
    firsts = np.maximum(passages["first"] - reach_of(_WINDOWS), shots["first"])
    return passages_of(passages["video_id"], firsts, np.minimum(passages["end"] + reach_of(_WINDOWS), shots["end"]))
