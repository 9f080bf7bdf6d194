"""Which labels exclude each other."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.labelling import Names
from shotseek.engine.timeline import Span

_MUCH = 0.1  # of the rarer label's time; less overlap than this is taken for loose edges

Key = TypeVar("Key")


@dataclass(frozen=True)
class Group:
    """Labels of which at most one holds at a time. A point event is a group by itself."""

    name: str  # "" for the behaviours that have neither subject nor group
    labels: tuple[str, ...]
    point: bool = False


@dataclass
class _Usage:
    """How labels are used, in seconds."""

    time: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    together: defaultdict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))
    on_parts: set[str] = field(default_factory=set)  # the labels on a range that is not exactly a shot

    def overlapping(self) -> defaultdict[str, set[str]]:
        """For each label, those that it is much laid over."""
        found = defaultdict[str, set[str]](set)
        for (one, other), shared in self.together.items():
            if shared > _MUCH * min(self.time[one], self.time[other]):
                found[one].add(other)
                found[other].add(one)
        return found


def groups_of(catalogue: Catalogue, coding: Coding) -> list[Group]:
    """By subject and group, with the point events last.

    Labels that are only ever on whole shots are concepts, and are left out unless there are no others. Labels that the
    person has laid over each other plainly do not exclude each other, so the rarer goes to a further group.
    """
    usage = _usage(catalogue, coding)
    declared, points = defaultdict[tuple[str, str], list[str]](list), list[str]()
    for label in sorted({*coding.ethogram, *usage.on_parts} or usage.time):
        behaviour = coding.behaviour(label)
        (points if behaviour.point else declared[behaviour.subject.lower(), behaviour.group.lower()]).append(label)
    groups, overlapping = dict[str, Group](), usage.overlapping()

    def add(wanted: str, labels: list[str], point: bool = False) -> None:
        names = (wanted if number == 1 else f"{wanted or 'Group'} {number}" for number in count(1))
        name = next(name for name in names if name not in groups)
        groups[name] = Group(name, tuple(sorted(labels)), point)

    for _, labels in sorted(declared.items()):
        first = coding.behaviour(labels[0])
        for layer in _layers(labels, usage.time, overlapping):
            add(": ".join(filter(None, [first.subject, first.group])), layer)
    for label in points:
        add(coding.behaviour(label).title, [label], point=True)
    return list(groups.values())


def group_of(catalogue: Catalogue, coding: Coding, label: str) -> Names:
    """The labels of its group, itself among them. There are none for a concept."""
    return next((Names(group.labels) for group in groups_of(catalogue, coding) if label in group.labels), Names())


def stand_ins(catalogue: Catalogue, coding: Coding) -> set[str]:
    """The labels on whole shots, if they are taken for behaviours for want of any others."""
    usage = _usage(catalogue, coding)
    return set() if coding.ethogram or usage.on_parts else set(usage.time)


def labels_on_parts(catalogue: Catalogue, coding: Coding) -> set[str]:
    """Those on a range that is not exactly a shot."""
    return set(_usage(catalogue, coding).on_parts)


def _layers(labels: list[str], time: Mapping[str, float], overlapping: Mapping[str, set[str]]) -> list[list[str]]:
    """A greedy colouring, the commonest first."""
    layers, numbers = defaultdict[int, list[str]](list), dict[str, int]()
    for label in sorted(labels, key=lambda label: -time[label]):
        taken = {numbers.get(other) for other in overlapping[label]}
        numbers[label] = next(number for number in count() if number not in taken)
        layers[numbers[label]].append(label)
    return list(layers.values())


def _usage(catalogue: Catalogue, coding: Coding) -> _Usage:
    """A video's part is kept for as long as its labels are the same object, so one change costs one video."""
    kept: dict[int, tuple[Mapping[Span, Names], _Usage]] = catalogue.lasting.setdefault("label usage", {})
    labels, count, total = catalogue.lasting.get("total label usage", (None, 0, None))
    if labels is coding.labels and count == len(catalogue.videos):
        return total
    total = _Usage()
    for video_id, ranges in coding.labels.by_video.items():
        if video_id not in catalogue.videos:
            continue
        if (found := kept.get(video_id)) is None or found[0] is not ranges:
            found = kept[video_id] = ranges, _usage_in(catalogue, video_id, ranges)
        _add(total.time, found[1].time)
        _add(total.together, found[1].together)
        total.on_parts |= found[1].on_parts
    catalogue.lasting["total label usage"] = coding.labels, len(catalogue.videos), total
    return total


def _add(total: defaultdict[Key, float], more: Mapping[Key, float]) -> None:
    for key, seconds in more.items():
        total[key] += seconds


def whole_shots(catalogue: Catalogue, video_id: int) -> set[tuple[int, int]]:
    rows = catalogue.rows_of(video_id)
    return {shot[1:3] for shot in catalogue.shots[rows.start : rows.stop].tolist()}


def _usage_in(catalogue: Catalogue, video_id: int, ranges: Mapping[Span, Names]) -> _Usage:
    usage, shots, tick = _Usage(), whole_shots(catalogue, video_id), catalogue.videos[video_id].track.seconds(1)
    reach: dict[str, int] = {}  # where each label that is running ends
    for start, end, label in sorted((span.start, span.end, label) for span, own in ranges.items() for label in own):
        if (start, end) not in shots:
            usage.on_parts.add(label)
        reach = {other: last for other, last in reach.items() if last > start}
        if (fresh := reach.get(label, start)) >= end:
            continue
        usage.time[label] += (end - fresh) * tick
        for other, last in reach.items():
            if last > fresh:
                usage.together[min(label, other), max(label, other)] += (min(last, end) - fresh) * tick
        reach[label] = end
    return usage
