"""Arithmetic on spans."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from shotseek.engine.timeline import Span


class Stretches:
    """The time that some spans of one video cover, as spans in order that neither overlap nor touch."""

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._spans = joined(spans, touching=True)
        self._starts, self._ends = [span.start for span in self._spans], [span.end for span in self._spans]

    def __iter__(self) -> Iterator[Span]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def overlaps(self, span: Span) -> bool:
        return bisect_right(self._ends, span.start) < bisect_left(self._starts, span.end)

    def inside(self, span: Span) -> list[Span]:
        """The parts of a span that are covered."""
        near = self._spans[bisect_right(self._ends, span.start) : bisect_left(self._starts, span.end)]
        return [Span(span.video_id, max(each.start, span.start), min(each.end, span.end)) for each in near]

    def outside(self, span: Span) -> list[Span]:
        """The parts of a span that are not."""
        edges = [span.start, *(edge for each in self.inside(span) for edge in (each.start, each.end)), span.end]
        return [
            Span(span.video_id, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end
        ]


def joined(spans: Iterable[Span], *, touching: bool = False) -> list[Span]:
    """In order, with those that overlap made one. Two that only touch are two bouts, unless `touching`."""
    found: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.video_id, span.start)):
        if not found or found[-1].video_id != span.video_id or span.start >= found[-1].end + touching:
            found.append(span)
        elif span.end > found[-1].end:
            found[-1] = Span(span.video_id, found[-1].start, span.end)
    return found


def by_video(spans: Iterable[Span]) -> dict[int, list[Span]]:
    found = defaultdict(list)
    for span in spans:
        found[span.video_id].append(span)
    return dict(found)


def stretches_by_video(spans: Iterable[Span]) -> defaultdict[int, Stretches]:
    return defaultdict(Stretches, {video_id: Stretches(own) for video_id, own in by_video(spans).items()})


def outside(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """What is left of some spans around others."""
    taken = stretches_by_video(others)
    return [part for span in spans for part in taken[span.video_id].outside(span)]
