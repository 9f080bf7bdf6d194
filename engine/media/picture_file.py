"""What every kind of picture file offers."""

from abc import ABC, abstractmethod

import av

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import too_large
from shotseek.engine.media.levels import Pixels


class PictureFile(ABC):
    """One picture, or a stack of them."""

    codec: str  # as FFmpeg names it
    pages = 1
    is_cut_short = False  # whether it promises more pages than it has
    orientation = 1  # as EXIF numbers it
    tags: dict[str, str]

    @abstractmethod
    def read(self, page: int) -> av.VideoFrame | Pixels: ...

    @abstractmethod
    def close(self) -> None: ...


def refuse_if_too_large(width: int, height: int, most_pixels: int) -> None:
    if width * height > most_pixels:
        raise UnreadableVideoError(too_large(width, height, most_pixels))
