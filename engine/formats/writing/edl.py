"""A CMX 3600 edit decision list. OpenTimelineIO's adapter writes no FCM line, and knows one rate a file."""

from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import Export, one_line
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import Timeline
from shotseek.engine.progress import Progress

_MOST_EVENTS = 999
_MOST_HOURS = 22
_FASTEST = 60
_LONGEST_TITLE = 70
_CHANNELS = ("V", "B", "AA/V")  # the picture with no sound, mono or stereo
_INSTEAD = "Export fewer, or choose OpenTimelineIO or Final Cut XML."


def write(export: Export, path: Path, progress: Progress) -> None:
    if len(export.excerpts) > _MOST_EVENTS:
        raise ShotseekError(f"An EDL holds {_MOST_EVENTS} shots at most, not {len(export.excerpts):,}. {_INSTEAD}")
    timeline = Timeline.of(export, progress, _FASTEST)
    record = mode = timeline.clock
    if timeline.length / record.rate > _MOST_HOURS * 3600:
        raise ShotseekError(f"An EDL holds {_MOST_HOURS} hours at most. {_INSTEAD}")
    lines = [f"TITLE: {one_line(export.title)[:_LONGEST_TITLE]}", _mode(record)]
    for number, event in enumerate(timeline.events, 1):
        source, file = event.source.clock, event.excerpt.video.path
        lines.append("")
        if source.drop != mode.drop:
            lines.append(_mode(mode := source))
        times = f"{_times(source, event.frames)} {_times(record, event.record)}"
        lines.append(f"{number:03}  AX       {_CHANNELS[event.source.channels]:<5} C        {times}")
        lines += [f"* FROM CLIP NAME: {one_line(file.name)}", f"* SOURCE FILE: {one_line(file)}"]
        if source.rate != record.rate:
            lines.append(f"* SOURCE RATE: {source}")
        if event.excerpt.standing:
            lines.append(f"* COMMENT: {event.excerpt.standing}")
    path.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n")

    export.notes.append(f"An EDL does not state its rate. Import it at {record} frames a second.")
    if others := sorted({str(event.source.clock) for event in timeline.events} - {str(record)}):
        export.notes.append(
            f"Some sources count at {' and '.join(others)}. OpenTimelineIO and XML mix rates more safely."
        )


def _mode(clock: FrameClock) -> str:
    return f"FCM: {'' if clock.drop else 'NON-'}DROP FRAME"


def _times(clock: FrameClock, frames: range) -> str:
    return f"{clock.label(frames.start)} {clock.label(frames.stop)}"
