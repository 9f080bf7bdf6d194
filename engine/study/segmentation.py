"""Segments as a caller sees them: in seconds, and of the videos and labels that were asked for."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.groups import Group, groups_of
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.records import Shot, Video
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.segments import LabelledSpan, Segments, persons_segments, unknown_time
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span


@dataclass(frozen=True)
class Segment(Shot):
    """A labelled range. Like a moment, it has its own times, and the rest from the shot that it begins in."""

    label: str
    confidence: float  # from 0 to 1, and 1 for a person's
    by: str  # "person" or "machine"
    group: str


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation(Sequence[Segment]):
    """In order of path, then time. `found` has every label, and may have more videos than are shown."""

    catalogue: Catalogue
    coding: Coding
    found: Segments
    videos: list[Video]
    labels: dict[str, Group]  # those shown, each with its group

    @property
    def notices(self) -> list[str]:
        return self.found.notices

    @cached_property
    def names(self) -> dict[int, str]:
        """By id, for where a path is too long: the videos' file names, with as many folders as tell them apart."""
        paths = [video.path for video in self.videos]
        depths = range(1, max((len(path.parts) for path in paths), default=0))
        depth = next((each for each in depths if len({path.parts[-each:] for path in paths}) == len(paths)), 0)
        return {video.id: str(Path(*video.path.parts[-depth:])) for video in self.videos}

    def shown_in(self, video: Video) -> list[LabelledSpan]:
        return [each for each in self.found.in_videos[video.id] if each.label in self.labels]

    def unknown_in(self, video: Video, labels: Iterable[str]) -> list[Span]:
        """The time that nobody judged, for any one of the labels' groups."""
        unknown, asked, spans = self.found.unknown.get(video.id, {}), set(labels), list[Span]()
        for group in {self.labels[label] for label in asked}:
            if asked.intersection(group.labels) <= self.found.unlearned:
                spans += unknown_time(self.catalogue, self.coding, group, video.id)
            else:
                spans += unknown.get(group.name, [])
        return list(Stretches(spans))

    @cached_property
    def _shown(self) -> list[LabelledSpan]:
        return [each for video in self.videos for each in self.shown_in(video)]

    def __len__(self) -> int:
        return len(self._shown)

    @overload
    def __getitem__(self, index: int) -> Segment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Segment]: ...
    def __getitem__(self, index: int | slice) -> Segment | list[Segment]:
        chosen = self._shown[index]
        return list(map(self._segment, chosen)) if isinstance(chosen, list) else self._segment(chosen)

    def __repr__(self) -> str:
        return f"Segmentation of {self.summary()}"

    def summary(self) -> str:
        machines = sum(not each.by_person for each in self._shown)
        return f"{counted(len(self.videos), 'video')}: {counted(len(self), 'segment')}, {machines:,} by the machine"

    def least_certain(self, count: int = 10) -> list[Shot]:
        """The places where a person's word would help most, whichever labels are shown."""
        if count < 0:
            raise ShotseekError("count must be 0 or more.")
        return [self._shot(span) for span in self.found.doubts[:count]]

    def table(self) -> Table:
        rows = (
            (str(each.video), each.start, each.end, each.label, each.confidence, each.by, each.group) for each in self
        )
        return Table(("video", "start", "end", "label", "confidence", "by", "group"), rows)

    def to_pandas(self) -> Any:
        return self.table().to_pandas()

    def _shot(self, span: Span) -> Shot:
        return self.catalogue.shot(self.catalogue.rows_under(span)[0], span)

    def _segment(self, found: LabelledSpan) -> Segment:
        return Segment(
            **vars(self._shot(found.span)),
            label=found.label,
            confidence=float(found.confidence),
            by="person" if found.by_person else "machine",
            group=self.labels[found.label].name,
        )


def segment_library(
    catalogue: Catalogue,
    coding: Coding,
    video_ids: Collection[int] | None,
    only: str | Iterable[str] | None,
    progress: Progress,
    *,
    machine: bool,
) -> Segmentation:
    labels = _chosen_labels(groups_of(catalogue, coding), only)
    if machine:
        from shotseek.engine.segmenting.segmenter import segment

        found = segment(catalogue, coding, progress, video_ids)
    else:
        found = persons_segments(catalogue, coding, video_ids)
    videos = [video for video in catalogue.videos.values() if video.id in found.in_videos]
    return Segmentation(catalogue, coding, found, videos, labels)


def _chosen_labels(groups: Sequence[Group], only: str | Iterable[str] | None) -> dict[str, Group]:
    labels = {label: group for group in groups for label in group.labels}
    if not labels:
        raise ShotseekError("No range is labelled yet. Code some on the timeline, or import labels.")
    if only is None:
        return labels
    wanted = dict.fromkeys(map(concept_name, [only] if isinstance(only, str) else only))
    for name in wanted:
        if name not in labels:
            near = get_close_matches(name, labels, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The labels are:{listed(list(labels), 20)}"
            raise ShotseekError(f"No range has the label {name or '(nothing)'}. {hint}")
    return {label: group for label, group in labels.items() if label in wanted}
