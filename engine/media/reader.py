"""Frames by their true timestamps. The index and the player both read through this, so they agree."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.format import Flags
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import MOST_PIXELS, MOST_VIDEO_PIXELS, cause_of, open_container
from shotseek.engine.media.facts import BOTTOM_FIRST, PROGRESSIVE, TOP_FIRST, FileFacts, SoundTrack
from shotseek.engine.media.geometry import Geometry, Size, resized
from shotseek.engine.media.tags import Tags
from shotseek.engine.media.text_tracks import text_streams

_DAY = re.compile(r"(?!1904|1970)\d{4}-\d\d-\d\d")  # a clock that was never set stays in those years
_DEBLOCKED_BELOW_PIXELS = 1_500_000  # analysis shrinks a larger picture until its blocks vanish
_CLOCK_JUMP_SECONDS = 10  # in a broadcast stream, a longer gap is a splice and not a held frame
_CLOCK_RESET_FRAMES = 3  # timestamps that go back further than this have started again
_STAMPED_AS_STORED = {"avi", "asf", "mxf"}  # these may time their packets in the order of decoding
_FREELY_ORDERED = {"h264", "hevc"}  # for older codecs, FFmpeg works out the order of display itself
# By FFmpeg's AVFieldOrder. Its names for 4 and 5 say otherwise, but this is how it reads and writes them.
_FIELD_ORDERS = {2: TOP_FIRST, 3: BOTTOM_FIRST, 4: TOP_FIRST, 5: BOTTOM_FIRST}
_SD_LINES = 576


@dataclass(frozen=True)
class Frame:
    """A decoded frame, shown from `start` until `end`, in ticks from the video's first frame."""

    start: int
    end: int
    coded: av.VideoFrame


class VideoReader:
    """One open video, for one thread. Raises `UnreadableVideoError` unless it has a frame to show."""

    def __init__(self, path: Path, *, threads: int = 0, for_analysis: bool = False) -> None:
        self.path = path
        self.damage: str | None = None  # the first cause, if part of the file could not be read
        self._threads, self._for_analysis = threads, for_analysis
        self._scalers: dict[Size, VideoReformatter] = {}
        self._glimpser, self._greyer = VideoReformatter(), VideoReformatter()
        self._lag: int | None = None  # ticks from a packet going into the decoder to its frame coming out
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
        self._first_tags, self._stored_size = dict(first.metadata), (first.width, first.height)
        self._starts_interlaced = first.interlaced_frame
        self.rate = Fraction(self._stream.guessed_rate or 25)  # nominal; times never come from it
        holders = [*(track.metadata for track in self._container.streams), self._container.metadata]
        self.timecode: str | None = next(filter(None, (_tag(tags, "timecode") for tags in holders)), None)
        day = _DAY.match(_tag(self._container.metadata, "creation_time"))
        self.recorded: str | None = day[0] if day else None
        self.has_text = bool(text_streams(self._container))
        self.has_sound = any(track.codec_context for track in self._container.streams.audio)
        self._nominal = max(1, round(1 / self.rate / self.time_base))

    def _open(self) -> None:
        self._container = open_container(self.path)
        tracks = [track for track in self._container.streams.video if not track.disposition & Disposition.attached_pic]
        decodable = [track for track in tracks if track.codec_context]
        if not decodable:
            self.close()
            raise UnreadableVideoError("its video codec is not supported" if tracks else "it has no video track")
        self._stream = decodable[0]
        self._refuse_if_too_large(self._stream.codec_context.width, self._stream.codec_context.height)
        self._stream.codec_context.options = {"max_pixels": str(self._most_pixels)}
        codec = self._stream.codec_context
        if self._for_analysis and codec.name == "h264" and codec.width * codec.height >= _DEBLOCKED_BELOW_PIXELS:
            codec.options["skip_loop_filter"] = "all"
        self._misstamped = self._container.format.name in _STAMPED_AS_STORED and codec.name in _FREELY_ORDERED
        self._stream.thread_type = "AUTO"
        self._stream.codec_context.thread_count = self._threads

    @property
    def _most_pixels(self) -> int:
        name = self._container.format.name
        return (
            MOST_PIXELS if name == "image2" or name.endswith("_pipe") or self._stream.frames == 1 else MOST_VIDEO_PIXELS
        )

    def _refuse_if_too_large(self, width: int, height: int) -> None:
        """Where FFmpeg itself balked at the size, it reports none."""
        if width * height > self._most_pixels:
            cause = f"its {width}×{height} picture is over the limit of {self._most_pixels // 10**6} megapixels"
        elif not width and self._most_pixels == MOST_PIXELS:
            cause = f"it is damaged, or over the limit of {MOST_PIXELS // 10**6} megapixels"
        else:
            return
        self.close()
        raise UnreadableVideoError(cause)

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def stated_seconds(self) -> float | None:
        """The duration that the container claims. It may be wrong."""
        return self._container.duration / av.time_base if self._container.duration else None

    def facts(self) -> FileFacts:
        """From the headers and the first frame, which carries a still's EXIF."""
        container, codec = self._container, self._stream.codec_context.codec.canonical_name
        tags = Tags(self.path, [container.metadata, self._first_tags, *(each.metadata for each in container.streams)])
        order = _FIELD_ORDERS.get(
            self._stream.codec_context.field_order, "" if self._starts_interlaced else PROGRESSIVE
        )
        if not order and codec == "dvvideo" and self._stored_size[1] <= _SD_LINES:
            order = BOTTOM_FIRST
        sound = tuple(
            SoundTrack(own.codec.canonical_name, own.channels, own.sample_rate) if own else SoundTrack("", 0, 0)
            for own in (track.codec_context for track in container.streams.audio)
        )
        return FileFacts(
            recorded=tags.recorded,
            camera=tags.camera,
            codec=codec,
            reel=tags.first("reel_name", "com.apple.proapps.reel", "reel"),
            stored_width=self._stored_size[0],
            stored_height=self._stored_size[1],
            pixel_aspect=Fraction(self._stream.sample_aspect_ratio or 1),
            rotation=self.geometry.rotation,
            mirrored=self.geometry.mirrored,
            field_order=order,
            sound=sound,
        )

    def shortfall(self, end: int) -> str | None:
        """A warning if the frames ended well before the track's header said they would."""
        stated, found = float((self._stream.duration or 0) * self.time_base), float(end * self.time_base)
        if found < min(0.95 * stated, stated - 1):
            return f"it ends after {found:.1f} s of a stated {stated:.1f} s"
        return None

    def picture(self, frame: Frame, size: Size) -> np.ndarray:
        """(height, width, 3) BGR, upright."""
        if len(self._scalers) > 4:
            self._scalers.clear()
        return self.geometry.upright(frame.coded, size, self._scalers.setdefault(size, VideoReformatter()))

    def grey(self, frame: Frame, most_pixels: int) -> np.ndarray:
        """(height, width), upright. It is shrunk by a whole factor, which is quickest."""
        factor = math.ceil(math.sqrt(self.geometry.width * self.geometry.height / most_pixels))
        size = max(1, self.geometry.width // factor), max(1, self.geometry.height // factor)
        return self.geometry.upright_grey(frame.coded, size, self._greyer)

    def glimpse(self, frame: Frame, size: Size) -> np.ndarray:
        """A tiny BGR picture, as coded and not turned upright, quickly made by sampling."""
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
                if packet.is_corrupt:
                    self.damage = self.damage or "a packet is damaged"
                yield from self._decode_packet(packet)
        except av.FFmpegError as error:
            self.damage = self.damage or cause_of(error)
            yield from self._decode_packet(None)

    def _decode_packet(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            frames = self._stream.decode(packet)
        except av.FFmpegError as error:
            self.damage = self.damage or cause_of(error)
            return []
        if any(frame.is_corrupt for frame in frames):
            self.damage = self.damage or "a frame is damaged"
        if self._misstamped:
            self._restamp(frames)
        return frames

    def _restamp(self, frames: list[av.VideoFrame]) -> None:
        """Frames come out in the order of display, so the packet that pushed one out times it. The last have none."""
        for frame in frames:
            if self._lag is None:
                self._lag = 0 if frame.dts is None or frame.pts is None else frame.dts - frame.pts
            else:
                frame.pts = None if frame.dts is None else frame.dts - self._lag

    def _timed(self, decoded: Iterator[av.VideoFrame]) -> Iterator[Frame]:
        """Each frame lasts until the next. One with no usable timestamp follows at the nominal rate."""
        held: av.VideoFrame | None = None
        start, zero, last_gap = 0, self.origin, self._nominal
        spliced = Flags.ts_discont in Flags(self._container.format.flags)
        longest = _CLOCK_JUMP_SECONDS / self.time_base if spliced else math.inf
        for coded in decoded:
            time = None if coded.pts is None else coded.pts - zero
            if held is None:
                time = max(0, time or 0)
            else:
                if (
                    time is not None
                    and not -_CLOCK_RESET_FRAMES * max(last_gap, self._nominal) <= time - start <= longest
                ):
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


def _tag(tags: dict[str, str], name: str) -> str:
    """Matroska writes the names in upper case."""
    return next((value for key, value in tags.items() if key.lower() == name), "")
