"""The rules by which labels change. A labelled range need not be a shot: it may be imported, or its video cut again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Set
from functools import lru_cache

from shotseek.engine.timeline import Span

Names = frozenset[str]
LabelChanges = Mapping[Span, Names | None]  # None forgets that a range was looked at

_SUMMARIES = 512  # kept, since a list asks of its shots at every frame, and a take may have thousands of ranges


class Labelling:
    """A library's labels in memory. Only `apply` changes them, and nothing here saves them."""

    def __init__(self, labels: LabelChanges) -> None:
        self.labels: dict[Span, Names] = {}
        self.counts = Counter[str]()
        self._in_video = defaultdict[int, dict[Span, Names]](dict)
        self._summary = lru_cache(_SUMMARIES)(self._summarise)
        self.apply(labels)

    def apply(self, changes: LabelChanges) -> None:
        for span, names in changes.items():
            self.counts.subtract(self.labels.pop(span, ()))
            self._in_video[span.video_id].pop(span, None)
            if names is not None:
                self.labels[span] = names
                self.counts.update(names)
                self._in_video[span.video_id][span] = names
        self.counts = +self.counts
        self._summary.cache_clear()

    def in_video(self, video_id: int) -> Set[Span]:
        return self._in_video[video_id].keys()

    def of(self, span: Span) -> Names | None:
        """Those of every range that overlaps it. None where nobody has looked."""
        return self._summary(span)[0]

    def throughout(self, span: Span) -> Names:
        """Those that are on all of it, by one range or by several."""
        return self._summary(span)[1]

    def _summarise(self, span: Span) -> tuple[Names | None, Names]:
        ranges = self._in_video[span.video_id].items()
        overlapping = [pair for pair in ranges if pair[0].start < span.end and span.start < pair[0].end]
        reached: dict[str, int] = {}
        for other, names in sorted(overlapping, key=lambda pair: pair[0].start):
            for name in names:
                if other.start <= (tick := reached.setdefault(name, span.start)):
                    reached[name] = max(tick, other.end)
        return Names(reached) if overlapping else None, Names(name for name in reached if reached[name] >= span.end)

    def in_parts(self, span: Span) -> Names:
        """Those that are on only some of it."""
        return (self.of(span) or Names()) - self.throughout(span)

    def changes_for(self, span: Span, names: Names | None) -> LabelChanges:
        """What makes `throughout(span)` give these. Labels on parts of it stay as they are.

        None forgets what was said of all of it, and only where nothing was, what was said of its parts.
        """
        overlapping = self._overlapping(span)
        around = [each for each in overlapping if each.start <= span.start and span.end <= each.end]
        if names is None:
            return self._cut(span, around or overlapping, None)
        before = self.throughout(span)
        gone = before - names
        in_pieces = gone.difference(*map(self.labels.__getitem__, around))
        losing = {each: gone if each in around else in_pieces for each in overlapping}
        changes = self._cut(span, overlapping, losing.__getitem__, forgetting=True)
        if added := names - before:
            changes[span] = added | (changes.get(span, self.labels.get(span)) or Names())
        elif (gone or not around) and not any(self.labels[each] - losing[each] for each in overlapping):
            changes[span] = Names()  # it was looked at, and shows nothing
        return changes

    def changes_without(self, span: Span, names: Names | None) -> LabelChanges:
        """What takes some concepts off every part of a span. None forgets that any of it was looked at."""
        return self._cut(span, self._overlapping(span), None if names is None else lambda _: names)

    def _cut(
        self, span: Span, ranges: list[Span], losing: Callable[[Span], Names] | None, *, forgetting: bool = False
    ) -> dict[Span, Names | None]:
        """Takes some names, or all that is known, off ranges as far as they overlap a span. Other names stay whole.

        A part that loses its last name still counts as looked at, unless `forgetting`.
        """
        lost = {each: self.labels[each] & losing(each) if losing else self.labels[each] for each in ranges}
        changes: dict[Span, Names | None] = {
            each: self.labels[each] - names or None for each, names in lost.items() if names or not losing
        }
        for other in sorted(changes):
            first, last = max(other.start, span.start), min(other.end, span.end)
            parts = [(other.start, first, lost[other]), (last, other.end, lost[other])]
            if losing and not forgetting and lost[other] == self.labels[other]:
                parts.append((first, last, Names()))
            for start, end, names in parts:
                if start < end:
                    part = Span(span.video_id, start, end)
                    changes[part] = names | (changes.get(part, self.labels.get(part)) or Names())
        return changes

    def _overlapping(self, span: Span) -> list[Span]:
        return [other for other in self.in_video(span.video_id) if other.start < span.end and span.start < other.end]
