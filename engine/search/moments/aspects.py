"""What is known of any passage: in each view, its mean, its phases, its edges and what lies around it."""

from enum import IntEnum

import numpy as np

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.rows import Runs
from shotseek.engine.takes.context import RunningSums
from shotseek.engine.takes.steps import beginning_in, joined, lengths_of, nearest_to, passages_of
from shotseek.engine.takes.views import Views

PHASES = 4
_EDGE, _NEAR, _FAR = 6, 8, 24  # steps
_TRIM, _MOST_TRIMMED = 0.1, 2  # off each end, whose steps also describe what lies beyond: a share, and in steps
_OWN_MEAN = 0.9  # how much of the mean is taken off each phase
_FAINT = 1e-3  # a square length: what is this near the library's mean is not magnified


class Aspect(IntEnum):
    MEAN = 0
    PHASES = 1
    EDGES = 2  # how the action changes where it begins and ends
    NEAR = 3  # what comes just before and after
    FAR = 4


Described = list[list[np.ndarray]]  # by aspect and view: (passages, size), of unit length or less


def in_steps(catalogue: Catalogue, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spans as passages, and the shots that they are in. Nothing beyond a cut is their context."""
    line, shots = JoinedTimeline.of(catalogue), spans.copy()
    for edge, positions in zip(("start", "end"), line.edges(spans), strict=True):
        shots[edge] = catalogue.shots[edge][line.shots_at(positions - (edge == "end"))]
    within = beginning_in(catalogue, shots)
    return nearest_to(catalogue, spans, within), within


def trimmed(passages: np.ndarray) -> np.ndarray:
    trims = np.minimum(np.rint(_TRIM * lengths_of(passages)), _MOST_TRIMMED).astype(int)
    return passages_of(passages["video_id"], passages["first"] + trims, passages["end"] - trims)


def describe(views: Views, passages: np.ndarray, shots: np.ndarray, lanes: np.ndarray | None = None) -> Described:
    """Passages that overlap are read once. Each may be seen in a lane of its own."""
    if lanes is not None:
        in_lanes = [
            describe(views.following(lane), passages[lanes == lane], shots[lanes == lane]) for lane in np.unique(lanes)
        ]
        back = np.argsort(np.argsort(lanes, kind="stable"))
        return [[np.vstack(own)[back] for own in zip(*aspect, strict=True)] for aspect in zip(*in_lanes, strict=True)]
    firsts, ends = (
        np.maximum(passages["first"] - _FAR, shots["first"]),
        np.minimum(passages["end"] + _FAR, shots["end"]),
    )
    read, shifts = joined(passages_of(passages["video_id"], firsts, ends))
    sums, within = RunningSums(views.read(read)), Runs.between(firsts + shifts, ends + shifts)

    def mean(first: np.ndarray, end: np.ndarray) -> np.ndarray:
        return sums.means(first + shifts, end + shifts, within)

    first, end, core = passages["first"], passages["end"], trimmed(passages)
    whole, marks = (
        mean(core["first"], core["end"]),
        np.arange(PHASES + 1)[:, None] * lengths_of(core) // PHASES + core["first"],
    )
    parts = {
        Aspect.MEAN: [whole],
        Aspect.PHASES: [mean(marks[phase], marks[phase + 1]) - _OWN_MEAN * whole for phase in range(PHASES)],
        Aspect.EDGES: [mean(edge, edge + _EDGE) - mean(edge - _EDGE, edge) for edge in (first, end)],
        Aspect.NEAR: [mean(first - _NEAR, first), mean(end, end + _NEAR)],
        Aspect.FAR: [mean(first - _FAR, first - _NEAR), mean(end + _NEAR, end + _FAR)],
    }
    return [
        [_unit(np.hstack([part[:, own] for part in parts[aspect]])) for own in views.columns.values()]
        for aspect in Aspect
    ]


def means_of(views: Views, spans: np.ndarray) -> dict[str, np.ndarray]:
    """By view."""
    cores = trimmed(in_steps(views.catalogue, spans)[0])
    own = Runs(bounds_of(lengths_of(cores))[:-1], lengths_of(cores))
    means = RunningSums(views.read(cores)).means(own.firsts, own.ends, own)
    return {name: _unit(means[:, columns]) for name, columns in views.columns.items()}


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + np.float32(_FAINT))[:, None]
