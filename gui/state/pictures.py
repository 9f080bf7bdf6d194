"""Pictures for the window. The functions that read them run in the background."""

from contextlib import suppress
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.media.geometry import Size, inside
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.timeline import Span
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.loader import Loader

_STILL_BOX, _STRIP_BOX = (320, 240), (192, 144)


class Thumbnails(QObject):
    def __init__(self, lanes: Lanes, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self.strips: Loader[Span, list[QImage]] = Loader(lanes, capacity=240)
        self.stills: Loader[Span, QImage] = Loader(lanes, capacity=100)  # of the frames at which the spans begin
        for signal in (library.opened, library.recut):
            signal.connect(self._forget)

    def _forget(self) -> None:
        if stored := self._library.stored:
            self.strips.use(partial(read_strip, stored))
            self.stills.use(partial(read_still, stored))


def to_image(picture: np.ndarray) -> QImage:
    """From BGR, to the format that Qt paints fastest."""
    pixels = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def from_jpeg(jpeg: bytes) -> QImage:
    """Null if it is damaged. Qt's own reader makes QObjects, which off the GUI thread can lock the window up."""
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    return QImage() if picture is None else to_image(picture)


def read_strip(library: StoredLibrary, span: Span) -> list[QImage]:
    """A moment in a long take holds too few keyframes of its own, so its pictures come from the video."""
    keyframes, catalogue = library.keyframes(span, STRIP_LENGTH), library.catalogue()
    own = {each.time for each in keyframes if span.start <= each.time < span.end}
    if len(own) < STRIP_LENGTH and catalogue.holds(span) and catalogue.whole(span) != span:
        times = [
            span.start + (span.end - span.start) * (2 * slot + 1) // (2 * STRIP_LENGTH) for slot in range(STRIP_LENGTH)
        ]
        if pictures := _decoded(catalogue.videos[span.video_id], times, _STRIP_BOX):
            return pictures
    return [from_jpeg(each.jpeg) for each in keyframes]


def read_still(library: StoredLibrary, moment: Span, box: Size = _STILL_BOX) -> QImage:
    """The frame at the start of a span, or the nearest keyframe if the video is out of reach."""
    video = library.catalogue().videos.get(moment.video_id)
    pictures = _decoded(video, [moment.start], box) if video else []
    return next(iter(pictures or (from_jpeg(each.jpeg) for each in library.keyframes(moment, 1))), QImage())


def _decoded(video: Video, times: list[int], box: Size) -> list[QImage]:
    """All of them, or none."""
    pictures: list[QImage] = []
    with suppress(UnreadableVideoError), VideoReader(video.path) as reader:
        for frame in reader.frames(times[0]):
            if due := sum(time < frame.end for time in times[len(pictures) :]):
                pictures += [
                    to_image(reader.picture(frame, inside((video.track.width, video.track.height), box)))
                ] * due
            if len(pictures) == len(times):
                return pictures
    return []
