"""The selection: the rows that the next action is for. What is worth keeping goes in a bin."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, Signal, SignalInstance

from shotseek.engine.api.window.footage import Span, span_array
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing

_NONE = span_array([])


class Picks(QObject):
    """It holds ranges, so it stays as it was chosen however the lists change."""

    changed = Signal()

    def __init__(self, library: OpenLibrary, owner: Callable[[], int], turned: SignalInstance) -> None:
        """Each `owner`, a search or a bin, has its own until the library is closed."""
        super().__init__(library)
        self._owner = owner
        self._by_owner: dict[int, np.ndarray] = {}
        self._found: tuple[Listing | None, np.ndarray, np.ndarray] = None, _NONE, np.empty(0, int)
        library.opened.connect(self._by_owner.clear)
        for signal in (library.opened, turned):
            signal.connect(self.changed)

    @property
    def spans(self) -> np.ndarray:
        return self._by_owner.get(self._owner(), _NONE)

    def positions_in(self, listing: Listing | None) -> np.ndarray:
        """In order. The last answer is kept, since a whole library may be selected."""
        if listing is None or not len(self.spans):
            return np.empty(0, int)
        if self._found[0] is not listing or self._found[1] is not self.spans:
            found = np.sort(listing.positions_of(self.spans))
            self._found = listing, self.spans, found[found >= 0]
        return self._found[2]

    def set(self, spans: np.ndarray = _NONE) -> None:
        self._by_owner[self._owner()] = spans
        self.changed.emit()

    def set_positions(self, listing: Listing, positions: np.ndarray) -> None:
        """They are in order."""
        self._found = listing, listing.spans(positions), positions
        self.set(self._found[1])

    def add(self, listing: Listing, positions: np.ndarray) -> None:
        new = np.setdiff1d(positions, self.positions_in(listing))
        self.set(np.concatenate([self.spans, listing.spans(new)]))

    def toggle(self, listing: Listing, position: int) -> None:
        if (own := listing.positions_of(self.spans) == position).any():
            self.set(self.spans[~own])
        else:
            self.add(listing, np.array([position]))

    def with_part(self, listing: Listing, current: int | None, part: Span | None) -> np.ndarray:
        """As it is on screen: the current row, if it is selected, runs from the player's in to its out point."""
        if part is None or current is None:
            return self.spans
        spans = self.spans.copy()
        spans[listing.positions_of(spans) == current] = span_array([part])
        return spans
