"""One tab's list of shots."""

from PySide6.QtCore import QModelIndex, Signal

from shotseek.gui.playback.player import Player
from shotseek.gui.session import Session
from shotseek.gui.shots.listing import Listing
from shotseek.gui.shots.model import Entry
from shotseek.gui.shots.strips import StripList


class ShotPage(StripList):
    """A list that keeps its place when its contents change."""

    selected = Signal(Entry)

    def __init__(self, session: Session, player: Player, name: str) -> None:
        super().__init__(session, player)
        self.name = name
        self.listing: Listing | None = None
        self._restoring = False
        self.setAccessibleName(name)

    @property
    def current(self) -> Entry | None:
        return self.shots.entry(self.currentIndex().row()) if self.currentIndex().isValid() else None

    def select(self, position: int) -> None:
        if count := self.shots.rowCount():
            self.setCurrentIndex(self.shots.index(min(max(position, 0), count - 1)))

    def show_listing(self, listing: Listing | None, *, from_top: bool) -> None:
        """Unless `from_top`, the selected shot stays selected, and stays where it is on the screen."""
        current, before = None if from_top else self.current, self.currentIndex().row()
        scrolled = 0 if from_top else self.verticalScrollBar().value()
        if listing and listing.ranked and self.listing and current:
            listing = listing.following(self.listing, before + 1)
        self.listing, self._restoring = listing, True
        self.shots.reset(*((len(listing.rows), listing.entry) if listing else (0, self.shots.entry)))
        self.updateGeometries()
        if listing and current and (position := listing.position(current.span)) is not None:
            self.select(position)
            scrolled += (position - before) * self.verticalHeader().defaultSectionSize()
        self.verticalScrollBar().setValue(scrolled)
        self._restoring = False

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        if current.isValid() and not self._restoring:
            self.selected.emit(self.shots.entry(current.row()))
