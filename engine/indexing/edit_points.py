"""From the times that a person gives to the frames and boundaries that a shot edit is about."""

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.editing import frame_at
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import SLACK_SECONDS, typed_seconds
from shotseek.engine.library.records import Video
from shotseek.engine.timeline import Span, clock

Seconds = float | str  # a number, or text such as 1:02.5

_NEAR_SECONDS = 0.5  # of the boundary that is meant


def frame_start(video: Video, time: Seconds) -> int:
    """Of the frame on show then."""
    return frame_at(video, _ticks(video, time))[0]


def boundary_near(catalogue: Catalogue, video: Video, time: Seconds) -> int:
    ticks = _ticks(video, time)
    shot = catalogue.whole(Span(video.id, ticks, ticks + 1))
    boundary = min(shot.start, shot.end, key=lambda edge: abs(edge - ticks))
    if video.track.seconds(abs(boundary - ticks)) > _NEAR_SECONDS:
        start, end = (clock(video.track.seconds(edge)) for edge in (shot.start, shot.end))
        raise ShotseekError(f"There is no boundary near {time}. The shot there runs from {start} to {end}.")
    return boundary


def frames_from(video: Video, boundary: int, frames: int) -> int:
    """The tick that is so many frames later, or earlier if they are negative, as far as the video goes."""
    for _ in range(abs(frames)):
        if frames < 0 < boundary:
            boundary = frame_at(video, boundary - 1)[0]
        elif frames > 0 and boundary < video.track.duration:
            boundary = frame_at(video, boundary)[1]
        else:
            break
    return boundary


def _ticks(video: Video, time: Seconds) -> int:
    track, seconds = video.track, typed_seconds(time) if isinstance(time, str) else time
    if not seconds >= 0:
        raise ShotseekError(f"{time} is not a time in the video.")
    if (ticks := (seconds + SLACK_SECONDS) / track.time_base) >= track.duration:
        lasts = track.seconds(track.duration)
        raise ShotseekError(f"{str(time).strip()} is past the end of the video, which lasts {lasts:g} s.")
    return int(ticks)
