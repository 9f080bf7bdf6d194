"""A library's labels, arranged for showing and changing them shot by shot. No Qt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from shotseek.engine.formats.cells import as_item, items
from shotseek.engine.library.labels import concept_name
from shotseek.engine.timeline import Span

Names = frozenset[str]
LabelChanges = Mapping[Span, Names | None]  # None forgets that a range was looked at


class Labelling:
    """A labelled range need not be a shot: it may have been imported, or the video cut again."""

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
        """What makes `of(span)` give these. A range that says otherwise keeps its parts outside the span."""
        if names == self.of(span):
            return {}
        changes: dict[Span, Names | None] = {}
        for other in sorted(self._overlapping(span)):
            if names is None or not self.labels[other] <= names:
                changes[other] = None
                for start, end in ((other.start, span.start), (span.end, other.end)):
                    if start < end:
                        part = Span(span.video_id, start, end)
                        changes[part] = self.labels[other] | (changes.get(part) or self.labels.get(part, Names()))
        return changes | {span: names}

    def completion(self, typed: str, taken: Names) -> str:
        """The rest of the most used name that begins with this. A name that is already whole gets none."""
        start = typed.lstrip().lower()
        if not start or start.rstrip() in self.counts:
            return ""
        fitting = (
            name for name in self.counts if name.startswith(start) and name not in taken and as_item(name) == name
        )
        return min(fitting, key=lambda name: (-self.counts[name], name), default=start)[len(start) :]

    def _overlapping(self, span: Span) -> list[Span]:
        return [other for other in self.in_video(span.video_id) if other.start < span.end and span.start < other.end]


def read_names(text: str) -> Names:
    """As in a cell of a table of labels."""
    return Names(map(concept_name, items(text))) - {""}


def write_names(names: Iterable[str]) -> str:
    return ", ".join(map(as_item, sorted(names)))
