"""Pictures for lists and for the player, as BGR arrays. None is one that is damaged."""

from fractions import Fraction

import numpy as np

from shotseek.engine.api.library import Library
from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.formats.writing.cutting import only_brushes
from shotseek.engine.library import pictures
from shotseek.engine.library.records import Track
from shotseek.engine.media.geometry import Size, inside
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.viewing import Viewing
from shotseek.engine.timeline import Span

__all__ = [
    "STRIP_LENGTH",
    "Size",
    "UnreadableVideoError",
    "VideoReader",
    "Viewing",
    "inside",
    "only_brushes",
    "still_of",
    "strip_of",
    "tile_of",
    "usual_frame",
]


def strip_of(library: Library, span: Span) -> list[np.ndarray | None]:
    return pictures.strip(library._stored, span)


def still_of(library: Library, span: Span, box: Size) -> np.ndarray | None:
    return pictures.still(library._stored, span, box)


def tile_of(library: Library, span: Span, box: Size, *, exact: bool) -> np.ndarray | None:
    return pictures.tile(library._stored, span, box, exact=exact)


def usual_frame(track: Track, ticks: int) -> tuple[int, int]:
    """The start and end of the frame on show then, if the video keeps to its rate."""
    length = 1 / (track.rate * track.time_base)
    number = (ticks + Fraction(1, 2)) // length
    return min(round(number * length), ticks), min(max(round((number + 1) * length), ticks + 1), track.duration)
