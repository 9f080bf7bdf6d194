"""One tab's list of shots."""

from PySide6.QtCore import QModelIndex

from shotseek.gui.panes.shots.painter import ShotPainter
from shotseek.gui.panes.shots.view import ShotView
from shotseek.gui.state.listing import Entry, Listing
from shotseek.gui.state.picks import Picks
from shotseek.gui.state.playback.player import Player


class ShotPage(ShotView):
    """A list that keeps its place when its contents change."""

    def __init__(self, painter: ShotPainter, player: Player, picks: Picks, name: str) -> None:
        super().__init__(painter, player, picks)
        self.name = name
        self.setAccessibleName(name)

    @property
    def current(self) -> Entry | None:
        return None if self.position is None else self.shots.entry(self.position)

    def show_listing(self, listing: Listing | None, *, from_top: bool) -> None:
        """Unless `from_top`, the current shot stays current, and stays where it is on the screen."""
        current, before, earlier = None if from_top else self.current, self.position or 0, self.listing
        scrolled, shots = 0 if from_top else self.verticalScrollBar().value(), self.shots
        if listing and listing.ranking is not None and earlier and current:
            listing = listing.holding_passed(earlier, before + 1)
        self.listing = listing
        shots.reset(*((len(listing.rows), listing.entry) if listing else (0, shots.entry)), shots.columns)
        self.updateGeometries()
        if listing and current and (position := self.place_of(listing, current)) is not None:
            self.restore(position)
            rows_moved = position // shots.columns - before // shots.columns
            scrolled += 0 if current.clip else rows_moved * self.verticalHeader().defaultSectionSize()
        self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def place_of(self, listing: Listing, entry: Entry) -> int | None:
        return listing.position(entry.span)

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        if (position := self.shots.position(current)) is not None:
            self.selected.emit(self.shots.entry(position))
