"""Pictures for lists and for the player, as BGR arrays. None is one that is damaged."""

import numpy as np

from shotseek.engine.api.library import Library
from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.library import pictures
from shotseek.engine.media.geometry import Size, inside
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.timeline import Span

__all__ = ["STRIP_LENGTH", "Size", "UnreadableVideoError", "VideoReader", "inside", "still_of", "strip_of", "tile_of"]


def strip_of(library: Library, span: Span) -> list[np.ndarray | None]:
    return pictures.strip(library._stored, span)


def still_of(library: Library, span: Span, box: Size) -> np.ndarray | None:
    return pictures.still(library._stored, span, box)


def tile_of(library: Library, span: Span, box: Size, *, exact: bool) -> np.ndarray | None:
    return pictures.tile(library._stored, span, box, exact=exact)
