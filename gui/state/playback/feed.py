"""Decodes a shot's frames a little ahead of the player, round and round, in either direction."""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile

from PySide6.QtGui import QImage

from shotseek.engine.api import CancelledError, ShotseekError
from shotseek.engine.api.window.footage import Span, Video
from shotseek.engine.api.window.pictures import Size, UnreadableVideoError, VideoReader, Viewing, inside, only_brushes
from shotseek.gui.state.lane import message_for
from shotseek.gui.state.pictures import to_image

_AHEAD = 6
_CLOSING_SECONDS = 2.0  # a read from a drive that has gone may never return
_REVERSE_SECONDS = 1.0  # decoded forwards at a time, then shown backwards


@dataclass(frozen=True)
class Picture:
    start: int  # ticks, inside the shot
    end: int
    image: QImage
    last: bool = False  # of the shot


@dataclass(frozen=True, eq=False)
class FrameRequest:
    video: Video
    span: Span
    time: int  # the first picture is the one on show then
    forward: bool


class Feed:
    """`take` and `request` never wait for the decoder."""

    def __init__(self) -> None:
        self.box: Size = (640, 360)  # pictures are scaled down to fit it
        self.hurried = False  # whether the player has had to wait. Until the next request, frames may then be left out.
        self._served: FrameRequest | None = None
        self._changed = threading.Condition()
        self._request: FrameRequest | None = None
        self._ready: deque[Picture | str] = deque()
        self._closed = False
        self._reader: VideoReader | None = None
        self._video: Video | None = None
        self._thread = threading.Thread(target=self._serve, name="shotseek-feed", daemon=True)
        self._thread.start()

    def request(self, request: FrameRequest | None) -> None:
        with self._changed:
            self._request, self.hurried = request, False
            self._ready.clear()
            self._changed.notify()

    def take(self) -> Picture | str | None:
        """The next picture, or why there will be none, or None if it is not ready."""
        with self._changed:
            self._changed.notify()
            return self._ready.popleft() if self._ready else None

    def close(self) -> None:
        self._closed = True
        self.request(None)
        self._thread.join(_CLOSING_SECONDS)

    def _serve(self) -> None:
        while not self._closed:
            with self._changed:
                while self._request is self._served and not self._closed:
                    self._changed.wait()
                self._served = self._request
            if self._served and not self._closed:
                self._play(self._served)
        self._close_reader()

    def _play(self, request: FrameRequest) -> None:
        try:
            for picture in self._looped(request):
                if not self._offer(request, picture):
                    return
        except CancelledError:
            return
        except Exception as error:
            self._close_reader()
            self._offer(request, f"Cannot play {request.video.path}: {message_for(error).rstrip('.')}.")

    def _offer(self, request: FrameRequest, item: Picture | str) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._request is not request or len(self._ready) < _AHEAD)
            if self._request is request:
                self._ready.append(item)
            return self._request is request

    def _looped(self, request: FrameRequest) -> Iterator[Picture]:
        reader, span = self._reader_for(request.video), request.span
        track, time, shown = request.video.track, request.time, 0
        frame = round(1 / (track.rate * track.time_base))
        for back in count(0, frame):  # the frame at that time may be one that the span only brushes
            start, end = (time - back, span.end) if request.forward else (span.start, time + back + 1)
            start, end = (span.start, span.end) if shown else (max(start, span.start), min(end, span.end))
            before = shown
            for picture in (self._forwards if request.forward else self._backwards)(reader, span, start, end):
                shown += 1
                yield picture
            if shown == before and (start, end) == (span.start, span.end):
                raise UnreadableVideoError("it has no frames here")
            shown += bool(back)

    def _forwards(self, reader: VideoReader, span: Span, start: int, end: int) -> Iterator[Picture]:
        full = (reader.geometry.width, reader.geometry.height)
        assert self._video
        track = self._video.track
        for frame in takewhile(lambda frame: frame.start < end, reader.frames(start)):
            first, last = max(frame.start, span.start), min(frame.end, span.end)
            if only_brushes(track, span, frame):
                continue
            image = to_image(reader.picture(frame, min(full, inside(full, self.box))))
            yield Picture(first, last, image, 2 * (span.end - last) * track.rate * track.time_base < 1)

    def _backwards(self, reader: VideoReader, span: Span, start: int, end: int) -> Iterator[Picture]:
        stride = max(1, round(_REVERSE_SECONDS / reader.time_base))
        while end > start and (pictures := list(self._forwards(reader, span, max(start, end - stride), end))):
            yield from reversed(pictures)
            end = pictures[0].start

    def _reader_for(self, video: Video) -> VideoReader:
        if self._reader is None or video != self._video:
            self._close_reader()
            self._reader, self._video = video.open(viewing=Viewing(self._is_late, self._check)), video
            retimed = self._reader.time_base != video.track.time_base and not video.source.is_still
            if retimed or video.source.stamp_now()[0] != video.source.size:
                raise ShotseekError("it has changed since it was indexed. Add it again")
        return self._reader

    def _is_late(self) -> bool:
        return self.hurried and len(self._ready) < _AHEAD - 1

    def _check(self) -> None:
        if self._request is not self._served:
            raise CancelledError

    def _close_reader(self) -> None:
        if self._reader:
            self._reader.close()
        self._reader = None
