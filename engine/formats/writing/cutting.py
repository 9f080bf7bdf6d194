"""Reading the frames of a range, to write them again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import chain, takewhile

import av

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.library.records import Track, Video
from shotseek.engine.media.container import cause_of
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.timeline import Span, clock


def check_source(video: Video) -> None:
    try:
        if video.source.as_now().fingerprint != video.source.fingerprint:
            raise ShotseekError(f"{video.path} has changed since it was indexed. Index it again.")
    except OSError as error:
        raise ShotseekError(f"Cannot read {video.path}: {error.strerror}. If it has moved, index it again.") from error


@contextmanager
def cutting(video: Video) -> Iterator[None]:
    """Refuses a video that has changed or left, and names it in whatever goes wrong."""
    check_source(video)
    try:
        yield
    except UnreadableVideoError as error:
        raise ShotseekError(f"Cannot read {video.path}: {error}.") from error
    except av.FFmpegError as error:
        raise ShotseekError(f"Cannot write a clip of {video.path}: {cause_of(error)}.") from error


def frames_of(reader: VideoReader, track: Track, span: Span) -> tuple[Frame, Iterator[Frame]]:
    """The first, and all of them."""
    frames = _nearest(reader, track, span)
    if (first := next(frames, None)) is None:
        raise no_picture(track, span)
    return first, chain([first], frames)


def no_picture(track: Track, span: Span) -> UnreadableVideoError:
    return UnreadableVideoError(f"it has no picture at {clock(track.seconds(span.start))}")


def only_brushes(track: Track, span: Span, frame: Frame) -> bool:
    """Whether an export of the span would leave the frame out."""
    enough = min(1 / (2 * track.rate * track.time_base), Fraction(frame.end - frame.start, 2))
    at_start = frame.end - span.start <= enough and frame.end < span.end
    return at_start or (span.end - frame.start < enough and frame.start - span.start > enough)


def _nearest(reader: VideoReader, track: Track, span: Span) -> Iterator[Frame]:
    """Each end moves to the nearest frame's edge, unless that is far: a frame that is held for long is cut short."""
    near = 1 / (2 * track.rate * track.time_base)
    for frame in takewhile(lambda each: each.start < span.end, reader.frames(span.start)):
        if only_brushes(track, span, frame):
            continue
        start = span.start if span.start - frame.start > 2 * near else frame.start
        yield replace(frame, start=start, end=span.end if frame.end - span.end > 2 * near else frame.end)
