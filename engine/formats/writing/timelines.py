"""Excerpts laid end to end on a timeline, for every kind of edit list."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.formats.writing.excerpts import Excerpt, Export
from shotseek.engine.formats.writing.logs import Log, logs_of
from shotseek.engine.formats.writing.sources import Raster, SourceClip, sources_of
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.records import Video
from shotseek.engine.media.container import open_container
from shotseek.engine.media.sequences import is_picture
from shotseek.engine.media.sound import heard_tracks
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

FASTEST_TIMELINE = 60
_START_SECONDS = 3600  # a programme begins at 01:00:00:00

Value = TypeVar("Value", bound=Hashable)


class Marker(NamedTuple):
    name: str
    comment: str
    frames: range  # of the source, from its first
    is_label: bool  # a label lasts for those frames; the comment stands on the first


@dataclass(frozen=True)
class Event:
    """An excerpt in its place on the timeline."""

    excerpt: Excerpt
    log: Log
    source: SourceClip
    frames: range  # of the source, from its first
    conformed: range  # the same time in frames of the timeline's rate, rounded inwards
    record: range  # of the timeline, from its first

    @property
    def markers(self) -> list[Marker]:
        """They stay on their own frames, whatever the handles."""
        log = self.log
        labels = [Marker(label.name, "", self.frames_of(label.span), is_label=True) for label in log.labels]
        if not log.comment:
            return labels
        return [Marker(log.headline, log.comment, self.frames_of(self.excerpt.span), is_label=False), *labels]

    def frames_of(self, span: Span) -> range:
        track = self.excerpt.video.track
        return self.frames if track.is_one_frame else self.source.clock.frames(track, span.start, span.end)


@dataclass(frozen=True)
class Timeline:
    clock: FrameClock
    raster: Raster
    sources: list[SourceClip]
    events: list[Event]

    @classmethod
    def of(cls, export: Export, progress: Progress, fastest: int | None = None) -> "Timeline":
        """It takes the rate and the frame that most of the moving shots have."""
        leading = leading_videos(export)
        clocks = [FrameClock.of(video.track, FASTEST_TIMELINE) for video in leading]
        rate = commonest(each.rate for each in clocks)
        drop = commonest(each.drop for each in clocks if each.rate == rate)
        sources, events, position = sources_of(export, rate, fastest, progress), [], 0
        for excerpt, log in zip(export.excerpts, logs_of(export), strict=True):
            progress.check()
            source, span, track = sources[excerpt.video.id], excerpt.with_handles(export.handles), excerpt.video.track
            frames = range(source.length) if track.is_one_frame else source.clock.frames(track, span.start, span.end)
            first = math.ceil(frames.start * rate / source.clock.rate)
            conformed = range(first, max(first + 1, math.floor(frames.stop * rate / source.clock.rate)))
            events.append(Event(excerpt, log, source, frames, conformed, range(position, position + len(conformed))))
            position += len(conformed)
        raster = commonest(sources[video.id].upright for video in leading)
        return cls(FrameClock(rate, drop).from_label(_START_SECONDS), raster, list(sources.values()), events)

    @property
    def length(self) -> int:
        return self.events[-1].record.stop

    def conformed(self, event: Event, frames: range) -> range:
        """Some of an event's source frames at the timeline's rate: at least one, and all inside the event."""
        ratio, limits = self.clock.rate / event.source.clock.rate, event.conformed
        first = min(max(math.ceil(frames.start * ratio), limits.start), limits.stop - 1)
        return range(first, min(max(math.floor(frames.stop * ratio), first + 1), limits.stop))


def leading_videos(export: Export) -> list[Video]:
    """Those of the shots that set a timeline's rate and frame. Stills do only where there is nothing else."""
    moving = [excerpt.video for excerpt in export.excerpts if not excerpt.video.track.is_one_frame]
    return moving or [export.excerpts[0].video]


def commonest(values: Iterable[Value]) -> Value:
    return Counter(values).most_common(1)[0][0]


def sound_channels(video: Video) -> int:
    """Of what the player plays."""
    with suppress(UnreadableVideoError):
        if not is_picture(video.path):
            with open_container(video.path) as container:
                return min(2, sum(track.channels for track in heard_tracks(container)))
    return 0
