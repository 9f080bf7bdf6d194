"""What a person has said of the thing that a search looks for. No score overrules it."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.groups import group_of, whole_shots
from shotseek.engine.library.joined_timeline import JoinedTimeline, RangeIndex
from shotseek.engine.library.stretches import Stretches, joined, outside, stretches_by_video
from shotseek.engine.search.candidates import Candidates
from shotseek.engine.search.query import Query
from shotseek.engine.timeline import Span

WANTED, UNWANTED = 1, -1
MARKS = {WANTED: "wanted", UNWANTED: "unwanted"}  # as in a table of marks


@dataclass(frozen=True)
class LabelRanges:
    """Where a person's coding has one label, and where it rules that label out."""

    having: list[Span] = field(default_factory=list)
    rejected: list[Span] = field(default_factory=list)
    lacking: list[Span] = field(default_factory=list)  # other labels' time, and fully coded time

    @classmethod
    def of(cls, catalogue: Catalogue, coding: Coding, label: str) -> "LabelRanges":
        """Its group's other labels rule it out. So does any labelled shot, if it is a label that shots are given."""
        rivals = group_of(catalogue, coding, label)
        videos = [each for each in catalogue.videos if each in coding.labels.by_video or coding.absences.in_video(each)]
        shots = {each: whole_shots(catalogue, each) for each in videos}
        own = {each: coding.labels.having(label, each) for each in videos}
        of_shots = any((span.start, span.end) in shots[each] for each in videos for span in own[each])
        found = cls()
        for video_id in videos:
            others = [
                span
                for span, names in coding.labels.in_video(video_id).items()
                if not names.isdisjoint(rivals) or (of_shots and (span.start, span.end) in shots[video_id])
            ]
            rejected = outside(coding.rejected(label, video_id), own[video_id])
            others = outside(joined(others), [*own[video_id], *rejected])
            rest = outside(coding.fully_coded(video_id), [*own[video_id], *rejected, *others])
            found.having.extend(filter(catalogue.holds, joined(own[video_id])))
            found.rejected.extend(filter(catalogue.holds, rejected))
            found.lacking.extend(filter(catalogue.holds, sorted([*others, *rest])))
        return found

    def apart_from(self, catalogue: Catalogue, query: Query) -> "LabelRanges":
        """Marks were made for the search itself, so they come first. A range that is marked again gives way."""
        if not (marks := [*query.like, *query.unlike]):
            return self
        marked = Verdicts(catalogue, list(query.like), list(query.unlike)).on(span_array(self.having))
        having = [span for span, verdict in zip(self.having, marked, strict=True) if not verdict]
        return LabelRanges(*(outside(spans, marks) for spans in (having, self.rejected, self.lacking)))


@dataclass(frozen=True)
class Verdicts:
    """A search's marks, and the coding of its label or concept."""

    catalogue: Catalogue
    wanted: list[Span] = field(default_factory=list)
    unwanted: list[Span] = field(default_factory=list)
    coded: LabelRanges = field(default_factory=LabelRanges)  # of its label, or else of its concept

    @classmethod
    def of(cls, catalogue: Catalogue, query: Query, coding: Coding) -> "Verdicts":
        """With further words, a search asks for more than the label, which can then only rule spans out."""
        coded = [LabelRanges.of(catalogue, coding, name).apart_from(catalogue, query) for name in query.labels]
        confirmed = coded[0].having if coded and len(query.terms) == 1 else []
        ruled_out = [span for each in coded for span in (*each.rejected, *each.lacking)]
        like = {span.unboxed for span in query.like if span.video_id in catalogue.footage}
        unlike = [
            span.unboxed for span in query.unlike if span.unboxed not in like
        ]  # another of its actors may be wanted
        return cls(catalogue, catalogue.in_order([*like, *confirmed]), [*unlike, *ruled_out], *coded[:1])

    def on(self, spans: np.ndarray) -> np.ndarray:
        """For each: WANTED if it is much the same as a wanted span, UNWANTED if most of it is unwanted, or else 0."""
        verdicts = np.zeros(len(spans), np.int8)
        given, _, shared = self._rejected.shared_with(spans)
        verdicts[2 * np.bincount(given, shared, len(spans)) > _lengths(spans)] = UNWANTED
        verdicts[self.pairs(spans)[0]] = WANTED
        given, held, _ = self._unwanted.shared_with(spans)
        verdicts[given[spans[given] == self._unwanted.spans[held]]] = UNWANTED
        return verdicts

    def in_words(self, spans: np.ndarray) -> list[str | None]:
        """As `on`, with None where nothing was said."""
        return list(map(MARKS.get, self.on(spans).tolist()))

    def among(self, candidates: Candidates) -> np.ndarray:
        """As `on`, without making a span of every shot."""
        verdicts = np.zeros(len(candidates), np.int8)
        near = np.flatnonzero(self.shots[candidates.rows(np.arange(len(candidates)))])
        verdicts[near] = self.on(candidates.spans(near))
        return verdicts

    def pairs(self, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each span and wanted one that share over half of the shorter: their places, and the share of their union."""
        given, held, shared = self._wanted.shared_with(spans)
        own, other = _lengths(spans[given]), _lengths(self._wanted.spans[held])
        same = 2 * shared > np.minimum(own, other)
        return given[same], held[same], (shared / (own + other - shared))[same]

    def unsaid(self, spans: np.ndarray) -> np.ndarray:
        """Each span's longest part of which nothing was said. It is empty where something was said of most."""
        parts = spans.copy()
        touched = np.union1d(self._wanted.shared_with(spans)[0], self._rejected.shared_with(spans)[0])
        for place in touched.tolist():
            span = Span(*spans[place].item())
            free = self._said[span.video_id].outside(span)
            if 2 * sum(each.end - each.start for each in free) > span.end - span.start:
                longest = max(free, key=lambda each: each.end - each.start)
                parts[place] = span.video_id, longest.start, longest.end
            else:
                parts["end"][place] = span.start
        return parts

    @cached_property
    def shots(self) -> np.ndarray:
        """A mask of those that anything was said of."""
        line, steps = JoinedTimeline.of(self.catalogue), np.zeros(len(self.catalogue.shots) + 1, np.int32)
        starts, ends = line.edges(np.concatenate([self._wanted.spans, self._rejected.spans]))
        np.add.at(steps, line.shots_at(starts), 1)
        np.add.at(steps, line.shots_at(ends - 1) + 1, -1)
        return steps.cumsum()[:-1] > 0

    @cached_property
    def _wanted(self) -> "_Held":
        return _Held(self.catalogue, self.wanted)

    @cached_property
    def _unwanted(self) -> "_Held":
        return _Held(self.catalogue, self.unwanted)

    @cached_property
    def _rejected(self) -> "_Held":
        """The unwanted time, once over."""
        return _Held(self.catalogue, joined(self.unwanted))

    @cached_property
    def _said(self) -> defaultdict[int, Stretches]:
        return stretches_by_video([*self.wanted, *self.unwanted])


class _Held:
    """Spans, arranged for finding those that overlap others."""

    def __init__(self, catalogue: Catalogue, spans: list[Span]) -> None:
        self.spans, self._line = span_array(spans), JoinedTimeline.of(catalogue)
        self._index = RangeIndex(self._line.edges(self.spans))

    def shared_with(self, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For every pair that overlaps: the place of the given one, that of the held one, and the ticks in both."""
        given, held = self._index.overlapping(self._line.edges(spans))
        one, other = spans[given], self.spans[held]
        return given, held, np.minimum(one["end"], other["end"]) - np.maximum(one["start"], other["start"])


def _lengths(spans: np.ndarray) -> np.ndarray:
    return spans["end"] - spans["start"]
