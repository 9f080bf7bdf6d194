"""A CMX 3600 edit decision list. OpenTimelineIO's adapter writes no FCM line, and knows one rate a file."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import Export, one_line
from shotseek.engine.formats.writing.logs import flowed
from shotseek.engine.formats.writing.reel_names import reel_names
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import FASTEST_TIMELINE, Event, Timeline
from shotseek.engine.progress import Progress

_MOST_EVENTS = 999
_MOST_HOURS = 22
_LONGEST_TITLE = 70
_LONGEST_COMMENT = 200  # characters on a line
_CHANNELS = ("V", "B", "AA/V")  # the picture with no sound, mono or stereo
_INSTEAD = "Export fewer, or choose OpenTimelineIO or Final Cut XML."


def write(export: Export, path: Path, progress: Progress, *, reels: bool = False) -> None:
    """Without `reels`, each is AX, which tells a program to link by the clip's name."""
    if len(export.excerpts) > _MOST_EVENTS:
        raise ShotseekError(f"An EDL holds {_MOST_EVENTS} shots at most, not {len(export.excerpts):,}. {_INSTEAD}")
    timeline = Timeline.of(export, progress, FASTEST_TIMELINE)
    record = mode = timeline.clock
    if timeline.length / record.rate > _MOST_HOURS * 3600:
        raise ShotseekError(f"An EDL holds {_MOST_HOURS} hours at most. {_INSTEAD}")
    names = reel_names(export, timeline.sources) if reels else dict.fromkeys(export.videos, "AX")
    width = max(8, *(len(names[source.video.id]) for source in timeline.sources))
    lines = [f"TITLE: {one_line(export.title)[:_LONGEST_TITLE]}", _mode(record)]
    for number, event in enumerate(timeline.events, 1):
        source, file = event.source.clock, event.excerpt.video.path
        lines.append("")
        if source.drop != mode.drop:
            lines.append(_mode(mode := source))
        times = f"{_times(source, event.frames)} {_times(record, event.record)}"
        reel, channels = names[event.source.video.id], _CHANNELS[min(2, event.source.channels)]
        lines.append(f"{number:03}  {reel:<{width}} {channels:<5} C        {times}")
        lines += [f"* FROM CLIP NAME: {one_line(file.name)}", f"* SOURCE FILE: {one_line(file)}"]
        track = event.source.video.track
        if source.rate != record.rate or not (track.is_one_frame or source.follows(track)):
            lines.append(f"* SOURCE RATE: {source}")
        lines += _remarks(event, timeline)
    path.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n")

    export.notes.append(f"An EDL does not state its rate. Import it at {record} frames a second.")
    if others := sorted({str(event.source.clock) for event in timeline.events} - {str(record)}):
        export.notes.append(
            f"Some sources count at {' and '.join(others)}. OpenTimelineIO and XML mix rates more safely."
        )


def _remarks(event: Event, timeline: Timeline) -> Iterator[str]:
    """A locator is a point on the timeline, so a label's says where it ends."""
    for text in (event.excerpt.standing, *event.log.comment.splitlines()):
        yield from (f"* COMMENT: {line}" for line in textwrap.wrap(flowed(text), _LONGEST_COMMENT))
    for marker in event.markers:
        frames, shift = timeline.conformed(event, marker.frames), event.record.start - event.conformed.start
        start, end = (timeline.clock.label(frame + shift) for frame in (frames.start, frames.stop))
        ending = f" (until {end})" if marker.is_label and len(frames) > 1 else ""
        yield f"* LOC: {start} {'GREEN' if marker.is_label else 'YELLOW':<7} {marker.name}{ending}"


def _mode(clock: FrameClock) -> str:
    return f"FCM: {'' if clock.drop else 'NON-'}DROP FRAME"


def _times(clock: FrameClock, frames: range) -> str:
    return f"{clock.label(frames.start)} {clock.label(frames.stop)}"
