"""The rules by which labels change. A labelled range need not be a shot: it may be imported, or its video cut again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from shotseek.engine.timeline import Span

Names = frozenset[str]
LabelChanges = Mapping[Span, Names | None]  # None forgets that a range was looked at


class Labelling:
    """A library's labels in memory. Only `apply` changes them, and nothing here saves them."""

    def __init__(self, labels: LabelChanges) -> None:
        self.labels: dict[Span, Names] = {}
        self.counts = Counter[str]()
        self._in_video = defaultdict[int, set[Span]](set)
        self.apply(labels)

    def apply(self, changes: LabelChanges) -> None:
        for span, names in changes.items():
            self.counts.subtract(self.labels.pop(span, ()))
            self._in_video[span.video_id].discard(span)
            if names is not None:
                self.labels[span] = names
                self.counts.update(names)
                self._in_video[span.video_id].add(span)
        self.counts = +self.counts

    def in_video(self, video_id: int) -> set[Span]:
        return self._in_video.get(video_id, set())

    def of(self, span: Span) -> Names | None:
        """Those of every range that overlaps it. None where nobody has looked."""
        overlapping = self._overlapping(span)
        return Names().union(*map(self.labels.__getitem__, overlapping)) if overlapping else None

    def changes_for(self, span: Span, names: Names | None) -> LabelChanges:
        """What makes `of(span)` give these."""
        if names == self.of(span):
            return {}
        return {**self._cut(span, lambda own: own if names is not None and own <= names else None), span: names}

    def changes_without(self, span: Span, names: Names) -> LabelChanges:
        """What takes some concepts off a span. The others stay on the very ranges that they were on."""
        return self._cut(span, lambda own: own - names)

    def changes_renaming(self, old: str, new: str) -> LabelChanges:
        """A name that is in use merges the two, and an empty one takes the concept away."""
        return {span: (names - {old} | {new}) - {""} for span, names in self.labels.items() if old in names - {new}}

    def _cut(self, span: Span, inside: Callable[[Names], Names | None]) -> LabelChanges:
        """Changes the ranges that overlap a span only as far as they do. Outside it, they stay as they were."""
        changing = [each for each in sorted(self._overlapping(span)) if inside(self.labels[each]) != self.labels[each]]
        changes: dict[Span, Names | None] = dict.fromkeys(changing)
        for other in changing:
            own, first, last = self.labels[other], max(other.start, span.start), min(other.end, span.end)
            for start, end, names in ((other.start, first, own), (first, last, inside(own)), (last, other.end, own)):
                if start < end and names is not None:
                    part = Span(span.video_id, start, end)
                    changes[part] = names | (changes.get(part, self.labels.get(part)) or Names())
        return changes

    def _overlapping(self, span: Span) -> list[Span]:
        return [other for other in self.in_video(span.video_id) if other.start < span.end and span.start < other.end]
