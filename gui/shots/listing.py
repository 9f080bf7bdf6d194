"""Which shots a list shows, and in what order. No Qt."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.ranking.search import RankedShots
from shotseek.engine.timeline import Span
from shotseek.gui.shots.model import Entry


@dataclass(frozen=True)
class Listing:
    catalogue: Catalogue
    rows: np.ndarray  # of the catalogue
    ranked: RankedShots | None = None
    places: np.ndarray | None = None  # each listed shot's place in the ranking
    held: int | None = None  # position in the list

    @classmethod
    def of_library(cls, catalogue: Catalogue) -> "Listing":
        return cls(catalogue, np.arange(len(catalogue.shots)))

    @classmethod
    def of_ranking(cls, ranked: RankedShots) -> "Listing":
        return cls(ranked.catalogue, ranked.rows, ranked, np.arange(len(ranked.rows)))

    def entry(self, position: int) -> Entry:
        span = self.catalogue.span(self.rows[position])
        video = self.catalogue.videos[span.video_id]
        if self.ranked is None or self.places is None:
            return Entry(video, span)
        place = int(self.places[position])
        return Entry(video, span, place + 1, float(self.ranked.scores[place]), position == self.held)

    def position(self, span: Span | None) -> int | None:
        found = np.flatnonzero(self.rows == self._row(span))
        return int(found[0]) if len(found) else None

    def only(self, video_id: int) -> "Listing":
        rows = self.catalogue.rows_of(video_id) if video_id in self.catalogue.videos else range(0)
        return self._taking((self.rows >= rows.start) & (self.rows < rows.stop))

    def without(self, spans: Iterable[Span]) -> "Listing":
        return self._taking(~np.isin(self.rows, [self._row(span) for span in spans]))

    def holding(self, span: Span, position: int) -> "Listing":
        """With one shot kept at a position, and the others in order around it."""
        now, position = self.position(span), min(position, len(self.rows) - 1)
        if now is None or now == position:
            return self
        order = np.insert(np.delete(np.arange(len(self.rows)), now), position, now)
        return replace(self._taking(order), held=position)

    def _taking(self, which: np.ndarray) -> "Listing":
        return replace(self, rows=self.rows[which], places=None if self.places is None else self.places[which])

    def _row(self, span: Span | None) -> int:
        """-1 unless the span is exactly a shot."""
        if span is None or not self.catalogue.holds(span):
            return -1
        return next((row for row in self.catalogue.rows_under(span) if self.catalogue.span(row) == span), -1)
