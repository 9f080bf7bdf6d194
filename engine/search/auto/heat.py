"""Where in the frame the motion that earned a score was.

A piece's vector is a sum over its points, so its score divides among them. The points are not stored:
they are found again from the video, exactly as they were when it was indexed.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.media.geometry import with_area
from shotseek.engine.media.pieces import pieces as cut_into_pieces
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.progress import Progress
from shotseek.engine.search.choices import Choices
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.local.points import TRACK_STEPS, Points, find_points
from shotseek.engine.streams.local.vectors import point_credits
from shotseek.engine.streams.registry import shares
from shotseek.engine.timeline import STEPS_PER_SECOND, Span

_CELLS = 64 * 48
_REACH = 3  # steps on each side of a point's own that share its credit
_BLUR = (0.7, 2.0, 2.0)  # steps, rows, columns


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

    @classmethod
    def of(cls, catalogue: Catalogue, direction: np.ndarray, choices: Choices) -> "Glow | None":
        """None where nothing that counted has a place in the frame."""
        placed = any(choices.weights[name] for name, share in shares().items() if share.in_frame)
        return cls(catalogue, direction) if placed else None

    def piece_at(self, moment: Span) -> Span | None:
        """None for footage that has no features here."""
        pieces = Pieces.of(self.catalogue)
        return Span(*pieces.spans(pieces.under(moment)[:1])[0].item()) if pieces.hold(moment) else None

    def heat(self, piece: Span, progress: Progress) -> Heat:
        """Only what raised the score shows. It reads the video."""
        video = self.catalogue.videos[piece.video_id]
        try:
            with VideoReader(video.path, for_analysis=True) as reader:
                decoded = next(cut_into_pieces(reader, cuts=(), within=(piece.start, piece.end)))
        except UnreadableVideoError as error:
            raise ShotseekError(f"Cannot read {video.path}: {error}.") from error
        progress.check()
        points = find_points(Movement(decoded))
        credits = point_credits(points, Pieces.of(self.catalogue).vocabulary.books, self.direction)
        width, height = with_area((video.track.width, video.track.height), _CELLS)
        maps = np.maximum(gaussian_filter(_spread(points, credits, width, height), _BLUR), 0)
        brightest = np.quantile(maps.max(axis=(1, 2)), 0.75) + 1e-12
        return Heat(decoded.first_step, np.minimum(maps / brightest, 1).astype(np.float32))


def _spread(points: Points, credits: np.ndarray, width: int, height: int) -> np.ndarray:
    """Each credit, laid along the middle of its point's track."""
    maps = np.zeros((len(points.energy), height, width))
    for offset in range(-_REACH, _REACH + 1):
        steps = points.steps + offset
        columns, rows = np.floor(points.tracks[:, TRACK_STEPS // 2 + offset] * (width, height)).astype(int).T
        seen = (steps >= 0) & (steps < len(maps)) & (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        np.add.at(maps, (steps[seen], rows[seen], columns[seen]), credits[seen])
    return maps
