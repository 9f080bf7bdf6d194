"""What is exported to BORIS or ELAN. Times are milliseconds, as both keep them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from shotseek.engine.formats.coding.observations import MACHINE_COMMENT
from shotseek.engine.formats.writing.elan import millisecond
from shotseek.engine.formats.writing.naming import distinct_stems
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group, groups_of
from shotseek.engine.library.records import Track, Video
from shotseek.engine.segmenting.segments import LabelledSpan


@dataclass(frozen=True)
class Bout:
    behaviour: Behaviour
    start: int
    end: int
    confidence: float | None  # the machine's, and None for a person's

    @property
    def comment(self) -> str:
        return "" if self.confidence is None else f"{MACHINE_COMMENT}, confidence {self.confidence:.2f}"


@dataclass(frozen=True)
class Take:
    name: str  # fit for a file, and unlike the others'
    video: Video
    bouts: list[Bout]  # in order of time. Two of one behaviour never overlap, unless it is a point.

    @property
    def length(self) -> int:
        return _millisecond(self.video.track, self.video.track.duration)


@dataclass(frozen=True)
class Bouts:
    title: str
    takes: list[Take]
    behaviours: dict[str, Behaviour]  # by label
    groups: list[Group]

    @classmethod
    def of(
        cls,
        title: str,
        catalogue: Catalogue,
        coding: Coding,
        segments: Iterable[LabelledSpan],
        video_ids: Iterable[int],
    ) -> "Bouts":
        """`video_ids` are listed even if nothing happens in them."""
        by_video = defaultdict[int, list[LabelledSpan]](list, {video_id: [] for video_id in video_ids})
        for segment in segments:
            by_video[segment.span.video_id].append(segment)
        labels = {*coding.ethogram, *(each.label for own in by_video.values() for each in own)}
        behaviours = {label: coding.behaviour(label) for label in sorted(labels)}
        videos = [video for video in catalogue.videos.values() if video.id in by_video]
        names = distinct_stems(video.path.stem for video in videos)
        takes = [
            Take(name, video, _bouts(video, by_video[video.id], behaviours))
            for name, video in zip(names, videos, strict=True)
        ]
        return cls(title, takes, behaviours, groups_of(catalogue, coding))


def _bouts(video: Video, segments: list[LabelledSpan], behaviours: dict[str, Behaviour]) -> list[Bout]:
    """Ranges of one label that overlap are joined, since BORIS would pair their edges wrongly."""
    bouts: list[Bout] = []
    latest: dict[str, int] = {}  # the place of each label's last bout
    for segment in sorted(segments, key=lambda each: (each.span.start, each.span.end, each.label)):
        span, label, confidence = segment.span, segment.label, None if segment.by_person else segment.confidence
        start, end = (_millisecond(video.track, time) for time in (span.start, span.end))
        last, end = bouts[latest[label]] if label in latest else None, max(end, start + 1)
        if last and start < last.end and not last.behaviour.point:
            bouts[latest[label]] = Bout(last.behaviour, last.start, max(last.end, end), last.confidence)
        else:
            latest[label] = len(bouts)
            bouts.append(Bout(behaviours[label], start, end, confidence))
    return bouts


def _millisecond(track: Track, ticks: int) -> int:
    """A time that came in as whole milliseconds goes out as the same."""
    nearest = round(track.seconds(ticks) * 1000)
    exact = track.time_base < Fraction(1, 1000) and track.ticks(nearest / 1000) == ticks
    return nearest if exact else millisecond(track.seconds(ticks))
