"""A part of the picture, and how people write one: as in W3C Media Fragments."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shotseek.engine.errors import ShotseekError

FRAGMENT = re.compile(r"(.+?)\s*#\s*xywh\s*=(.*)", re.IGNORECASE | re.DOTALL)
_NUMBER = r"\s*(\d{1,9}(?:\.\d{1,20})?)\s*"
_WRITTEN = re.compile(rf"\s*(?:#?xywh\s*=\s*)?(?:(percent|pixel)\s*:)?{','.join([_NUMBER] * 4)}", re.IGNORECASE)
_DECIMALS = 6

Pixels = tuple[int, int, int, int]  # x, y, width and height


class Box(NamedTuple):
    """In shares of the displayed picture."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, edges: np.ndarray | tuple[float, ...]) -> "Box":
        """What lies outside the picture is cut off."""
        return cls(*(round(min(max(float(edge), 0.0), 1.0), _DECIMALS) for edge in edges))

    def in_pixels(self, width: int, height: int) -> Pixels:
        x, y = min(round(self.left * width), width - 1), min(round(self.top * height), height - 1)
        return x, y, max(1, round(self.right * width) - x), max(1, round(self.bottom * height) - y)

    @property
    def written(self) -> str:
        """In percent, which holds at any size."""
        values = self.left, self.top, self.right - self.left, self.bottom - self.top
        return "percent:" + ",".join(np.format_float_positional(100 * each, _DECIMALS - 2, trim="-") for each in values)


@dataclass(frozen=True)
class Region:
    """A box as it was written, before the picture's size is known."""

    edges: tuple[float, float, float, float]
    in_percent: bool

    @classmethod
    def parsed(cls, text: str) -> "Region":
        if not (found := _WRITTEN.fullmatch(text)):
            raise ShotseekError(f'"{text.strip()[:40]}" is not a box. Write X,Y,W,H in pixels, or percent:X,Y,W,H.')
        x, y, width, height = map(float, found.groups()[1:])
        region = cls((x, y, x + width, y + height), (found[1] or "").lower() == "percent")
        if not width or not height or (region.in_percent and max(x, y) >= 100):
            raise ShotseekError(f"The box {text.strip()} holds none of the picture.")
        if not region.in_percent and min(width, height) < 1:
            raise ShotseekError(f"The box {text.strip()} is under a pixel. For shares, write percent:X,Y,W,H.")
        return region

    def in_shares(self, sizes: np.ndarray) -> np.ndarray:
        """(..., 4), from (..., 2) widths and heights."""
        return np.array(self.edges) / np.tile(np.full_like(sizes, 100) if self.in_percent else sizes, 2)

    def shown_in(self, width: int, height: int) -> Box:
        return Box.of(self.in_shares(np.array([width, height])))

    def in_picture(self, width: int, height: int) -> Box:
        """As `shown_in`, where some of it must be."""
        box = self.shown_in(width, height)
        if box.left >= box.right or box.top >= box.bottom:
            raise ShotseekError(f"That box lies outside the picture, which is {width}×{height}.")
        return box


def areas(boxes: np.ndarray) -> np.ndarray:
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 0).prod(axis=-1)


def shared(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The area in both."""
    return areas(np.concatenate([np.maximum(one, other)[..., :2], np.minimum(one, other)[..., 2:]], axis=-1))


def mostly_shared(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Whether over half of the smaller is in the larger."""
    return 2 * shared(one, other) > np.minimum(areas(one), areas(other))


def hull(boxes: np.ndarray) -> np.ndarray:
    return np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
