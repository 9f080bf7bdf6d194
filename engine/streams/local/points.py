"""Points drawn where things move against the camera, each described in several channels."""

from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np

from shotseek.engine.media.geometry import resized
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.local import patches
from shotseek.engine.streams.local.patches import DIRECTIONS

MOST_POINTS = 1200
TRACK_STEPS = 18
_POINTS_A_STEP = 150  # for a piece too short for them all
_GROUP = 2  # steps pooled together along a track
_SIDES = (2, 3, 5)  # of a square, in cells: several scales
_SCENE_SIDES = (1, 2, 3)
_BUSY_STEP_POWER = 0.25  # a step with 16 times the motion gets twice the points
_FREQUENCIES = 9
PLACE_SIZE = 3


class Moving(Protocol):
    """The whole frame's `Movement`, or that of a part."""

    @property
    def grey(self) -> np.ndarray: ...
    @property
    def flow(self) -> np.ndarray: ...
    @property
    def own_flow(self) -> np.ndarray: ...


@dataclass(frozen=True)
class Points:
    """descriptors: by channel, (points, size). places: by channel, (points, 3), as x, y and time."""

    descriptors: dict[str, np.ndarray]
    places: dict[str, np.ndarray]
    steps: np.ndarray  # (points,), in order, from the start of the piece
    tracks: np.ndarray  # (points, TRACK_STEPS, 2), as shares of the picture's width and height
    energy: np.ndarray  # (steps,)

    def compact(self) -> "Points":
        """At half the size and without the tracks, for holding many."""
        descriptors = {channel: values.astype(np.float16) for channel, values in self.descriptors.items()}
        return replace(self, descriptors=descriptors, tracks=np.empty(0))


def _mirrored(shape: tuple[int, ...], *, negated: bool = False, extra: int = 0) -> np.ndarray:
    """Where each value of a descriptor goes when the picture is mirrored. `negated`: so is what it measures."""
    order = np.arange(np.prod(shape) * DIRECTIONS).reshape(*shape, DIRECTIONS)
    order = order[..., ((0 if negated else 4) - np.arange(DIRECTIONS)) % DIRECTIONS]
    order = order[..., ::-1, :] if len(shape) > 1 else order
    return np.append(order, order.size + np.arange(extra))


# Each channel, with what mirroring does to it.
MIRRORS = {
    "flow": _mirrored((3, 2, 2)),
    "flow x edges": _mirrored((5, 2, 2), negated=True),
    "flow y edges": _mirrored((5, 2, 2)),
    "course": _mirrored((TRACK_STEPS // _GROUP,)),
    "rhythm": np.arange(2 * _FREQUENCIES + 1),
    "shape": _mirrored((3, 2, 2)),
    "scene": _mirrored((2, 2), extra=4),
}


def find_points(movement: Movement, most: int = MOST_POINTS) -> Points:
    random = np.random.default_rng(0)
    points, tables = _moving_points(movement, most, random)
    points.descriptors["scene"], points.places["scene"] = _scene(movement, tables, len(points.steps), random)
    return points


def find_points_in(closeup: Moving, whole: Points, most: int = MOST_POINTS) -> Points:
    """The scene is still that of the whole frame."""
    points = _moving_points(closeup, most, np.random.default_rng(0))[0]
    points.descriptors["scene"], points.places["scene"] = whole.descriptors["scene"], whole.places["scene"]
    return points


def _moving_points(movement: Moving, most: int, random: np.random.Generator) -> tuple[Points, np.ndarray]:
    own_flow = movement.own_flow
    tables, energy = patches.summed_histograms(movement.grey, own_flow)
    count = min(most, _POINTS_A_STEP * len(energy))
    steps, cells = _draw(energy, count, random)
    tracks = patches.follow(movement.flow, steps, cells, TRACK_STEPS)
    pooled = patches.pool(tables, steps, tracks, random.choice(_SIDES, count), _GROUP)
    pooled = pooled.reshape(*pooled.shape[:-1], -1, DIRECTIONS)
    descriptors = {
        "flow": _rooted(pooled[:, 3:6, ..., patches.FLOW, :]),
        "flow x edges": _rooted(pooled[:, 2:7, ..., patches.FLOW_X_EDGES, :]),
        "flow y edges": _rooted(pooled[:, 2:7, ..., patches.FLOW_Y_EDGES, :]),
        "course": _rooted(pooled[..., patches.FLOW, :].sum(axis=(2, 3))),
        "rhythm": _rhythm(own_flow, steps, tracks),
        "shape": _rooted(pooled[:, 3:6, ..., patches.EDGES, :]),
    }
    # Standardised within the piece, so that neither the subject's place nor its size matters.
    place = np.column_stack([cells, steps]).astype(np.float32)
    places = dict.fromkeys(descriptors, (place - place.mean(axis=0)) / (place.std(axis=0) + 0.5))
    tracks /= np.array(energy.shape[:0:-1], np.float32)
    return Points(descriptors, places, steps, tracks, energy.sum(axis=(1, 2))), tables


def _draw(energy: np.ndarray, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Steps, and cell centres as (x, y), in proportion to energy within each step."""
    weights = energy + 1e-9
    weights *= weights.sum(axis=(1, 2), keepdims=True) ** (_BUSY_STEP_POWER - 1)
    cumulative = weights.cumsum(dtype=np.float64)
    drawn = np.searchsorted(cumulative, (np.arange(count) + random.random(count)) / count * cumulative[-1])
    steps, rows, columns = np.unravel_index(np.minimum(drawn, energy.size - 1), energy.shape)
    return np.ascontiguousarray(steps), np.column_stack([columns, rows]).astype(np.float32) + 0.5


def _rooted(histograms: np.ndarray, floor: float = 1e-6) -> np.ndarray:
    """Normalising takes out contrast and speed, and the root keeps one strong bin from ruling."""
    flat = histograms.reshape(len(histograms), -1)
    return np.sqrt(flat / (flat.sum(axis=1, keepdims=True) + floor))


def _rhythm(flow: np.ndarray, steps: np.ndarray, tracks: np.ndarray) -> np.ndarray:
    """The spectrum of the velocity along each track, and its overall speed."""
    along = steps[:, None] + np.arange(TRACK_STEPS) - TRACK_STEPS // 2
    columns, rows = np.moveaxis(np.clip(2 * tracks, 0, np.subtract(flow.shape[2:0:-1], 1)).astype(int), -1, 0)
    velocity = flow[along.clip(0, len(flow) - 1), rows, columns] * ((along >= 0) & (along < len(flow)))[..., None]
    spectrum = np.abs(np.fft.rfft(velocity, axis=1))[:, :_FREQUENCIES]
    return np.column_stack([_rooted(spectrum, 0.05), 0.15 * np.log(spectrum.sum(axis=(1, 2)) + 0.05)])


def _scene(
    movement: Movement, tables: np.ndarray, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Edges, colour and contrast from all over the picture, moving or not. Of their place, only height counts."""
    height, width = tables.shape[1] - 1, tables.shape[2] - 1
    chosen = np.linspace(0, len(tables) - 1, 7).astype(int)[1:-1]
    small = [resized(movement.piece.samples[step].picture, (width, height)) for step in chosen]
    colours = np.stack([cv2.cvtColor(picture, cv2.COLOR_BGR2Lab) for picture in small])
    which, rows, columns = random.integers((0, 2, 2), (len(chosen), height - 2, width - 2), (count, 3)).T
    centres = np.column_stack([columns, rows]).astype(np.float32)[:, None] + 0.5
    pooled = patches.pool(tables, chosen[which], centres, random.choice(_SCENE_SIDES, count), 1)
    edges = pooled[..., patches.EDGES * DIRECTIONS :].reshape(count, -1)
    colour = (colours[which, rows, columns] - np.float32(128)) / np.array([150, 40, 40], np.float32)
    place = np.zeros((count, PLACE_SIZE), np.float32)
    place[:, 1] = 3 * rows / height
    return np.column_stack([_rooted(edges, 100), colour, 0.15 * np.log(edges.sum(axis=1) + 100)]), place
