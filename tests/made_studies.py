"""Studies of videos that do not exist, with segments written by hand."""

from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

from shotseek.engine.library.coding import Coding
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.segmenting.segments import LabelledSpan, Segments
from shotseek.engine.study.segmentation import Segmentation
from shotseek.engine.timeline import Span

TICKS = 10  # a second


def video(seconds, number=1, name=None):
    source = SourceFile(Path("/study") / (name or f"take{number}.mp4"), "", 0, 0)
    return Video(number, source, Track(Fraction(1, TICKS), 0, round(seconds * TICKS), 160, 120))


def span(start, end, number=1):
    return Span(number, round(start * TICKS), round(end * TICKS))


def person(label, start, end, number=1):
    return LabelledSpan(span(start, end, number), label)


def machine(label, start, end, number=1):
    return LabelledSpan(span(start, end, number), label, 0.8, by_person=False)


def segmentation(videos, groups, segments, unknown=(), behaviours=()):
    """The `unknown` spans are so for every group."""
    found = Segments(
        groups,
        {each.id: sorted(own for own in segments if own.span.video_id == each.id) for each in videos},
        {
            each.id: {group.name: [own for own in unknown if own.video_id == each.id] for group in groups}
            for each in videos
        },
    )
    coding = Coding(ethogram={each.label: each for each in behaviours})
    labels = {label: group for group in groups for label in group.labels}
    return Segmentation(SimpleNamespace(videos={each.id: each for each in videos}), coding, found, videos, labels)
