"""Which shots a list shows, and in what order. No Qt."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.ranking.ranked import RankedShots
from shotseek.engine.timeline import Span
from shotseek.gui.shots.model import Entry


@dataclass(frozen=True)
class Listing:
    catalogue: Catalogue
    rows: np.ndarray  # of the catalogue
    ranked: RankedShots | None = None
    places: np.ndarray | None = None  # each listed shot's place in the ranking
    held: int = 0  # how many shots at the top are kept out of their ranked order

    @classmethod
    def of_library(cls, catalogue: Catalogue) -> "Listing":
        return cls(catalogue, np.arange(len(catalogue.shots)))

    @classmethod
    def of_ranking(cls, ranked: RankedShots) -> "Listing":
        return cls(ranked.catalogue, ranked.rows, ranked, np.arange(len(ranked.rows)))

    @classmethod
    def of_teaching(cls, ranked: RankedShots, places: np.ndarray, kept: np.ndarray | None) -> "Listing":
        """The shots at some places in a ranking, and the rows in `kept` as well."""
        if kept is not None:
            places = np.append(places, np.setdiff1d(np.flatnonzero(np.isin(ranked.rows, kept)), places))
        return cls(ranked.catalogue, ranked.rows[places], ranked, places)

    def entry(self, position: int) -> Entry:
        span = self.catalogue.span(self.rows[position])
        video = self.catalogue.videos[span.video_id]
        if self.ranked is None or self.places is None:
            return Entry(video, span)
        place = int(self.places[position])
        return Entry(video, span, place + 1, float(self.ranked.scores[place]), position < self.held)

    def position(self, span: Span | None) -> int | None:
        found = np.flatnonzero(self.rows == self._row(span))
        return int(found[0]) if len(found) else None

    def only(self, video_id: int) -> "Listing":
        rows = self.catalogue.rows_of(video_id) if video_id in self.catalogue.videos else range(0)
        return self._taking((self.rows >= rows.start) & (self.rows < rows.stop))

    def without(self, spans: Iterable[Span]) -> "Listing":
        return self._taking(~np.isin(self.rows, [self._row(span) for span in spans]))

    def following(self, earlier: "Listing", count: int) -> "Listing":
        """The first shots of an earlier list as they were, and then the others in order.

        Someone working down the list keeps their place, and meets the best new results next.
        """
        kept = earlier.rows_in(self.catalogue, count)
        position_of = np.full(len(self.catalogue.shots) + 1, -1, np.int32)  # the last stands for a shot that is gone
        position_of[self.rows] = np.arange(len(self.rows), dtype=np.int32)
        first = position_of[kept][position_of[kept] >= 0]
        if np.array_equal(first, np.arange(len(first))):
            return self
        return replace(self._taking(np.append(first, np.delete(np.arange(len(self.rows)), first))), held=len(first))

    def rows_in(self, catalogue: Catalogue, count: int) -> np.ndarray:
        """The rows that the first shots listed have in a later catalogue, or -1 where they are gone."""
        if catalogue is self.catalogue:
            return self.rows[:count]
        ids, own = catalogue.shots["id"], self.catalogue.shots["id"]
        row_of = np.full(max(ids.max(initial=0), own.max(initial=0)) + 1, -1)
        row_of[ids] = np.arange(len(ids))
        return row_of[own[self.rows[:count]]]

    def _taking(self, which: np.ndarray) -> "Listing":
        return replace(self, rows=self.rows[which], places=None if self.places is None else self.places[which])

    def _row(self, span: Span | None) -> int:
        """-1 unless the span is exactly a shot."""
        if span is None or not self.catalogue.holds(span):
            return -1
        return next((row for row in self.catalogue.rows_under(span) if self.catalogue.span(row) == span), -1)
