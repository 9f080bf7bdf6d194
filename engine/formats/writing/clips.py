"""A range of a video as a file of its own: H.264 and AAC in MP4, upright, with the source's own frame times."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, repeat, takewhile
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.records import Track, Video
from shotseek.engine.media.container import cause_of
from shotseek.engine.media.geometry import Size, inside
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.media.sound import CHANNELS, SAMPLE_RATE, sound
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span, clock

_LARGEST = 8192, 8192
_LARGEST_STILL = 3840, 2160
_BT709 = 1  # as ITU-T H.273 numbers its primaries, transfer and matrix
_ENCODING = {"crf": "17", "preset": "veryfast", "bf": "0"}  # in order of display, so each frame keeps its own length


def check_source(video: Video) -> None:
    try:
        if video.source.as_now().fingerprint != video.source.fingerprint:
            raise ShotseekError(f"{video.path} has changed since it was indexed. Index it again.")
    except OSError as error:
        raise ShotseekError(f"Cannot read {video.path}: {error.strerror}. If it has moved, index it again.") from error


def write_clip(video: Video, span: Span, path: Path, progress: Progress, *, still_seconds: float = 0) -> Span:
    """Writes straight to `path`, whatever its suffix: see `files.new_file`. A still is held for `still_seconds`.

    Returns the range that the clip holds, which is `span` moved to the nearest frames.
    """
    check_source(video)
    try:
        with VideoReader(video.path) as reader:
            return _write(video, reader, span, path, progress, still_seconds)
    except UnreadableVideoError as error:
        raise ShotseekError(f"Cannot read {video.path}: {error}.") from error
    except av.FFmpegError as error:
        raise ShotseekError(f"Cannot write a clip of {video.path}: {cause_of(error)}.") from error


def _write(video: Video, reader: VideoReader, span: Span, path: Path, progress: Progress, still_seconds: float) -> Span:
    track, frames = video.track, _frames(reader, video.track, span)
    if (first := next(frames, None)) is None:
        raise UnreadableVideoError(f"it has no picture at {clock(track.seconds(span.start))}")
    end, size, limit = span.end, (track.width, track.height), _LARGEST_STILL if track.is_one_frame else _LARGEST
    size = inside(size, limit) if size[0] > limit[0] or size[1] > limit[1] else size
    if track.is_one_frame and still_seconds:
        end, step = track.ticks(still_seconds), first.end
        frames = (Frame(start, start + step, first.coded) for start in range(step, end, step))
    heard = sound(video.path, track.seconds(track.origin + first.start), track.seconds(track.origin + end) + 1)

    with (
        closing(_unbroken(heard)) as blocks,
        av.open(f"file:{path.absolute()}", "w", "mp4", container_options={"movflags": "+faststart"}) as container,
    ):
        pictures = _Pictures(container, track, size, first.start)
        opening = next(blocks, None)
        sounds = None if opening is None else _Sounds(container, chain([opening], blocks))
        shown, picture = first.coded, pictures.converted(reader.picture(first, size))
        for frame in chain([first], frames):
            progress.report(f"Cutting {video.path.name}", max(0, frame.start - span.start) / (end - span.start))
            if frame.coded is not shown:
                shown, picture = frame.coded, pictures.converted(reader.picture(frame, size))
            pictures.add(picture, frame.start - first.start, frame.end - frame.start)
            if sounds:
                sounds.add_until(round(track.seconds(frame.end - first.start) * SAMPLE_RATE))
        pictures.finish()
        if sounds:
            sounds.finish()
    return Span(video.id, first.start, min(frame.end, track.duration))


def _frames(reader: VideoReader, track: Track, span: Span) -> Iterator[Frame]:
    """Each end moves to the nearest frame's edge, unless that is far: a frame that is held for long is cut short."""
    near, found = 1 / (2 * track.rate * track.time_base), False
    for frame in takewhile(lambda each: each.start < span.end, reader.frames(span.start)):
        enough = min(near, Fraction(frame.end - frame.start, 2))
        if (frame.end - span.start <= enough and frame.end < span.end) or (span.end - frame.start < enough and found):
            continue
        start = span.start if span.start - frame.start > 2 * near else frame.start
        yield replace(frame, start=start, end=span.end if frame.end - span.end > 2 * near else frame.end)
        found = True


def _unbroken(blocks: Iterator[np.ndarray]) -> Generator[np.ndarray, None, None]:
    """Sound that cannot be decoded ends early, and the picture goes on."""
    with suppress(av.FFmpegError):
        yield from blocks


class _Pictures:
    def __init__(self, container: OutputContainer, track: Track, size: Size, start: int) -> None:
        self._container, self._time_base = container, track.time_base
        self._converter, self._lengths = VideoReformatter(), dict[int, int]()
        counting = FrameClock.of(track)
        self._stream = stream = container.add_stream("libx264", counting.rate, dict(_ENCODING))
        stream.width, stream.height = (side + side % 2 for side in size)  # players expect 4:2:0, which needs even sides
        stream.pix_fmt, stream.thread_type = "yuv420p", "AUTO"
        codec = stream.codec_context
        codec.time_base, codec.color_range = track.time_base, ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        if track.timecode:
            stream.metadata["timecode"] = str(counting.label(counting.frame(track, start)))

    def converted(self, picture: np.ndarray) -> av.VideoFrame:
        height, width = picture.shape[:2]
        if height % 2 or width % 2:
            picture = np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
        return self._converter.reformat(
            av.VideoFrame.from_ndarray(picture, "bgr24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )

    def add(self, frame: av.VideoFrame, time: int, length: int) -> None:
        frame.pts, frame.time_base, self._lengths[time] = time, self._time_base, length
        self._encode(frame)

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._lengths.pop(packet.pts or 0)
            self._container.mux(packet)


class _Sounds:
    """Keeps step with the pictures, with silence where the source's sound runs out."""

    def __init__(self, container: OutputContainer, blocks: Iterator[np.ndarray]) -> None:
        self._container, self._written = container, 0
        self._blocks = chain(blocks, repeat(np.zeros((SAMPLE_RATE, CHANNELS), np.int16)))
        self._left = np.empty((0, CHANNELS), np.int16)
        self._stream = container.add_stream("aac", SAMPLE_RATE, {"b": "192k"}, layout="stereo")

    def add_until(self, sample: int) -> None:
        while self._written < sample:
            block = self._left if len(self._left) else next(self._blocks)
            block, self._left = block[: sample - self._written], block[sample - self._written :]
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block).reshape(1, -1), "s16", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, self._written, Fraction(1, SAMPLE_RATE)
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
