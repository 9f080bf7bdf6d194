"""An OpenTimelineIO timeline. Each clip keeps its source's own rate."""

from pathlib import Path
from typing import Any

from shotseek.engine.formats.writing.excerpts import Export, one_line
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import Event, Timeline
from shotseek.engine.progress import Progress


def write(export: Export, path: Path, progress: Progress) -> None:
    from opentimelineio import schema

    timeline = Timeline.of(export, progress)
    tracks = [schema.Track("V1", [_clip(event) for event in timeline.events])]
    if any(event.source.channels for event in timeline.events):
        sounds = [
            _clip(event)
            if event.source.channels
            else schema.Gap(duration=_range(event.source.clock, event.frames).duration)
            for event in timeline.events
        ]
        tracks.append(schema.Track("A1", sounds, kind=schema.TrackKind.Audio))
    start = _range(timeline.clock, range(0)).start_time
    path.write_text(schema.Timeline(one_line(export.title), tracks, start).to_json_string(), encoding="utf-8")


def _clip(event: Event) -> Any:
    from opentimelineio import schema

    excerpt, source = event.excerpt, event.source
    media = schema.ExternalReference(excerpt.video.path.as_uri(), _range(source.clock, range(source.length)))
    about = {"id": excerpt.shot_id, "topic": one_line(excerpt.topic), "rank": excerpt.rank, "score": excerpt.score}
    about |= {"box": excerpt.written_box} if excerpt.box else {}
    return schema.Clip(
        one_line(excerpt.video.path.name), media, _range(source.clock, event.frames), {"shotseek": about}
    )


def _range(clock: FrameClock, frames: range) -> Any:
    from opentimelineio.opentime import RationalTime, TimeRange

    return TimeRange(*(RationalTime(count, float(clock.rate)) for count in (clock.first + frames.start, len(frames))))
