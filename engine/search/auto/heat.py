"""Where in the frame the motion that earned a score was.

A piece's vector is a sum over its points, so its score divides among them. The points are not stored:
they are found again from the video, exactly as they were when it was indexed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.library.actors import Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.media.geometry import Size, resized, size_of, with_area
from shotseek.engine.media.pieces import pieces as cut_into_pieces
from shotseek.engine.progress import Progress
from shotseek.engine.search.choices import Choices
from shotseek.engine.streams.actors.change import Changes
from shotseek.engine.streams.actors.closeup import Closeup
from shotseek.engine.streams.actors.described import points_of
from shotseek.engine.streams.actors.tracking import Actor
from shotseek.engine.streams.local.points import TRACK_STEPS, Points, find_points
from shotseek.engine.streams.local.vectors import point_credits
from shotseek.engine.streams.material import Material
from shotseek.engine.streams.registry import shares
from shotseek.engine.timeline import LONG_STEP, STEPS_PER_SECOND, Span

_CELLS = 128 * 96
_REACH = 3  # steps on each side of a point's own that share its credit
_BLUR_STEPS, _BLUR = 0.7, 4.0  # the second is in cells, for a whole frame


@dataclass(frozen=True)
class Heat:
    first_step: int
    maps: np.ndarray  # (steps, height, width), from 0 to 1

    def at(self, seconds: float) -> np.ndarray:
        return self.maps[np.clip(round(seconds * STEPS_PER_SECOND) - self.first_step, 0, len(self.maps) - 1)]


@dataclass(frozen=True)
class Glow:
    catalogue: Catalogue
    direction: np.ndarray  # along which a piece's vector raises its score
    actors: Callable[[Span], np.ndarray]  # of a hit

    @classmethod
    def of(
        cls, catalogue: Catalogue, direction: np.ndarray, choices: Choices, actors: Callable[[Span], np.ndarray]
    ) -> "Glow | None":
        """None where nothing that counted has a place in the frame."""
        placed = any(choices.weights[name] for name, share in shares().items() if share.in_frame)
        return cls(catalogue, direction, actors) if placed else None

    def piece_at(self, moment: Span) -> Span | None:
        """None for footage that has no features here."""
        pieces = Pieces.of(self.catalogue)
        return Span(*pieces.spans(pieces.under(moment)[:1])[0].item()) if pieces.hold(moment) else None

    def heat(self, piece: Span, progress: Progress, hit: Span | None = None) -> Heat:
        """Only what raised the score shows, and only where the picture changes. It reads the video."""
        video = self.catalogue.videos[piece.video_id]
        try:
            with video.open(for_analysis=True) as reader:
                decoded = next(cut_into_pieces(reader, cuts=(), within=(piece.start, piece.end)))
        except UnreadableVideoError as error:
            raise ShotseekError(f"Cannot read {video.path}: {error}.") from error
        progress.check()
        material, changes, own = Material(decoded), Changes(decoded), Actors.of(self.catalogue)
        found = np.intersect1d(self.actors(hit or piece), own.during(piece))
        points = _points(material, changes, own, found[own.close[found]])
        credits = point_credits(points, own.pieces.vocabulary.books, self.direction)
        size = with_area((video.track.width, video.track.height), _CELLS)
        spread = _spread(points, credits, len(decoded.samples), *size)
        reach = _BLUR * (np.sqrt(own.sizes[found[0]]) if len(found) else 1)
        maps = np.maximum(gaussian_filter(spread, (_BLUR_STEPS, reach, reach)), 0) * _changing(changes, size)
        brightest = max(np.quantile(peaks := maps.max(axis=(1, 2)), 0.75), peaks.max() / 3, 1e-12)
        return Heat(decoded.first_step, np.minimum(maps / brightest, 1).astype(np.float32))


def _points(material: Material, changes: Changes, actors: Actors, found: np.ndarray) -> Points:
    """The first actor's, placed in the whole frame and the whole piece, or else the frame's own."""
    if not len(found):
        return find_points(material)
    first = actors.looks.firsts[found[0]] - -(-material.piece.first_step // LONG_STEP)
    closeup = Closeup(changes, Actor(int(first), actors.trail(found[:1]).boxes, 0))
    points = points_of(material, closeup)
    windows = closeup.windows[
        np.clip(points.steps[:, None] + np.arange(TRACK_STEPS) - TRACK_STEPS // 2, 0, len(closeup.steps))
    ]
    tracks = (windows[..., :2] + (points.tracks - 0.5) * windows[..., 2:]) / size_of(material.piece.samples[0].detail)
    return replace(points, steps=points.steps + closeup.steps.start, tracks=tracks)


def _changing(changes: Changes, size: Size) -> np.ndarray:
    """(steps, height, width), from 0 to 1. Optical flow spills over blank snow and bars, but they do not change."""
    if not changes.looks:
        return np.zeros((1, *size[::-1]))
    maps = np.array([resized(cells, size) for cells in changes.maps])
    looks = (np.arange(len(changes.piece.samples)) - changes.piece.every(LONG_STEP).start) // LONG_STEP
    return np.minimum(4 * gaussian_filter(maps, (0.5, 1, 1)), 1)[np.clip(looks, 0, len(maps) - 1)]


def _spread(points: Points, credits: np.ndarray, count: int, width: int, height: int) -> np.ndarray:
    """Each credit, laid along the middle of its point's track."""
    maps = np.zeros((count, height, width))
    for offset in range(-_REACH, _REACH + 1):
        steps = points.steps + offset
        columns, rows = np.floor(points.tracks[:, TRACK_STEPS // 2 + offset] * (width, height)).astype(int).T
        seen = (steps >= 0) & (steps < len(maps)) & (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        np.add.at(maps, (steps[seen], rows[seen], columns[seen]), credits[seen])
    return maps
