"""Frames by their true timestamps. The index and the player both read through this, so they agree."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import cause_of, open_container
from shotseek.engine.media.geometry import Geometry, Size, resized

_CLOCK_RESET_SECONDS = 1  # timestamps that go back further than this have started again


@dataclass(frozen=True)
class Frame:
    """A decoded frame, shown from `start` until `end`, in ticks from the video's first frame."""

    start: int
    end: int
    coded: av.VideoFrame


class VideoReader:
    """One open video, for one thread. Raises `UnreadableVideoError` unless it has a frame to show."""

    def __init__(self, path: Path, *, threads: int = 0) -> None:
        self.path = path
        self.damage: str | None = None  # the first cause, if part of the file could not be read
        self._threads = threads
        self._scalers: dict[Size, VideoReformatter] = {}
        self._glimpser = VideoReformatter()
        self._open()
        decoded = self._decode()
        first = next(decoded, None)
        if first is None:
            self.close()
            raise UnreadableVideoError(f"no frame can be decoded ({self.damage or 'the track is empty'})")
        self._unread: Iterator[av.VideoFrame] | None = chain([first], decoded)
        self.time_base: Fraction = self._stream.time_base or Fraction(1, 25)
        self.origin: int = first.pts or 0  # the first displayed frame's timestamp in the file
        self.geometry = Geometry.of(first, self._stream.sample_aspect_ratio)
        self._nominal = max(1, round(1 / (self._stream.guessed_rate or 25) / self.time_base))

    def _open(self) -> None:
        self._container = open_container(self.path)
        tracks = [track for track in self._container.streams.video if not track.disposition & Disposition.attached_pic]
        decodable = [track for track in tracks if track.codec_context]
        if not decodable:
            self.close()
            raise UnreadableVideoError("its video codec is not supported" if tracks else "it has no video track")
        self._stream = decodable[0]
        self._stream.thread_type = "AUTO"
        self._stream.codec_context.thread_count = self._threads

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def stated_seconds(self) -> float | None:
        """The duration that the container claims. Good for a progress bar and nothing else."""
        return self._container.duration / av.time_base if self._container.duration else None

    def picture(self, frame: Frame, size: Size) -> np.ndarray:
        """(height, width, 3) BGR, upright."""
        if len(self._scalers) > 4:
            self._scalers.clear()
        return self.geometry.upright(frame.coded, size, self._scalers.setdefault(size, VideoReformatter()))

    def glimpse(self, frame: Frame, size: Size) -> np.ndarray:
        """A tiny BGR picture, as coded and not turned upright, made quickly from sixteen points of the frame for each pixel."""
        coarse = self._glimpser.reformat(
            frame.coded, 4 * size[0], 4 * size[1], "bgr24", interpolation="POINT", threads=1
        )
        return resized(coarse.to_ndarray(), size)

    def frames(self, start: int = 0) -> Iterator[Frame]:
        """From the frame on show at `start` to the end. Calling this ends any earlier iteration."""
        return (frame for frame in self._timed(self._decode_from(start)) if frame.end > start)

    def _decode_from(self, start: int) -> Iterator[av.VideoFrame]:
        """Seek, and check where we landed: some containers overshoot, or land between key frames."""
        unread, self._unread = self._unread, None
        target, margin = start, round(1 / self.time_base) + 1
        while target > 0:
            unread = None
            try:
                self._container.seek(self.origin + target, stream=self._stream)
            except av.FFmpegError:
                break
            decoded = self._decode(from_key=True)
            first = next(decoded, None)
            if first is not None and first.pts is not None and first.pts - self.origin <= start:
                return chain([first], decoded)
            target, margin = target - margin, margin * 2
        if unread:
            return unread
        self.close()
        self._open()
        return self._decode()

    def _decode(self, *, from_key: bool = False) -> Iterator[av.VideoFrame]:
        """Everything readable, passing over damaged packets."""
        try:
            for packet in self._container.demux(self._stream):
                if from_key and packet.size and not packet.is_keyframe:
                    continue
                from_key = False
                yield from self._decode_packet(packet)
        except av.FFmpegError as error:
            self.damage = self.damage or cause_of(error)
            yield from self._decode_packet(None)

    def _decode_packet(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            return self._stream.decode(packet)
        except av.FFmpegError as error:
            self.damage = self.damage or cause_of(error)
            return []

    def _timed(self, decoded: Iterator[av.VideoFrame]) -> Iterator[Frame]:
        """Each frame lasts until the next. One with no usable timestamp follows at the nominal rate."""
        held: av.VideoFrame | None = None
        start, zero, last_gap = 0, self.origin, self._nominal
        for coded in decoded:
            time = None if coded.pts is None else coded.pts - zero
            if held is None:
                time = max(0, time or 0)
            else:
                if time is not None and (start - time) * self.time_base > _CLOCK_RESET_SECONDS:
                    zero -= start + last_gap - time
                    time = start + last_gap
                if time is None:
                    time = start + self._nominal
                if time <= start:
                    continue
                yield Frame(start, time, held)
                last_gap = time - start
            held, start = coded, time
        if held is not None:
            yield Frame(start, start + (held.duration or last_gap), held)
