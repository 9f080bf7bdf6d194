"""Labelled spans, and those that a person gave."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.groups import Group, groups_of
from shotseek.engine.library.stretches import Stretches, joined
from shotseek.engine.timeline import Span


@dataclass(frozen=True, order=True)
class LabelledSpan:
    """A point event is at its span's start."""

    span: Span
    label: str
    confidence: float = 1.0
    by_person: bool = True


@dataclass(frozen=True)
class Segments:
    groups: list[Group]
    in_videos: dict[int, list[LabelledSpan]]  # in order of time, with no overlap inside a group
    unknown: dict[int, dict[str, list[Span]]]  # by video and group: the time that neither person nor machine judged
    doubts: list[Span] = field(default_factory=list)  # the least certain first
    notices: list[str] = field(default_factory=list)
    unlearned: set[str] = field(default_factory=set)  # labels with no example, which the machine cannot judge


def persons_segments(catalogue: Catalogue, coding: Coding, video_ids: Iterable[int] | None = None) -> Segments:
    groups, ids = groups_of(catalogue, coding), list(catalogue.footage if video_ids is None else video_ids)
    in_videos = {each: sorted(bout for group in groups for bout in bouts(coding, group, each)) for each in ids}
    unknown = {each: {group.name: unknown_time(catalogue, coding, group, each) for group in groups} for each in ids}
    return Segments(groups, in_videos, unknown)


def bouts(coding: Coding, group: Group, video_id: int) -> list[LabelledSpan]:
    """A person's spans of one group, in order and without overlap. Of two that overlap, the later to start holds."""
    spans: dict[str, list[Span]] = {label: [] for label in group.labels}
    for span, labels in coding.labels.in_video(video_id).items():
        for label in labels & spans.keys():
            spans[label].append(span)
    found = [LabelledSpan(span, label) for label, own in spans.items() for span in joined(own)]
    found.sort(key=lambda bout: (bout.span.start, -bout.span.end))
    if all(earlier.span.end <= later.span.start for earlier, later in pairwise(found)):
        return found
    parts: list[LabelledSpan] = []
    running: list[LabelledSpan] = []
    now = 0
    for bout in [*found, None]:
        until = max(each.span.end for each in found) if bout is None else bout.span.start
        while running and now < until:
            top = running[-1]
            if (end := min(top.span.end, until)) > now:
                parts.append(replace(top, span=Span(video_id, now, end)))
                now = end
            if top.span.end <= now:
                running.pop()
        running += [bout] if bout else []
        now = until
    return parts


def known_time(catalogue: Catalogue, coding: Coding, group: Group, video_id: int) -> list[Span]:
    """What has one of the group's labels, or is fully coded."""
    labelled = (
        span for span, labels in coding.labels.in_video(video_id).items() if not labels.isdisjoint(group.labels)
    )
    return Stretches([*labelled, *coding.fully_coded(video_id)]).inside(whole_video(catalogue, video_id))


def unknown_time(catalogue: Catalogue, coding: Coding, group: Group, video_id: int) -> list[Span]:
    return Stretches(known_time(catalogue, coding, group, video_id)).outside(whole_video(catalogue, video_id))


def whole_video(catalogue: Catalogue, video_id: int) -> Span:
    return Span(video_id, 0, catalogue.videos[video_id].track.duration)
