"""Source timecode, as the window shows it and as an editor types it."""

import re
from functools import lru_cache

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import Track, Video
from shotseek.engine.phrases import listed
from shotseek.engine.timeline import Span
from shotseek.engine.times import Timecode, parse_seconds, parse_timecode

_DAY_SECONDS = 24 * 3600
_HOW = "Type a timecode, with or without its colons, or +10 for ten frames on, or a time such as 1:02.5."

_clock_of = lru_cache(256)(FrameClock.of)


def timecode_at(track: Track, ticks: int) -> str:
    """As in an export. A file that has none counts from zero."""
    clock = _clock_of(track)
    return str(clock.label(clock.frame(track, ticks)))


def typed_time(catalogue: Catalogue, now: Span, text: str) -> Span:
    """One tick. Digits alone replace the end of the timecode on show. One that this video lacks may be another's."""
    video, text = catalogue.videos[now.video_id], "".join(text.split())
    track = video.track
    if re.fullmatch(r"\d{1,8}", text):
        digits = re.sub(r"\D", "", timecode_at(track, now.start))[: 8 - len(text)] + text
        text = ":".join(re.findall("..", digits))
    if re.fullmatch(r"[-+]\d{1,7}", text):
        clock = _clock_of(track)
        ticks = _middle(track, clock, clock.frame(track, now.start) + int(text))
    elif label := parse_timecode(text.replace(".", ":")):
        return _labelled(catalogue, video, label)
    elif (seconds := parse_seconds(text)) is not None:
        ticks = round(seconds / track.time_base)
    else:
        raise ShotseekError(_HOW)
    ticks = min(max(ticks, 0), track.duration - 1)
    return Span(video.id, ticks, ticks + 1)


def _labelled(catalogue: Catalogue, shown: Video, label: Timecode) -> Span:
    if found := _within(shown, label):
        return found
    others = [span for video in catalogue.footage.values() if video.track.timecode and (span := _within(video, label))]
    if len(others) == 1:
        return others[0]
    first, last = (timecode_at(shown.track, ticks) for ticks in (0, shown.track.duration))
    names = [catalogue.videos[span.video_id].path.name for span in others]
    elsewhere = f" These have it:{listed(names)}" if names else ""
    raise ShotseekError(f"{label} is not in {shown.path.name}, which runs from {first} to {last}.{elsewhere}")


def _within(video: Video, label: Timecode) -> Span | None:
    """A recording may run past midnight."""
    track, clock = video.track, FrameClock.of(video.track)
    frame, day = clock.from_label(label.seconds, label.frames).first - clock.first, clock.from_label(_DAY_SECONDS).first
    ticks = _middle(track, clock, frame % day)
    return Span(video.id, ticks, ticks + 1) if ticks < track.duration and label.frames < round(clock.rate) else None


def _middle(track: Track, clock: FrameClock, frame: int) -> int:
    """Of a frame, since containers round their timestamps."""
    return int((2 * frame + 1) / (2 * (track.rate if clock.follows(track) else clock.rate) * track.time_base))
