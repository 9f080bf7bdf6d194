"""From a person's marks to a training set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue, span_array
from shotseek.engine.timeline import Span

_ENOUGH_NEGATIVES = 30  # with fewer marked, a sample of the library joins them
_MOST_SAMPLED = 1000
_SAMPLED_SHARE = 0.25  # of the unmarked shots: a sampled shot that is a match gets ranked down


@dataclass(frozen=True)
class Examples:
    """In the catalogue's order, so that the order of marking cannot change a ranking."""

    positives: list[Span]
    negatives: list[Span]
    unmarked: np.ndarray  # rows of the shots that no mark touches

    @classmethod
    def of(cls, catalogue: Catalogue, like: Sequence[Span], unlike: Sequence[Span]) -> "Examples":
        if not like:
            raise ShotseekError("Mark at least one shot as an example of what you want.")
        if not all(map(catalogue.holds, [*like, *unlike])):
            raise ShotseekError("An example is not in this library.")
        if both := set(like) & set(unlike):
            video = catalogue.videos[min(both).video_id]
            name = f"{video.path.name}@{video.track.seconds(min(both).start):g}"
            raise ShotseekError(f"{name} is given as both like and unlike. Keep one.")
        free = np.ones(len(catalogue.shots), bool)
        for rows in map(catalogue.rows_under, [*like, *unlike]):
            free[rows.start : rows.stop] = False
        if not unlike and not free.any():
            raise ShotseekError(
                "Every shot is marked as an example, so there is nothing to tell them from. "
                "Mark one that you do not want, or add more footage."
            )
        return cls(catalogue.in_order(like), catalogue.in_order(unlike), np.flatnonzero(free))

    def with_sampled_negatives(self, catalogue: Catalogue) -> np.ndarray:
        """The marked negatives as a span array, and where they are few, a seeded sample of the rest."""
        marked = span_array(self.negatives)
        if len(marked) >= _ENOUGH_NEGATIVES:
            return marked
        count = min(_MOST_SAMPLED, int(np.ceil(_SAMPLED_SHARE * len(self.unmarked))))
        rows = np.sort(np.random.default_rng(0).choice(self.unmarked, count, replace=False))
        return np.concatenate([marked, catalogue.shots[rows][list(SPAN_TYPE.names or ())].astype(SPAN_TYPE)])
