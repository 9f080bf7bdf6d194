"""Flat shapes painted once, to be moved about afterwards. Lengths are in stage units, and y runs down."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np

Colour = str | np.ndarray  # "#rrggbb", or (3,) RGB from 0 to 255
Points = Sequence[tuple[float, float]] | np.ndarray
Box = tuple[float, float, float, float]  # left, top, right, bottom

_SHIFT = 4  # fractional bits in the coordinates given to OpenCV


def rgb(colour: Colour) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])), float) if isinstance(colour, str) else colour


def mix(colour: Colour, other: Colour, share: float) -> np.ndarray:
    return rgb(colour) * (1 - share) + rgb(other) * share


def rounded(points: Points) -> np.ndarray:
    """An outline with its corners cut into curves. A point given twice stays sharp."""
    outline = np.asarray(points, float)
    for _ in range(3):
        following = np.roll(outline, -1, axis=0)
        outline = np.stack([0.75 * outline + 0.25 * following, 0.25 * outline + 0.75 * following], 1).reshape(-1, 2)
    return outline


def ellipse(x: float, y: float, across: float, down: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)])


@dataclass(frozen=True)
class Sprite:
    pixels: np.ndarray  # (height, width, 4) uint8 RGBA, premultiplied
    to_stage: np.ndarray  # (3, 3): from a pixel's index to stage units


class Sheet:
    """`box` is in the drawing's own units, each `size` stage units long. Paint is multiplied by `tint`."""

    def __init__(self, box: Box, *, size: float = 1.0, tint: Colour = "#ffffff", oversampling: int = 4) -> None:
        left, top, right, bottom = box
        self._corner = np.array([left, top])
        self._size = size
        self._oversampling = oversampling
        self._tint = rgb(tint) / 255
        self._shape = round((right - left) * size), round((bottom - top) * size)
        width, height = self._shape
        self.pixels: np.ndarray = np.zeros((height * oversampling, width * oversampling, 4), np.uint8)

    def shape(self, points: Points, colour: Colour, *, glowing: bool = False) -> None:
        """What is `glowing` gives its own light, and takes no tint."""
        paint = rgb(colour) * (1 if glowing else self._tint)
        cv2.fillPoly(self.pixels, [self._fixed(points)], (*paint, 255), shift=_SHIFT)

    def box(self, box: Box, colour: Colour, *, glowing: bool = False) -> None:
        left, top, right, bottom = box
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], colour, glowing=glowing)

    def disc(self, x: float, y: float, radius: float, colour: Colour, *, glowing: bool = False) -> None:
        self.shape(ellipse(x, y, radius, radius), colour, glowing=glowing)

    def line(self, points: Points, width: float, colour: Colour) -> None:
        thickness = max(1, round(width * self._size * self._oversampling))
        paint = (*(rgb(colour) * self._tint), 255)
        cv2.polylines(self.pixels, [self._fixed(points)], False, paint, thickness, shift=_SHIFT)

    @contextmanager
    def filled(self, outline: Points, colour: Colour) -> Iterator[None]:
        """Paint a shape, and keep what is painted meanwhile inside it."""
        before = self.pixels.copy()
        self.shape(outline, colour)
        yield
        inside = np.zeros(before.shape[:2], np.uint8)
        cv2.fillPoly(inside, [self._fixed(outline)], (1,), shift=_SHIFT)
        self.pixels = cv2.copyTo(self.pixels, inside, before)

    def sprite(self, *, blur: float = 0.0) -> Sprite:
        pixels = cv2.resize(self.pixels, self._shape, interpolation=cv2.INTER_AREA)
        if blur:
            pixels = cv2.GaussianBlur(pixels, (0, 0), blur * self._size)
        left, top = self._corner * self._size + 0.5
        return Sprite(pixels, np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]))

    def _fixed(self, points: Points) -> np.ndarray:
        pixels = (np.asarray(points, float) - self._corner) * self._size * self._oversampling - 0.5
        return np.rint(pixels * (1 << _SHIFT)).astype(np.int32)
