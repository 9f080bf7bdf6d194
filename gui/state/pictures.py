"""Pictures for the window. The functions that read them run in the background."""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from shotseek.engine.api import Library
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.pictures import Size, still_of, strip_of, tile_of
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.loader import Loader

_STILL_BOX = (320, 240)
_TILE_BOX = (160, 80)


class Tile(NamedTuple):
    """A small picture of any frame in a span."""

    span: Span
    exact: bool  # or else a keyframe near it will do, which saves decoding


class Thumbnails(QObject):
    def __init__(self, lanes: Lanes, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self.strips: Loader[Span, list[QImage]] = Loader(lanes, capacity=240)
        self.stills: Loader[Span, QImage] = Loader(lanes, capacity=100)  # of the frames at which the spans begin
        self.tiles: Loader[Tile, QImage] = Loader(lanes, capacity=400)
        for signal in (library.opened, library.recut):
            signal.connect(self._forget)

    def _forget(self) -> None:
        if api := self._library.api:
            self.strips.use(partial(read_strip, api))
            self.stills.use(partial(read_still, api))
            self.tiles.use(lambda tile: to_image(tile_of(api, tile.span, _TILE_BOX, exact=tile.exact)))


def to_image(picture: np.ndarray | None) -> QImage:
    """From BGR, to the format that Qt paints fastest. None gives a null image."""
    if picture is None:
        return QImage()
    pixels = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def from_image(image: QImage) -> np.ndarray:
    """BGR"""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[:, : image.width(), :3].copy()


def read_strip(library: Library, span: Span) -> list[QImage]:
    return list(map(to_image, strip_of(library, span)))


def read_still(library: Library, moment: Span, box: Size = _STILL_BOX) -> QImage:
    return to_image(still_of(library, moment, box))
