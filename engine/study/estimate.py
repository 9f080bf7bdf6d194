"""How far the machine's segments can be trusted, from coded videos that it labelled without having seen them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from shotseek.engine.library.groups import Group
from shotseek.engine.library.records import Video
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.segmenter import held_out
from shotseek.engine.segmenting.segments import Segments, known_time, persons_segments
from shotseek.engine.study.agreement import Agreement, of_label, overall, pooled_confusions
from shotseek.engine.study.comparing import Compared, compare
from shotseek.engine.study.segmentation import Segmentation
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span

NO_LABEL = "(none)"

_NAMED = 5  # labels in a notice
_LITTLE = 0.25  # of the most coded video's coding, both in seconds and as a share of the video
_SLIGHT = "Not tested on {} with far less coding than the most coded one. It still learns from that coding."

Key = TypeVar("Key")


@dataclass(frozen=True)
class Estimate:
    compared: Sequence[Compared] = ()
    why_none: str = ""
    notices: list[str] = field(default_factory=list)

    @cached_property
    def of_labels(self) -> dict[str, Agreement]:
        groups = _grouped(self.compared, lambda each: each.group)
        return {label: of_label(own, label) for group, own in groups.items() for label in group.labels}

    def table(self, labels: Collection[str]) -> Table:
        """The rows that pool labels pool them all, shown or not."""
        return Table(("scope", "video", "label", *Agreement._fields), self._rows(labels))

    def _rows(self, labels: Collection[str]) -> Iterator[tuple]:
        if not self.compared:
            return
        yield "overall", None, None, *overall(self.compared)
        yield from (("label", None, label, *self.of_labels[label]) for label in labels if label in self.of_labels)
        videos = _grouped(self.compared, lambda each: str(each.video.path))
        yield from (("video", video, None, *overall(own)) for video, own in videos.items())
        for each in self.compared:
            for label in filter(labels.__contains__, each.group.labels):
                yield "video and label", str(each.video.path), label, *of_label([each], label)

    def confusion(self, labels: Collection[str]) -> Table:
        """Whole matrices, for the groups of those labels."""
        groups, rows = {each.group.name: each.group for each in self.compared}, []
        for name, matrix in pooled_confusions(self.compared).items():
            answers = [*groups[name].labels, NO_LABEL]
            if any(label in labels for label in groups[name].labels):
                for person, line in zip(answers, matrix.tolist(), strict=True):
                    total = sum(line)
                    for machine, seconds in zip(answers, line, strict=True):
                        rows.append((name, person, machine, seconds, seconds / total if total else None))
        return Table(("group", "person", "machine", "seconds", "share"), rows)

    def sentence(self, labels: Collection[str]) -> str:
        if not self.compared:
            return self.why_none
        whole = overall(self.compared)
        parts = [f"Tested on {counted(whole.videos, 'coded video')}, each by a model that had not seen it."]
        if whole.accuracy is not None:
            kappa = "" if whole.kappa is None else f"kappa {whole.kappa:.2f}; "
            parts.append(
                f"The machine agreed with you {_percent(whole.accuracy)} of the time"
                f" ({kappa}always giving your commonest answer would score {_percent(whole.baseline or 0)})."
            )
        if whole.f1 is not None and whole.count_error is not None:
            durations = "" if whole.duration_error is None else f" and durations by {_percent(whole.duration_error)}"
            parts.append(
                f"It found bouts with an F1 of {whole.f1:.2f}, and a video's counts were off by"
                f" {_percent(whole.count_error)}{durations}."
            )
        scores = {label: each.f1 for label, each in self.of_labels.items() if label in labels and each.f1 is not None}
        if len(self.of_labels) > 1 and scores and min(scores.values()) < 1:
            weakest = min(scores, key=scores.__getitem__)
            coded = counted(self.of_labels[weakest].person_count, "coded bout")
            parts.append(f"It is weakest on {weakest} (F1 {scores[weakest]:.2f}, from {coded}).")
        return " ".join(parts)


def estimate_for(segmentation: Segmentation, progress: Progress) -> Estimate:
    """From all of the library's coding, whichever videos are shown."""
    catalogue, coding = segmentation.catalogue, segmentation.coding
    persons = persons_segments(catalogue, coding)
    known = {
        video_id: {group: known_time(catalogue, coding, group, video_id) for group in persons.groups}
        for video_id in catalogue.videos
    }
    touched = [video for video in catalogue.videos.values() if any(known[video.id].values())]
    coded = _well_coded(touched, known)
    notices = [_SLIGHT.format(counted(len(touched) - len(coded), "video"))] if len(coded) < len(touched) else []
    if coding.model and not coded:
        return Estimate(
            why_none="There is no estimate of the imported model's errors on this footage, as no video is coded."
            " Code one for it to be tested on."
        )
    if len(coded) < 2 and not coding.model:
        return Estimate(
            why_none=f"There is no estimate of the machine's errors yet, as {'only one' if coded else 'no'} video is"
            " coded. It takes two: one to learn from, and one to be tested on.",
            notices=notices,
        )
    machines = held_out(catalogue, coding, [video.id for video in coded], progress)
    compared = []
    for video in coded:
        progress.check()
        if video.id in machines.in_videos:
            compared += _compare_video(video, known[video.id], persons, machines)
    if not compared:
        return Estimate(
            why_none="There is no estimate of the machine's errors yet, as it could not label any coded video from"
            " the others alone. Code the same behaviours in a second video."
        )
    return Estimate(compared, notices=[*_caveats(compared), *notices])


def _well_coded(videos: list[Video], known: dict[int, dict[Group, list[Span]]]) -> list[Video]:
    """Without those that have only been corrected here and there. That is done where the machine is at its worst."""
    ticks = [max(sum(span.end - span.start for span in own) for own in known[video.id].values()) for video in videos]
    seconds = [video.track.seconds(own) for video, own in zip(videos, ticks, strict=True)]
    shares = [own / video.track.duration for video, own in zip(videos, ticks, strict=True)]
    least_seconds, least_share = _LITTLE * max(seconds, default=0), _LITTLE * max(shares, default=0)
    return [
        video
        for video, time, share in zip(videos, seconds, shares, strict=True)
        if time >= least_seconds or share >= least_share
    ]


def _compare_video(
    video: Video, coded: dict[Group, list[Span]], persons: Segments, machines: Segments
) -> list[Compared]:
    found = []
    for group, known in coded.items():
        unjudged = Stretches(machines.unknown.get(video.id, {}).get(group.name, []))
        if time := [part for span in known for part in unjudged.outside(span)]:
            found.append(compare(video, group, persons.in_videos[video.id], machines.in_videos[video.id], time))
    return found


def _caveats(compared: Sequence[Compared]) -> Iterator[str]:
    blind, lone = list[str](), list[str]()
    for group, own in _grouped(compared, lambda each: each.group).items():
        if not any(each.has_background for each in own):
            blind += group.labels
        videos_with = np.count_nonzero([each.bouts[:, 0] for each in own], axis=0)
        lone += [label for number, label in enumerate(group.labels) if videos_with[number] == 1]
    if blind:
        yield (
            f"The estimate covers labelled time only, so false alarms in between go unseen (for {_some(blind)})."
            " Mark a video as fully coded to have them counted."
        )
    if lone:
        yield f"Coded in one video only, and so tested with no example to learn from: {_some(lone)}."


def _some(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _NAMED:,} more" if len(labels) > _NAMED else ""
    return ", ".join(labels[:_NAMED]) + more


def _percent(share: float) -> str:
    """Never rounded to all or nothing."""
    return "over 99%" if 0.99 < share < 1 - 1e-9 else "under 1%" if 1e-9 < share < 0.01 else f"{share:.0%}"


def _grouped(compared: Sequence[Compared], key: Callable[[Compared], Key]) -> dict[Key, list[Compared]]:
    groups = defaultdict(list)
    for each in compared:
        groups[key(each)].append(each)
    return groups
