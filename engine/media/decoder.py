"""What a `VideoReader` gets its frames from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction

import av

from shotseek.engine.media.facts import FileFacts
from shotseek.engine.media.geometry import Geometry


class Decoder(ABC):
    """Making one raises `UnreadableVideoError` unless it has a frame to show."""

    time_base: Fraction
    origin: int  # the first displayed frame's timestamp in the file
    geometry: Geometry
    stated_rate: Fraction
    stated_seconds: float | None = None  # of the whole file
    stated_ticks = 0  # of the picture's own track
    damage: str | None = None  # the first cause, if part of the file could not be read
    spliced = False  # whether its clock may jump
    has_sound = has_text = False
    recorded: str | None = None  # the day, as YYYY-MM-DD

    @abstractmethod
    def decode_from(self, start: int) -> Iterator[av.VideoFrame]:
        """In the order of display, from no later than the frame on show at `start`."""

    @abstractmethod
    def facts(self) -> FileFacts: ...

    @abstractmethod
    def notes(self) -> list[str]:
        """What the file holds and is not read, each as the end of a sentence."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def timecode(self) -> str | None:
        return None
