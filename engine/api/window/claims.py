"""What the person and the machine say of each label in a video, and what correcting it changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from shotseek.engine.api.library import Library
from shotseek.engine.library import coding_rules as rules
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import EVERY_LABEL, Coding, CodingChanges
from shotseek.engine.library.groups import group_of, groups_of
from shotseek.engine.library.stretches import Stretches, joined
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.segmenter import segment
from shotseek.engine.segmenting.segments import Segments, known_time, whole_video
from shotseek.engine.timeline import Span

__all__ = [
    "Claim",
    "Kind",
    "Segments",
    "accepting",
    "claims_in",
    "coded_share",
    "doubts_left",
    "machines_claims",
    "moving",
    "putting",
    "relabelling",
    "removing",
    "segments_of",
    "whole_video",
]


class Kind(Enum):
    PERSON = "person"
    MACHINE = "machine"
    REJECTED = "rejected"  # the person has said that the label is not there


class Claim(NamedTuple):
    span: Span
    label: str  # EVERY_LABEL for a stretch that is fully coded
    kind: Kind = Kind.PERSON
    confidence: float = 1.0


def segments_of(library: Library, catalogue: Catalogue, coding: Coding, progress: Progress) -> Segments:
    return segment(catalogue, coding, progress)


def claims_in(catalogue: Catalogue, coding: Coding, segments: Segments | None, video_id: int) -> dict[str, list[Claim]]:
    """By label, in order and without overlap."""
    labelled, rejected = _by_label(coding.labels.in_video(video_id).items()), coding.absences.in_video(video_id)
    claims = defaultdict[str, list[Claim]](list)
    claims[EVERY_LABEL] = [Claim(span, EVERY_LABEL) for span in coding.fully_coded(video_id)]
    for label, spans in labelled.items():
        claims[label] = list(_persons_claims(label, tuple(spans)))
    for label, spans in _by_label(rejected.items()).items():
        if label != EVERY_LABEL:
            own = Stretches(labelled.get(label, ()))
            claims[label] += [Claim(part, label, Kind.REJECTED) for span in joined(spans) for part in own.outside(span)]
    for claim in machines_claims(catalogue, coding, segments, video_id):
        claims[claim.label].append(claim)
    return {label: sorted(own, key=attrgetter("span.start")) for label, own in claims.items()}


@lru_cache(128)
def _persons_claims(label: str, spans: tuple[Span, ...]) -> tuple[Claim, ...]:
    """Kept, as an edit leaves most lanes alone."""
    return tuple(Claim(span, label) for span in joined(spans))


def machines_claims(catalogue: Catalogue, coding: Coding, segments: Segments | None, video_id: int) -> Iterator[Claim]:
    """The segments may be from an earlier coding, so they give way to all that the person has said."""
    found = defaultdict(list)
    for each in segments.in_videos.get(video_id, ()) if segments else ():
        if not each.by_person:
            found[each.label].append(each)
    for group in groups_of(catalogue, coding) if found else ():
        known = Stretches(known_time(catalogue, coding, group, video_id))
        for label in found.keys() & group.labels:
            rejected = coding.rejected(label, video_id)
            for each in found[label]:
                parts = [each.span]
                if known.overlaps(each.span) or rejected.overlaps(each.span):
                    parts = [part for free in known.outside(each.span) for part in rejected.outside(free)]
                yield from (Claim(part, label, Kind.MACHINE, each.confidence) for part in parts)


def coded_share(catalogue: Catalogue, coding: Coding, video_id: int) -> float:
    """Of a video's time, that which has a behaviour or is fully coded."""
    spans, duration = list(coding.fully_coded(video_id)), catalogue.videos[video_id].track.duration
    if ranges := coding.labels.in_video(video_id):
        behaviours = {label for group in groups_of(catalogue, coding) for label in group.labels}
        spans += [span for span, names in ranges.items() if not names.isdisjoint(behaviours)]
    starts, ends = np.sort([span.start for span in spans]), np.sort([span.end for span in spans])
    gaps = np.append(starts, duration) - np.append(0, ends)  # in arrays, as it is asked after every edit
    return 1 - float(gaps[gaps > 0].sum()) / duration


def doubts_left(segments: Segments, made_from: Coding, coding: Coding) -> Iterator[Span]:
    """Without the places that the person has spoken of since the segments were made."""

    @cache
    def said_in(video_id: int) -> Stretches:
        pairs = (made_from.labels, coding.labels), (made_from.absences, coding.absences)
        return Stretches(
            span for old, new in pairs for span, names in new.in_video(video_id).items() if old.get(span) != names
        )

    return (doubt for doubt in segments.doubts if not said_in(doubt.video_id).overlaps(doubt))


def putting(catalogue: Catalogue, coding: Coding, spans: list[Span], label: str) -> CodingChanges:
    if label == EVERY_LABEL:
        return rules.set_fully_coded(coding, spans)
    return rules.put_label(catalogue, coding, spans, label)


def accepting(catalogue: Catalogue, coding: Coding, claims: Sequence[Claim]) -> CodingChanges:
    return rules.accept(catalogue, coding, _of_kind(claims, Kind.MACHINE))


def removing(coding: Coding, claims: Sequence[Claim]) -> CodingChanges:
    """The machine's are rejected. The person's are taken back, rejections among them."""
    changes = rules.reject(coding, _of_kind(claims, Kind.MACHINE))
    changes = changes.then(rules.take_back_rejection(coding.changed(changes), _of_kind(claims, Kind.REJECTED)))
    for label, spans in _by_label((span, [label]) for span, label in _of_kind(claims, Kind.PERSON)).items():
        now = coding.changed(changes)
        changes = changes.then(
            rules.set_fully_coded(now, spans, False) if label == EVERY_LABEL else rules.take_off(now, spans, label)
        )
    return changes


def moving(catalogue: Catalogue, coding: Coding, claim: Claim, span: Span, *, rejecting: bool) -> CodingChanges:
    """The span is the person's. With `rejecting`, the machine may not give the label to the time that it has left."""
    changes = removing(coding, [claim] if claim.kind is Kind.PERSON else [])
    if rejecting and claim.label != EVERY_LABEL:
        left = Stretches([span, *coding.fully_coded(span.video_id)]).outside(claim.span)
        changes = changes.then(rules.reject(coding.changed(changes), [(part, claim.label) for part in left]))
    spans = _joining(coding, [span], claim.label) if claim.kind is Kind.MACHINE else [span]
    return changes.then(putting(catalogue, coding.changed(changes), spans, claim.label))


def relabelling(catalogue: Catalogue, coding: Coding, claims: Sequence[Claim], label: str) -> CodingChanges:
    claims = [each for each in claims if each.kind is not Kind.REJECTED and each.label not in (label, EVERY_LABEL)]
    rivals = group_of(catalogue, coding, label)
    changes = removing(coding, [each for each in claims if each.kind is Kind.PERSON or each.label not in rivals])
    spans = [span for span, _ in _of_kind(claims, Kind.PERSON)]
    spans += _joining(coding, [span for span, _ in _of_kind(claims, Kind.MACHINE)], label)
    return changes.then(putting(catalogue, coding.changed(changes), spans, label)) if spans else changes


def _joining(coding: Coding, spans: list[Span], label: str) -> list[Span]:
    """A machine's segment that touches a person's span of its label is the same bout going on."""
    if not spans or coding.behaviour(label).point:
        return spans
    return rules.lengthened(spans, coding.labels.having(label, spans[0].video_id))


def _of_kind(claims: Iterable[Claim], kind: Kind) -> list[tuple[Span, str]]:
    return [(claim.span, claim.label) for claim in claims if claim.kind is kind]


def _by_label(ranges: Iterable[tuple[Span, Iterable[str]]]) -> dict[str, list[Span]]:
    found = defaultdict(list)
    for span, labels in ranges:
        for label in labels:
            found[label].append(span)
    return found
