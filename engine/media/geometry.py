"""From a coded frame to the picture that a viewer sees."""

import math
from dataclasses import dataclass
from fractions import Fraction

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from shotseek.engine.boxes import Box
from shotseek.engine.media.tone import HLG, PQ, tone_mapped

Size = tuple[int, int]  # width, height
_MARGIN = 1.2
_LUMA_FIRST = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12"}  # in a plane of bytes


@dataclass(frozen=True)
class Geometry:
    """The displayed size, and how a coded frame is turned to stand upright: transposed, then flipped."""

    width: int
    height: int
    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, frame: VideoFrame, pixel_aspect: Fraction | None) -> "Geometry":
        width, height = max(1, round(frame.width * (pixel_aspect or 1))), frame.height
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls(width, height)
        # The matrix takes (x, y) to (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if abs(b) > abs(a):
            return cls(height, width, transpose=True, flip_x=c < 0, flip_y=b < 0)
        return cls(width, height, flip_x=a < 0, flip_y=d < 0)

    @classmethod
    def oriented(cls, frame: VideoFrame, orientation: int) -> "Geometry":
        """By EXIF's number for it."""
        if orientation in (5, 6, 7, 8):
            return cls(frame.height, frame.width, True, orientation in (6, 7), orientation in (7, 8))
        return cls(frame.width, frame.height, False, orientation in (2, 3), orientation in (3, 4))

    @property
    def mirrored(self) -> bool:
        """Left to right, after the `rotation`."""
        return self.transpose ^ self.flip_x ^ self.flip_y

    @property
    def rotation(self) -> int:
        """Degrees clockwise."""
        return 90 * self.transpose + 180 * self.flip_y

    def upright(self, frame: VideoFrame, size: Size, scaler: VideoReformatter) -> np.ndarray:
        """(height, width, 3) BGR"""
        width, height = size[::-1] if self.transpose else size
        filter_name = "AREA" if width < frame.width else "BICUBIC"
        lines = frame.height if frame.interlaced_frame else height
        picture: np.ndarray = scaler.reformat(
            frame, width, lines, "bgr24", interpolation=filter_name, threads=1
        ).to_ndarray()
        if frame.interlaced_frame:  # blend the two fields, which would otherwise show as combs
            picture = resized(resized(picture, (width, max(1, lines // 2))), (width, height))
        if frame.color_trc in (PQ, HLG):
            picture = tone_mapped(picture, frame.color_trc)
        return self._turned(picture)

    def upright_grey(self, frame: VideoFrame, size: Size, scaler: VideoReformatter) -> np.ndarray:
        """(height, width): the luma as it is coded."""
        if frame.format.name not in _LUMA_FIRST:
            frame = scaler.reformat(frame, format="gray", threads=1)
        plane = frame.planes[0]
        luma = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)[: frame.height, : frame.width]
        if frame.interlaced_frame:
            luma = resized(luma, (frame.width, max(1, frame.height // 2)))
        return self._turned(resized(luma, size[::-1] if self.transpose else size))

    def _turned(self, picture: np.ndarray) -> np.ndarray:
        if self.transpose:
            picture = cv2.transpose(picture)
        return np.ascontiguousarray(picture[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1])


def with_area(size: Size, pixels: int, *, least: int = 2, multiple: int = 2) -> Size:
    """The same shape at about so many pixels, with sides of at least `least` that `multiple` divides."""
    scale = math.sqrt(pixels / (size[0] * size[1]))
    width, height = (max(least, multiple * round(min(side * scale, pixels // least) / multiple)) for side in size)
    return width, height


def inside(size: Size, box: Size) -> Size:
    """The same shape, as large as fits in a box."""
    scale = min(box[0] / size[0], box[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def resized(picture: np.ndarray, size: Size) -> np.ndarray:
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def size_of(picture: np.ndarray) -> Size:
    return picture.shape[1], picture.shape[0]


def cropped(picture: np.ndarray, box: Box) -> np.ndarray:
    """A square around a box, with a margin, as far as the picture goes."""
    x, y, width, height = box.in_pixels(*size_of(picture))
    half = round(_MARGIN * max(width, height, 16) / 2)
    x, y = x + width // 2, y + height // 2
    return picture[max(0, y - half) : y + half, max(0, x - half) : x + half]
