"""Excerpts laid end to end on a timeline, for every kind of edit list."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import av

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.formats.writing.excerpts import STILL_SECONDS, Excerpt, Export
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.records import Video
from shotseek.engine.media.container import open_container
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress

_FASTEST_TIMELINE = 60
_START_SECONDS = 3600  # a programme begins at 01:00:00:00


@dataclass(frozen=True)
class SourceClip:
    video: Video
    clock: FrameClock
    length: int  # frames
    channels: int  # of sound: 0, 1 or 2


@dataclass(frozen=True)
class Event:
    """An excerpt in its place on the timeline."""

    excerpt: Excerpt
    source: SourceClip
    frames: range  # of the source, from its first
    conformed: range  # the same time in frames of the timeline's rate, rounded inwards
    record: range  # of the timeline, from its first


@dataclass(frozen=True)
class Timeline:
    clock: FrameClock
    size: tuple[int, int]
    events: list[Event]

    @classmethod
    def of(cls, export: Export, progress: Progress, fastest: int | None = None) -> "Timeline":
        """It takes the rate and the size that most of the moving shots have."""
        moving = [excerpt.video.track for excerpt in export.excerpts if not excerpt.video.track.is_one_frame] or [
            export.excerpts[0].video.track
        ]
        clocks = [FrameClock.of(track, _FASTEST_TIMELINE) for track in moving]
        ((rate, _),) = Counter(each.rate for each in clocks).most_common(1)
        ((drop, _),) = Counter(each.drop for each in clocks if each.rate == rate).most_common(1)
        ((size, _),) = Counter((track.width, track.height) for track in moving).most_common(1)
        sources, events, position = _sources(export, rate, fastest, progress), [], 0
        for excerpt in export.excerpts:
            progress.check()
            source, span, track = sources[excerpt.video.id], excerpt.with_handles(export.handles), excerpt.video.track
            frames = range(source.length) if track.is_one_frame else source.clock.frames(track, span.start, span.end)
            first = math.ceil(frames.start * rate / source.clock.rate)
            conformed = range(first, max(first + 1, math.floor(frames.stop * rate / source.clock.rate)))
            events.append(Event(excerpt, source, frames, conformed, range(position, position + len(conformed))))
            position += len(conformed)
        return cls(FrameClock(rate, drop).from_label(_START_SECONDS), size, events)

    @property
    def length(self) -> int:
        return self.events[-1].record.stop


def _sources(export: Export, rate: Fraction, fastest: int | None, progress: Progress) -> dict[int, SourceClip]:
    videos = {excerpt.video.id: excerpt.video for excerpt in export.excerpts}
    sources, missing, recounted = {}, [], []
    for number, video in enumerate(videos.values()):
        progress.report("Reading the sources", number / len(videos))
        track = video.track
        if track.is_one_frame:
            sources[video.id] = SourceClip(video, FrameClock(rate), round(STILL_SECONDS * rate), 0)
            continue
        clock, channels = FrameClock.of(track, fastest), sound_channels(video)
        sources[video.id] = SourceClip(video, clock, max(1, clock.frame(track, track.duration)), channels or 0)
        if channels is None:
            missing.append(str(video.path))
        if not clock.follows(track):
            recounted.append(f"{video.path.name}: {float(track.rate):.5g} counted as {clock}")
    if missing:
        export.notes.append(f"Listed {counted(len(missing), 'unreadable video')} without sound:{listed(missing)}")
    if recounted:
        export.notes.append(f"Timecode cannot count at some frame rates, so check these cuts:{listed(recounted)}")
    return sources


def sound_channels(video: Video) -> int | None:
    """None if the video cannot be read."""
    try:
        with open_container(video.path) as container:
            track = container.streams.best("audio")
            return min(2, track.channels) if isinstance(track, av.AudioStream) and track.codec_context else 0
    except UnreadableVideoError:
        return None
