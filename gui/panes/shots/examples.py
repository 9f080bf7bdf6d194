"""The tray of marked examples."""

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QFrame, QGridLayout, QListView, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.shots.model import EntryModel
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Entry
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.item_views import Index
from shotseek.gui.widgets.labels import ElidedLabel
from shotseek.gui.widgets.pictures import paint_thumbnail
from shotseek.gui.widgets.theme import mark_colour

_TILE = QSize(84, 50)


class ExampleTray(QFrame):
    chosen = Signal(Span)

    def __init__(self, library: OpenLibrary, searches: Searches, thumbnails: Thumbnails, player: Player) -> None:
        super().__init__()
        self._library, self._searches = library, searches
        self.setObjectName("tray")
        self.rows = {positive: _ExampleRow(searches, thumbnails, player, positive) for positive in (True, False)}
        self._headings = {positive: ElidedLabel("quiet") for positive in self.rows}
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 6, 10, 0)
        grid.setVerticalSpacing(3)
        for column, (positive, row) in enumerate(self.rows.items()):
            grid.addWidget(self._headings[positive], 0, column)
            grid.addWidget(row, 1, column)
            grid.setColumnStretch(column, 1)
            row.clicked.connect(lambda index, row=row: self.chosen.emit(row.shots.entry(index.row()).span))
        searches.marks_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if not (catalogue := self._library.catalogue):
            return
        for positive, row in self.rows.items():
            spans = reversed(self._searches.current.examples(positive))
            entries = [Entry(catalogue.videos[span.video_id], span) for span in spans]
            row.shots.reset(len(entries), entries.__getitem__)
            hint = "press + on a shot" if positive else "press − on a wrong result"
            self._headings[positive].setText(f"{row.accessibleName()}: {len(entries) or hint}")


class _ExampleRow(QListView):
    """Newest first."""

    def __init__(self, searches: Searches, thumbnails: Thumbnails, player: Player, positive: bool) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.searches, self.thumbnails, self.player, self.positive = searches, thumbnails, player, positive
        self.shots = EntryModel(self)
        self.setObjectName("side")
        self.setAccessibleName("Wanted" if positive else "Not wanted")
        self.setModel(self.shots)
        self.setItemDelegate(_TilePainter(self))
        self.setFixedHeight(_TILE.height() + 12)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        player.shot_changed.connect(self.viewport().update)
        thumbnails.strips.arrived.connect(self._repaint)

    def _repaint(self, spans: list[Span] | None) -> None:
        if spans is None or not self.searches.current.by_range.keys().isdisjoint(spans):
            self.viewport().update()

    def _offer_menu(self, point: QPoint) -> None:
        if (index := self.indexAt(point)).isValid():
            span = self.shots.entry(index.row()).span
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Unmark", lambda: self.searches.toggle_mark(span, None))
            menu.popup(self.viewport().mapToGlobal(point))


class _TilePainter(QStyledItemDelegate):
    def __init__(self, row: _ExampleRow) -> None:
        super().__init__(row)
        self._row = row

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _TILE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._row
        span = row.shots.entry(index.row()).span
        strip = row.thumbnails.strips.get(span.unboxed)
        box = QRectF(option.rect.topLeft(), _TILE).adjusted(0, 0, -4, 0)
        colour = mark_colour(row.positive)
        paint_thumbnail(painter, box, strip[len(strip) // 2] if strip else None, span.box)
        painter.fillRect(box.adjusted(0, box.height() - 3, 0, 0), colour)
        if span.unboxed == row.player.span and (not span.box or span == row.player.aimed):
            painter.setPen(QPen(colour, 3, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(box.adjusted(1.5, 1.5, -1.5, -1.5))
