"""Pictures of spans, as BGR arrays: from the stored keyframes where they will do, and else from the video."""

from contextlib import suppress

import cv2
import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.media.geometry import Size, inside, resized, size_of
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.timeline import Span

_STRIP_BOX = (192, 144)


def strip(library: StoredLibrary, span: Span) -> list[np.ndarray | None]:
    """A moment in a long take holds too few keyframes of its own, so its pictures come from the video."""
    keyframes, catalogue = library.keyframes(span, STRIP_LENGTH), library.catalogue()
    own = {each.time for each in keyframes if span.start <= each.time < span.end}
    if len(own) < STRIP_LENGTH and catalogue.holds(span) and catalogue.whole(span) != span:
        times = [
            span.start + (span.end - span.start) * (2 * slot + 1) // (2 * STRIP_LENGTH) for slot in range(STRIP_LENGTH)
        ]
        if pictures := _decoded(catalogue.videos[span.video_id], times, _STRIP_BOX):
            return [*pictures]
    return [from_jpeg(each.jpeg) for each in keyframes]


def still(library: StoredLibrary, span: Span, box: Size | None) -> np.ndarray | None:
    """The frame at the start of a span, fitted to any box; or a keyframe of it, if the video is out of reach."""
    video = library.catalogue().videos.get(span.video_id)
    pictures = _decoded(video, [span.start], box) if video else []
    return next(iter(pictures or (from_jpeg(each.jpeg) for each in library.keyframes(span, 1))), None)


def tile(library: StoredLibrary, span: Span, box: Size, *, exact: bool) -> np.ndarray | None:
    """Any frame of a span, or unless `exact` the nearest keyframe of its shot. It decodes only for want of one."""
    catalogue = library.catalogue()
    bounds = span if exact or not catalogue.holds(span) else catalogue.whole(span)
    near = [each for each in library.keyframes(span, 1) if bounds.start <= each.time < max(bounds.end, span.end)]
    picture = from_jpeg(near[0].jpeg) if near else still(library, span, box)
    return None if picture is None else resized(picture, inside(size_of(picture), box))


def from_jpeg(jpeg: bytes) -> np.ndarray | None:
    """None if it is damaged."""
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None


def _decoded(video: Video, times: list[int], box: Size | None) -> list[np.ndarray]:
    """All of them, or none."""
    pictures: list[np.ndarray] = []
    full = video.track.width, video.track.height
    with suppress(UnreadableVideoError), video.open() as reader:
        for frame in reader.frames(times[0]):
            if due := sum(time < frame.end for time in times[len(pictures) :]):
                pictures += [reader.picture(frame, inside(full, box) if box else full)] * due
            if len(pictures) == len(times):
                return pictures
    return []
