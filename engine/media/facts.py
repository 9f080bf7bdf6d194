"""What a file says of itself."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

PROGRESSIVE, TOP_FIRST, BOTTOM_FIRST = "progressive", "top first", "bottom first"


class SoundTrack(NamedTuple):
    codec: str  # empty where FFmpeg cannot decode it
    channels: int
    rate: int  # samples a second


@dataclass(frozen=True)
class FileFacts:
    """What is not known is empty or 0. The file's size, displayed size, rate and timecode are in its `Video`."""

    recorded: str = ""  # "YYYY-MM-DD hh:mm:ss", or the day alone, by the camera's clock as the file states it
    camera: str = ""  # make and model
    codec: str = ""  # as FFmpeg names it
    reel: str = ""
    stored_width: int = 0  # in pixels, before the pixel aspect and the rotation
    stored_height: int = 0
    pixel_aspect: Fraction = Fraction(1)
    rotation: int = 0  # degrees clockwise that stand it upright: 0, 90, 180 or 270
    mirrored: bool = False  # left to right, after that
    field_order: str = ""  # PROGRESSIVE, TOP_FIRST or BOTTOM_FIRST
    sound: tuple[SoundTrack, ...] = ()

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "FileFacts":
        sound = tuple(SoundTrack(*each) for each in values["sound"])
        return replace(cls(**values), pixel_aspect=Fraction(values["pixel_aspect"]), sound=sound)
