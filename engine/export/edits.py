"""Hits laid end to end on a timeline, for every kind of edit list."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import av

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.export.hits import STILL_SECONDS, Hit, Job
from shotseek.engine.export.timecodes import FrameClock, is_one_frame
from shotseek.engine.library.records import Video
from shotseek.engine.media.container import open_container
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress

_FASTEST_TIMELINE = 60
_START_SECONDS = 3600  # a programme begins at 01:00:00:00


@dataclass(frozen=True)
class Source:
    video: Video
    clock: FrameClock
    length: int  # frames
    channels: int  # of sound: 0, 1 or 2


@dataclass(frozen=True)
class Edit:
    hit: Hit
    source: Source
    frames: range  # of the source, from its first
    conformed: range  # the same time in frames of the timeline's rate, rounded inwards
    record: range  # of the timeline, from its first


@dataclass(frozen=True)
class Timeline:
    clock: FrameClock
    size: tuple[int, int]
    edits: list[Edit]

    @classmethod
    def of(cls, job: Job, progress: Progress, fastest: int | None = None) -> "Timeline":
        """It takes the rate and the size that most of the moving shots have."""
        moving = [hit.video.track for hit in job.hits if not is_one_frame(hit.video.track)] or [job.hits[0].video.track]
        clocks = [FrameClock.of(track, _FASTEST_TIMELINE) for track in moving]
        ((rate, _),) = Counter(each.rate for each in clocks).most_common(1)
        ((drop, _),) = Counter(each.drop for each in clocks if each.rate == rate).most_common(1)
        ((size, _),) = Counter((track.width, track.height) for track in moving).most_common(1)
        sources, edits, position = _sources(job, rate, fastest, progress), [], 0
        for hit in job.hits:
            progress.check()
            source, span, track = sources[hit.video.id], hit.with_handles(job.handles), hit.video.track
            frames = range(source.length) if is_one_frame(track) else source.clock.frames(track, span.start, span.end)
            first = math.ceil(frames.start * rate / source.clock.rate)
            conformed = range(first, max(first + 1, math.floor(frames.stop * rate / source.clock.rate)))
            edits.append(Edit(hit, source, frames, conformed, range(position, position + len(conformed))))
            position += len(conformed)
        return cls(FrameClock(rate, drop).from_label(_START_SECONDS), size, edits)

    @property
    def length(self) -> int:
        return self.edits[-1].record.stop


def _sources(job: Job, rate: Fraction, fastest: int | None, progress: Progress) -> dict[int, Source]:
    videos = {hit.video.id: hit.video for hit in job.hits}
    sources, missing, recounted = {}, [], []
    for number, video in enumerate(videos.values()):
        progress.report("Reading the sources", number / len(videos))
        track = video.track
        if is_one_frame(track):
            sources[video.id] = Source(video, FrameClock(rate), round(STILL_SECONDS * rate), 0)
            continue
        clock, channels = FrameClock.of(track, fastest), _channels(video)
        sources[video.id] = Source(video, clock, max(1, clock.frame(track, track.duration)), channels or 0)
        if channels is None:
            missing.append(str(video.path))
        if not clock.follows(track):
            recounted.append(f"{video.path.name}: {float(track.rate):.5g} counted as {clock}")
    if missing:
        job.notes.append(f"Listed {counted(len(missing), 'unreadable video')} without sound:{listed(missing)}")
    if recounted:
        job.notes.append(f"Timecode cannot count at some frame rates, so check these cuts:{listed(recounted)}")
    return sources


def _channels(video: Video) -> int | None:
    try:
        with open_container(video.path) as container:
            track = container.streams.best("audio")
            return min(2, track.channels) if isinstance(track, av.AudioStream) and track.codec_context else 0
    except UnreadableVideoError:
        return None
