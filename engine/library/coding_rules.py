"""The rules by which a person's coding changes. Each gives the changes, and saves nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import EVERY_LABEL, Coding, CodingChanges, Ranges
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import group_of, groups_of, stand_ins, whole_shots
from shotseek.engine.library.labelling import LabelChanges, Names
from shotseek.engine.library.labels import concept_name, tidy_name
from shotseek.engine.library.records import Track
from shotseek.engine.library.stretches import Stretches, by_video, joined
from shotseek.engine.timeline import Span

Labelled = Iterable[tuple[Span, str]]


def put_label(catalogue: Catalogue, coding: Coding, spans: Iterable[Span], label: str) -> CodingChanges:
    """It takes the time from the others of its group, joins its own bouts that it overlaps, and ends a rejection."""
    entries, behaviour = enter(catalogue, coding, {label}), coding.behaviour(label)
    rivals = group_of(catalogue, coding.changed(entries), label) - {label}
    labels, absences = _Edit(coding.labels), _Edit(coding.absences)
    if behaviour.point:
        spans = [one_frame(catalogue.videos[span.video_id].track, span) for span in spans]
    for video_id, own in by_video(spans).items():
        labels.cut(video_id, taken := Stretches(own), rivals)
        labels.add(video_id, own, label, join=not behaviour.point)
        absences.cut(video_id, taken, {label})
    return coding.news_in(CodingChanges(labels.changes, absences.changes, entries.ethogram))


def add_bouts(catalogue: Catalogue, coding: Coding, bouts: Labelled, slack: float) -> CodingChanges:
    """For coding done elsewhere, which is a person's word too and so takes time from no other label.

    A bout that is there already, to within `slack` seconds at each end, changes nothing.
    """
    labels = _Edit(coding.labels)
    for (video_id, label), own in _by_video_and_label(bouts).items():
        known, ticks = Stretches(coding.labels.having(label, video_id)), catalogue.videos[video_id].track.ticks(slack)
        new = [
            span
            for span in own
            if not known.overlaps(span) or any(part.end - part.start > ticks for part in known.outside(span))
        ]
        labels.add(video_id, new, label, join=not coding.behaviour(label).point)
    return coding.news_in(CodingChanges(labels.changes))


def take_off(coding: Coding, spans: Iterable[Span], label: str) -> CodingChanges:
    """The time is unknown again, unless it is fully coded. A point event goes whole."""
    labels = _Edit(coding.labels)
    for video_id, own in by_video(spans).items():
        labels.cut(video_id, Stretches(own), {label}, whole=coding.behaviour(label).point)
    return coding.news_in(CodingChanges(labels.changes))


def accept(catalogue: Catalogue, coding: Coding, segments: Labelled) -> CodingChanges:
    """Makes the machine's segments the person's, apart from time of which the person has since said otherwise.

    One that touches a person's span of its label is the same bout going on, so it lengthens that span.
    """
    by_label = _by_video_and_label(segments)
    entries, labels = enter(catalogue, coding, {label for _, label in by_label}), _Edit(coding.labels)
    members = [Names(group.labels) for group in groups_of(catalogue, coding.changed(entries))]
    groups = {label: own for own in members for label in own}
    for (video_id, label), own in by_label.items():
        labelled = [span for span, names in coding.labels.in_video(video_id).items() if names & groups[label]]
        said = Stretches([*labelled, *coding.fully_coded(video_id), *coding.rejected(label, video_id)])
        parts = [part for span in own for part in said.outside(span)]
        if not coding.behaviour(label).point:
            parts = lengthened(parts, coding.labels.having(label, video_id))
        labels.add(video_id, parts, label, join=not coding.behaviour(label).point)
    return coding.news_in(CodingChanges(labels.changes, {}, entries.ethogram if labels.changes else {}))


def reject(coding: Coding, segments: Labelled) -> CodingChanges:
    """Says that each label is not there. What the person has labelled stays."""
    absences = _Edit(coding.absences)
    for (video_id, label), own in _by_video_and_label(segments).items():
        absences.add(video_id, own, label)
    return coding.news_in(CodingChanges(absences=absences.changes))


def take_back_rejection(coding: Coding, segments: Labelled) -> CodingChanges:
    absences = _Edit(coding.absences)
    for (video_id, label), own in _by_video_and_label(segments).items():
        absences.cut(video_id, Stretches(own), {label})
    return coding.news_in(CodingChanges(absences=absences.changes))


def set_fully_coded(coding: Coding, spans: Iterable[Span], coded: bool = True) -> CodingChanges:
    labels, absences = _Edit(coding.labels), _Edit(coding.absences)
    for video_id, own in by_video(spans).items():
        if coded:
            whole = Stretches([*own, *coding.absences.having(EVERY_LABEL, video_id)])
            absences.add(video_id, whole, EVERY_LABEL)
        else:
            absences.cut(video_id, cleared := Stretches(own), {EVERY_LABEL})
            labels.cut_empty(video_id, cleared)
    return coding.news_in(CodingChanges(labels.changes, absences.changes))


def enter(catalogue: Catalogue, coding: Coding, labels: Set[str]) -> CodingChanges:
    """Gives labels their entries in the ethogram.

    Where labels on whole clips were the only behaviours, an entry for one would demote the rest, so all get one.
    """
    others = stand_ins(catalogue, coding)
    entered = labels if others.isdisjoint(labels) else others | labels
    return coding.news_in(CodingChanges(ethogram={label: coding.behaviour(label) for label in entered}))


def define(coding: Coding, *behaviours: Behaviour) -> CodingChanges:
    """Adds entries to the ethogram, or replaces them. A key codes one behaviour of a subject, so any other loses it."""
    holders = {each.keystroke: each.label for each in behaviours if each.key}
    entries = {
        label: each if holders.get(each.keystroke, label) == label else replace(each, key="")
        for label, each in {**coding.ethogram, **{each.label: each for each in behaviours}}.items()
    }
    return coding.news_in(CodingChanges(ethogram=entries))


def behaviour_called(coding: Coding, title: str) -> Behaviour:
    """The ethogram's entry, or a new one as it is spelt. Before a colon may stand a subject that the ethogram has."""
    if known := coding.ethogram.get(concept_name(title)):
        return known
    subject, _, name = tidy_name(title).partition(": ")
    subjects = {each.subject.lower(): each.subject for each in coding.ethogram.values() if each.subject}
    return Behaviour(name, subjects[subject.lower()]) if name and subject.lower() in subjects else Behaviour(title)


def redefine(catalogue: Catalogue, coding: Coding, label: str, behaviour: Behaviour) -> CodingChanges:
    """As `define`, where the name or subject may change too. The label's ranges follow."""
    entries = enter(catalogue, coding, stand_ins(catalogue, coding) & {label})
    renaming = entries.then(rename(catalogue, coding.changed(entries), label, behaviour.title))
    return coding.news_in(renaming.then(define(coding.changed(renaming), behaviour)))


def rename(catalogue: Catalogue, coding: Coding, old: str, spelling: str) -> CodingChanges:
    """A name that is in use merges the two, and an empty one takes the label away.

    A shot that is left with no label was still looked at. Any other range is forgotten, or it would be fully coded.
    """
    new, labels = concept_name(spelling), dict(_renamed(coding.labels, old, concept_name(spelling)))
    for video_id, own in by_video(span for span, names in labels.items() if not names).items():
        shots = whole_shots(catalogue, video_id) if old not in coding.ethogram else set()
        labels |= {span: None for span in own if (span.start, span.end) not in shots}
    absences = {span: names or None for span, names in _renamed(coding.absences, old, new).items()}
    ethogram: dict[str, Behaviour | None] = {old: None}
    if new and (entry := coding.ethogram.get(old)):
        subject, _, name = tidy_name(spelling).partition(": ")
        subject, name = (subject, name) if name and entry.subject else ("", spelling)
        ethogram[new] = (new != old and coding.ethogram.get(new)) or replace(entry, name=name, subject=subject)
    return coding.news_in(CodingChanges(labels, absences, ethogram, coding.model.renamed(old, new)))


def one_frame(track: Track, span: Span) -> Span:
    """Where a point event at a span's start is labelled."""
    length = max(1, round(1 / (track.rate * track.time_base)))
    start = max(0, min(span.start, track.duration - 1))
    return Span(span.video_id, start, min(start + length, track.duration))


def lengthened(spans: list[Span], others: list[Span]) -> list[Span]:
    """Each with any of the others that it touches."""
    starts, ends = {each.end: each.start for each in others}, {each.start: each.end for each in others}
    return [Span(span.video_id, starts.get(span.start, span.start), ends.get(span.end, span.end)) for span in spans]


def _renamed(ranges: Ranges, old: str, new: str) -> LabelChanges:
    if not old:
        raise ShotseekError("Say which label is meant.")
    return {span: names - {old} | ({new} - {""}) for span, names in ranges.pairs() if old in names}


def _by_video_and_label(segments: Labelled) -> Mapping[tuple[int, str], list[Span]]:
    found = defaultdict(list)
    for span, label in segments:
        found[span.video_id, label].append(span)
    return found


class _Edit:
    """Gathers changes to ranges. Each step sees the ranges as they were at first, so no two may be of one name."""

    def __init__(self, ranges: Ranges) -> None:
        self._ranges = ranges
        self.changes: dict[Span, Names | None] = {}

    def add(self, video_id: int, spans: Iterable[Span], name: str, *, join: bool = True) -> None:
        new = list(spans)
        if join:
            taken = Stretches(new)
            old = [span for span in self._ranges.having(name, video_id) if taken.overlaps(span)]
            for span in old:
                self._take(span, {name})
            new = joined([*new, *old])
        for span in new:
            self._give(span, {name})

    def cut(self, video_id: int, stretches: Stretches, names: Set[str], *, whole: bool = False) -> None:
        for span, own in self._ranges.in_video(video_id).items():
            if not own.isdisjoint(names) and stretches.overlaps(span):
                self._take(span, own & names)
                for part in [] if whole else stretches.outside(span):
                    self._give(part, own & names)

    def cut_empty(self, video_id: int, stretches: Stretches) -> None:
        for span, own in self._ranges.in_video(video_id).items():
            if not own and stretches.overlaps(span):
                self.changes[span] = None
                for part in stretches.outside(span):
                    self._give(part, set())

    def _now(self, span: Span) -> Names:
        return self.changes.get(span, self._ranges.get(span)) or Names()

    def _give(self, span: Span, names: Set[str]) -> None:
        self.changes[span] = self._now(span) | names

    def _take(self, span: Span, names: Set[str]) -> None:
        self.changes[span] = self._now(span) - names or None
