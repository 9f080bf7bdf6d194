"""Opening a media file with PyAV."""

from pathlib import Path

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer

from shotseek.engine.errors import UnreadableVideoError

MOST_PIXELS = 220_000_000  # in a still; room for a 200-megapixel phone
MOST_VIDEO_PIXELS = 40_000_000  # in a frame; room for 8K


def open_container(path: Path, device: HWAccel | None = None) -> InputContainer:
    try:
        if path.stat().st_size == 0:
            raise UnreadableVideoError("the file is empty")
        # The whitelist stops a playlist from naming a network address, and a still's name is no pattern.
        options = {"protocol_whitelist": "file", "pattern_type": "none"}
        return av.open(
            str(path.absolute()),
            metadata_errors="replace",
            container_options=options,
            options={"max_pixels": str(MOST_PIXELS)},
            hwaccel=device,
        )
    except av.error.InvalidDataError as error:
        raise UnreadableVideoError("it is damaged, incomplete or not a video") from error
    except (av.FFmpegError, OSError) as error:
        raise UnreadableVideoError(cause_of(error)) from error


def cause_of(error: av.FFmpegError | OSError) -> str:
    cause = error.strerror or str(error)
    return cause[:1].lower() + cause[1:]


def too_large(width: int, height: int, most_pixels: int) -> str:
    return f"its {width}×{height} picture is over the limit of {most_pixels // 10**6} megapixels"
