"""The current bin's clips, in an order that can be dragged."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from shotseek.engine.api.window.selects import StoredClip
from shotseek.gui.panes.shots.page import ShotPage
from shotseek.gui.panes.shots.painter import ShotPainter
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.listing import Entry, Listing
from shotseek.gui.state.picks import Picks
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.theme import current_theme

_MARKER = 3  # pixels


class BinPage(ShotPage):
    def __init__(self, painter: ShotPainter, player: Player, picks: Picks, bins: OpenBins) -> None:
        super().__init__(painter, player, picks, "Bin")
        self._bins = bins
        self.drag.moved.connect(lambda: self.viewport().update())
        self.drag.dropped.connect(self._drop)

    @property
    def chosen(self) -> list[StoredClip]:
        """The selection, or else the current clip."""
        positions = self.picked.tolist() or ([] if self.position is None else [self.position])
        return self.listing.clips_at(positions) if self.listing else []

    def move_chosen(self, step: int) -> None:
        """Past the clip that is listed before the first of them, or after the last."""
        if self.listing and (chosen := self.chosen):
            edge = self.listing.position_of_clip(chosen[0 if step < 0 else -1].id) or 0
            self._move_to(max(0, edge - 1) if step < 0 else edge + 2)
            self.scrollTo(self.currentIndex())

    def place_of(self, listing: Listing, entry: Entry) -> int | None:
        return listing.position_of_clip(entry.clip.id if entry.clip else None)

    def _move_to(self, gap: int) -> None:
        if self.listing:
            before = self.listing.clips_at([gap])[0].id if gap < self.shots.count else None
            self._bins.move([clip.id for clip in self.chosen], before)

    def _gap_at(self, point: QPoint | None) -> int | None:
        """The position that a clip dropped there would come before."""
        if point is None or not 0 <= point.x() < self.viewport().width():
            return None
        inside = QPoint(point.x(), min(max(point.y(), 0), self.viewport().height() - 1))
        if (position := self.shots.position(self.indexAt(inside))) is None:
            return self.shots.count
        middle = self.visualRect(self.shots.index_at(position)).center()
        return position + (inside.x() > middle.x() if self.parts.grid else inside.y() > middle.y())

    def _drop(self, point: QPoint) -> None:
        if (gap := self._gap_at(self.viewport().mapFromGlobal(point))) is not None:
            self._move_to(gap)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (gap := self._gap_at(self.drag.point)) is None or not self.shots.count:
            return
        box, last = self.visualRect(self.shots.index_at(min(gap, self.shots.count - 1))), gap == self.shots.count
        if self.parts.grid:
            marker = QRect(box.right() - _MARKER if last else box.left(), box.top(), _MARKER, box.height())
        else:
            marker = QRect(box.left(), box.bottom() - _MARKER if last else box.top(), box.width(), _MARKER)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(marker, QColor(current_theme().label))
