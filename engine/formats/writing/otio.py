"""An OpenTimelineIO timeline. Each clip keeps its source's own rate."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shotseek.engine.formats.writing.excerpts import Export, one_line
from shotseek.engine.formats.writing.logs import in_lines
from shotseek.engine.formats.writing.sources import SourceClip
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import Event, Timeline
from shotseek.engine.media.sequences import Numbered
from shotseek.engine.progress import Progress


def write(export: Export, path: Path, progress: Progress, *, plain_paths: bool = False) -> None:
    """The format asks for URLs, which Resolve fails to link."""
    from opentimelineio import schema

    timeline = Timeline.of(export, progress)
    tracks = [schema.Track("V1", [_marked(_clip(event, plain_paths), event) for event in timeline.events])]
    if any(event.source.channels for event in timeline.events):
        sounds = [
            _clip(event, plain_paths)
            if event.source.channels
            else schema.Gap(duration=_range(event.source.clock, event.frames).duration)
            for event in timeline.events
        ]
        tracks.append(schema.Track("A1", sounds, kind=schema.TrackKind.Audio))
    start = _range(timeline.clock, range(0)).start_time
    path.write_text(schema.Timeline(one_line(export.title), tracks, start).to_json_string(), encoding="utf-8")


def _clip(event: Event, plain_path: bool) -> Any:
    from opentimelineio import schema

    excerpt, source = event.excerpt, event.source
    address = one_line(excerpt.video.path) if plain_path else excerpt.video.path.as_uri()
    media = _sequence(source, plain_path)
    media = schema.ExternalReference(address) if media is None else media
    media.available_range = _range(source.clock, range(source.length))
    about: dict[str, object] = {"id": excerpt.shot_id, "topic": one_line(excerpt.topic)}
    about |= {"rank": excerpt.rank, "score": excerpt.score}
    about |= {"box": excerpt.written_box} if excerpt.box else {}
    log = event.log
    logged = {"note": in_lines(log.note), "rating": log.rating, "labels": log.keywords, "catalogue": log.cells}
    about |= {name: value for name, value in (logged | {"reel": one_line(source.facts.reel)}).items() if value}
    return schema.Clip(
        one_line(excerpt.video.path.name), media, _range(source.clock, event.frames), {"shotseek": about}
    )


def _sequence(source: SourceClip, plain_path: bool) -> Any:
    """For numbered pictures that are in reach, and whose names follow the format's pattern."""
    from opentimelineio import schema

    video = source.video
    if not (video.source.is_numbered and source.clock.follows(video.track) and video.source.is_untouched()):
        return None
    if not (pattern := Numbered.around(video.path).pattern):
        return None
    folder = f"{one_line(video.path.parent)}{os.sep}" if plain_path else f"{video.path.parent.as_uri()}/"
    before, after = (one_line(each) if plain_path else quote(os.fsencode(each)) for each in pattern[:2])
    hold = schema.ImageSequenceReference.MissingFramePolicy.hold
    return schema.ImageSequenceReference(
        folder, before, after, pattern.first, 1, float(source.clock.rate), pattern.digits, hold
    )


def _marked(clip: Any, event: Event) -> Any:
    from opentimelineio import schema

    for marker in event.markers:
        frames = _range(event.source.clock, marker.frames if marker.is_label else marker.frames[:1])
        colour = schema.MarkerColor.GREEN if marker.is_label else schema.MarkerColor.YELLOW
        clip.markers.append(schema.Marker(marker.name, frames, colour, comment=marker.comment))
    return clip


def _range(clock: FrameClock, frames: range) -> Any:
    from opentimelineio.opentime import RationalTime, TimeRange

    return TimeRange(*(RationalTime(count, float(clock.rate)) for count in (clock.first + frames.start, len(frames))))
