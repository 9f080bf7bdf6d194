"""An OpenTimelineIO timeline. Each clip keeps its source's own rate."""

from pathlib import Path
from typing import Any

from shotseek.engine.export.edits import Edit, Timeline
from shotseek.engine.export.hits import Job, one_line
from shotseek.engine.export.timecodes import FrameClock
from shotseek.engine.progress import Progress


def write(job: Job, path: Path, progress: Progress) -> None:
    from opentimelineio import schema

    timeline = Timeline.of(job, progress)
    tracks = [schema.Track("V1", [_clip(edit) for edit in timeline.edits])]
    if any(edit.source.channels for edit in timeline.edits):
        sounds = [
            _clip(edit)
            if edit.source.channels
            else schema.Gap(duration=_range(edit.source.clock, edit.frames).duration)
            for edit in timeline.edits
        ]
        tracks.append(schema.Track("A1", sounds, kind=schema.TrackKind.Audio))
    start = _range(timeline.clock, range(0)).start_time
    path.write_text(schema.Timeline(one_line(job.title), tracks, start).to_json_string(), encoding="utf-8")


def _clip(edit: Edit) -> Any:
    from opentimelineio import schema

    hit, source = edit.hit, edit.source
    media = schema.ExternalReference(hit.video.path.as_uri(), _range(source.clock, range(source.length)))
    about = {"id": hit.shot_id, "topic": one_line(hit.topic), "rank": hit.rank, "score": hit.score}
    return schema.Clip(one_line(hit.video.path.name), media, _range(source.clock, edit.frames), {"shotseek": about})


def _range(clock: FrameClock, frames: range) -> Any:
    from opentimelineio.opentime import RationalTime, TimeRange

    return TimeRange(*(RationalTime(count, float(clock.rate)) for count in (clock.first + frames.start, len(frames))))
