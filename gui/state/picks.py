"""The selection for export. It holds ranges, so it stays as it was chosen however the lists change."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.footage import Span, covered, span_array
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing, keys_of
from shotseek.gui.state.searches import Searches

_NONE = span_array([])


class Picks(QObject):
    """Each search has its own, until the library is closed."""

    changed = Signal()

    def __init__(self, library: OpenLibrary, searches: Searches) -> None:
        super().__init__(library)
        self._searches = searches
        self._by_search: dict[int, np.ndarray] = {}
        library.opened.connect(self._by_search.clear)
        for signal in (library.opened, searches.turned):
            signal.connect(self.changed)

    @property
    def spans(self) -> np.ndarray:
        return self._by_search.get(self._searches.current.id, _NONE)

    def set(self, spans: np.ndarray = _NONE) -> None:
        self._by_search[self._searches.current.id] = spans
        self.changed.emit()

    def add(self, listing: Listing, positions: np.ndarray) -> None:
        new = np.setdiff1d(positions, listing.positions_of(self.spans))
        self.set(np.concatenate([self.spans, listing.spans(new)]))

    def toggle(self, listing: Listing, position: int, part: Span | None) -> None:
        """An entry, or a part of it or around it. A part takes the place of what it corrects."""
        if part is None:
            own = listing.positions_of(self.spans) == position
            self.set(
                self.spans[~own] if own.any() else np.concatenate([self.spans, listing.spans(np.array([position]))])
            )
            return
        new, kept = span_array([part]), self.spans[covered(self.spans, [part]) <= 0.5]
        self.set(kept if keys_of(new)[0] in keys_of(self.spans) else np.concatenate([kept, new]))
