"""From a person's marks to a training set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.spans import covered, uncovered
from shotseek.engine.timeline import Span

_GOLDEN_RATIO = 0.6180339887498949
_SLACK_SECONDS = 0.05  # a mark this near a shot's ends is the shot


@dataclass(frozen=True)
class Examples:
    """In the catalogue's order, so that the order of marking cannot change a ranking."""

    positives: list[Span]
    negatives: list[Span]
    marked_rows: np.ndarray  # of the shots that a mark touches
    shots: int
    ranges: list[Span]  # the marks that begin or end inside a shot
    looks: Mapping[Span, np.ndarray] = field(default_factory=dict)  # embeddings of boxes in which nothing moves

    @classmethod
    def of(cls, catalogue: Catalogue, like: Sequence[Span], unlike: Sequence[Span]) -> "Examples":
        if not all(map(catalogue.holds, [*like, *unlike])):
            raise ShotseekError("An example is not in this library.")
        if both := ({*like, *(span.unboxed for span in like)} & set(unlike)):
            video = catalogue.videos[min(both).video_id]
            name = f"{video.path.name}@{video.track.seconds(min(both).start):g}"
            raise ShotseekError(f"{name} is given as both like and unlike. Keep one.")
        marked = np.unique(np.fromiter((row for span in (*like, *unlike) for row in catalogue.rows_under(span)), int))
        ranges = catalogue.in_order([span for span in (*like, *unlike) if _is_range(catalogue, span)])
        if like and not unlike and len(marked) == len(catalogue.shots) and not _leave_room(catalogue, like, ranges):
            raise ShotseekError(
                "Every shot is marked as an example, so there is nothing to tell them from. "
                "Mark one that you do not want, or add more footage."
            )
        return cls(catalogue.in_order(like), catalogue.in_order(unlike), marked, len(catalogue.shots), ranges)

    @property
    def wants_a_range(self) -> bool:
        return not set(self.ranges).isdisjoint(self.positives)

    def touch(self, spans: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Whether marks overlap each span. `rows` are the shots that hold them."""
        touched = np.isin(rows, self.marked_rows)
        if self.ranges:
            touched[touched] = covered(spans[touched], [*self.positives, *self.negatives]) > 0
        return touched

    def sample_of_unmarked(self, most: int) -> np.ndarray:
        """A seeded sample of rows, in order. Marking one more shot hardly changes it."""
        unmarked = np.delete(np.arange(self.shots), self.marked_rows)
        lots = (unmarked * _GOLDEN_RATIO) % 1  # evenly spread, and each row's own whatever the marks
        return unmarked[lots * len(unmarked) < most]


def _is_range(catalogue: Catalogue, span: Span) -> bool:
    rows = catalogue.rows_under(span)
    left = max(span.start - catalogue.span(rows[0]).start, catalogue.span(rows[-1]).end - span.end)
    return catalogue.videos[span.video_id].track.seconds(left) > _SLACK_SECONDS


def _leave_room(catalogue: Catalogue, marks: Sequence[Span], ranges: list[Span]) -> bool:
    return any(uncovered(catalogue.span(row), marks) for span in ranges for row in catalogue.rows_under(span))
