"""The main list: a row with a keyframe strip for each shot, or a grid of thumbnails."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.shots.dragging import RowDrag
from shotseek.gui.panes.shots.layouts import NARROWEST_TILE, PAD, CellLayout, Parts
from shotseek.gui.panes.shots.model import EntryModel
from shotseek.gui.panes.shots.painter import Cell, ShotPainter
from shotseek.gui.state.listing import Entry, Listing
from shotseek.gui.state.picks import Picks
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.item_views import Index, paint_empty_text

_NOWHERE = (-1, 0.0)


class ShotView(QTableView):
    """A table, because QListView measures every row and a table does not.

    One shot is current, and plays. Any number may be picked, for a command to act on.
    """

    selected = Signal(Entry)
    opened = Signal(Entry, object)  # a click, with the share along the ribbon if it was on that
    marked = Signal(Span, bool)  # a click on a row's + or −
    unfolded = Signal()  # a click on the current row's count of copies
    menu_asked = Signal(QPoint)  # on the screen, for the current shot

    def __init__(self, painter: ShotPainter, player: Player, picks: Picks) -> None:
        self.hovered = _NOWHERE  # a position, and the share along its pictures
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.player, self.picks = player, picks
        self.listing: Listing | None = None
        self.shots = EntryModel(self)
        self.empty_text = ""
        self.parts = Parts()
        self.drag = RowDrag(self)
        self.line: int | None = None  # the position of the first shot after the matches
        self.setObjectName("flat")
        self.setModel(self.shots)
        self.setItemDelegate(_Delegate(self, painter))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.shots.modelReset.connect(self._fit_rows)
        painter.changed.connect(self._repaint)
        painter.scrubbed.connect(lambda: self._hover(*self.hovered))
        self.drag.moved.connect(lambda point: self._keep_to(None if point is None else self.position))
        picks.changed.connect(self.viewport().update)
        player.picture_changed.connect(self._repaint_current)
        self.verticalScrollBar().valueChanged.connect(lambda: self._hover(*_NOWHERE))

    @property
    def position(self) -> int | None:
        """Of the current shot."""
        return self.shots.position(self.currentIndex())

    def select(self, position: int) -> None:
        if self.shots.count:
            self.setCurrentIndex(self.shots.index_at(min(max(position, 0), self.shots.count - 1)))

    def move_selection(self, by: int, *, picking: bool = False) -> None:
        before = self.position
        self.select(0 if before is None else before + by)
        if picking and before is not None and self.position is not None:
            self._pick_between(before, self.position)

    # Picks

    def is_picked(self, position: int) -> bool:
        place = self.picked.searchsorted(position)
        return bool(place < len(self.picked) and self.picked[place] == position)

    @property
    def picked(self) -> np.ndarray:
        """Positions, in order."""
        return self.picks.positions_in(self.listing)

    def toggle_pick(self) -> None:
        if self.listing and self.position is not None:
            self.picks.toggle(self.listing, self.position)

    def pick_all(self) -> None:
        if self.listing:
            self.picks.set_positions(self.listing, np.arange(self.shots.count))

    def _pick_between(self, one: int, other: int) -> None:
        if self.listing:
            self.picks.add(self.listing, np.arange(min(one, other), max(one, other) + 1))

    # Layout

    def show_line(self, position: int | None) -> None:
        self.line = position
        self.viewport().update()

    def show_as_grid(self, grid: bool) -> None:
        self.parts = replace(self.parts, grid=grid)
        self._fit_rows()
        self.scrollTo(self.currentIndex())

    def row_layout(self, position: int) -> CellLayout:
        row, column = divmod(position, self.shots.columns)
        return self._layout_at(self.columnViewportPosition(column), self.rowViewportPosition(row))

    def _layout_at(self, left: int, top: int) -> CellLayout:
        cell = QRectF(left, top, self.horizontalHeader().defaultSectionSize(), 0)
        return CellLayout.of(cell, self.fontMetrics().height(), self.parts)

    def _fit_rows(self) -> None:
        shots, rows, bar = self.shots, self.verticalHeader(), self.verticalScrollBar()
        self.parts = Parts(self.parts.grid, scored=bool(self.listing and self.listing.clips))
        if self.listing and (ranking := self.listing.ranking):
            self.parts = Parts(self.parts.grid, True, ranking.aligner is not None, bool(ranking.query.said))
        columns = max(1, self.viewport().width() // NARROWEST_TILE) if self.parts.grid else 1
        self.horizontalHeader().setDefaultSectionSize(self.viewport().width() // columns)
        height = self._layout_at(0, 0).bottom
        if (height, columns) != (rows.defaultSectionSize(), shots.columns):
            above, position = bar.value() / rows.defaultSectionSize() * shots.columns, self.position
            rows.setDefaultSectionSize(height)
            if columns != shots.columns:
                shots.reset(shots.count, shots.entry, columns)
                if position is not None:
                    self.restore(position)
            self.updateGeometries()
            bar.setValue(round(above / columns * height))
        self.viewport().update()

    def restore(self, position: int) -> None:
        """Make a shot current again, without telling anyone."""
        self.blockSignals(True)
        self.select(position)
        self.blockSignals(False)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(32)

    def _repaint(self, keys: list[Span | int] | None) -> None:
        """Only the shots that something has arrived for, by span or video id: painting them all is a stall."""
        if keys is None:
            self.viewport().update()
        elif self.isVisible():
            shots, height = self.shots, self.verticalHeader().defaultSectionSize()
            first = max(0, self.rowAt(0)) * shots.columns
            for position in range(first, min(shots.count, first + (self.height() // height + 2) * shots.columns)):
                if (span := shots.entry(position).span) in keys or span.video_id in keys:
                    self.viewport().update(self.visualRect(shots.index_at(position)))

    def _repaint_current(self) -> None:
        self.viewport().update(self.visualRect(self.currentIndex()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.shots.count:
            paint_empty_text(self, self.empty_text, 40)

    # Keys and the mouse

    def _step_for(self, event: QKeyEvent) -> int:
        """In a grid, the arrows go the way that they point."""
        columns, key = self.shots.columns, Qt.Key
        steps = {key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -columns, key.Key_Down: columns}
        others = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        return steps.get(key(event.key()), 0) if self.parts.grid and not event.modifiers() & others else 0

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._step_for(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := self._step_for(event):
            self.move_selection(step, picking=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.select(0 if event.key() == Qt.Key.Key_Home else self.shots.count)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """A letter that is no command does nothing."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, before = event.position(), self.position
        position = self.shots.position(self.indexAt(point.toPoint()))
        if position is None or event.button() != Qt.MouseButton.LeftButton:
            self.drag.cancel()
            return
        entry, layout = self.shots.entry(position), self.row_layout(position)
        self.setAutoScroll(False)  # nothing may move under the pointer
        self.select(position)
        self.setAutoScroll(True)
        pressed = [mark for mark, box in layout.buttons.items() if box.adjusted(-4, -1, 4, 1).contains(point)]
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.toggle_pick()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pick_between(position if before is None else before, position)
        elif pressed:
            self.marked.emit(self.player.aimed if self.player.span == entry.span else entry.span, pressed[0])
        elif entry.copies and layout.copies.contains(point):
            self.unfolded.emit()
        elif self.parts.aligned and layout.ribbon.adjusted(0, -2, 0, PAD).contains(point):
            self.opened.emit(entry, (point.x() - layout.ribbon.left()) / layout.ribbon.width())
        else:
            self.opened.emit(entry, None)
            self.drag.press(point.toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.drag.release()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if (position := self.shots.position(self.indexAt(event.pos())) if by_mouse else self.position) is not None:
            self.select(position)
            self._keep_to(position)
            self.selected.emit(self.shots.entry(position))
            self.menu_asked.emit(event.globalPos())

    def _keep_to(self, position: int | None) -> None:
        """To act on a row outside the selection is to act on it alone."""
        if position is not None and len(self.picks.spans) and not self.is_picked(position):
            self.picks.set()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        self.drag.move(point.toPoint())
        position = self.shots.position(self.indexAt(point.toPoint()))
        if position is not None and (strip := self.row_layout(position).strip).contains(point):
            self._hover(position, min(0.999, (point.x() - strip.left()) / strip.width()))
        else:
            self._hover(*_NOWHERE)

    def viewportEvent(self, event: QEvent) -> bool:
        """A tooltip would cover the pictures that are being scrubbed."""
        return (event.type() == QEvent.Type.ToolTip and self.hovered != _NOWHERE) or super().viewportEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(*_NOWHERE)

    def _hover(self, position: int, share: float) -> None:
        for each in {self.hovered[0], position} - {-1}:
            self.viewport().update(self.visualRect(self.shots.index_at(each)))
        self.hovered = position, share

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A second click would take back the mark that the first one made."""


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: ShotView, painter: ShotPainter) -> None:
        super().__init__(view)
        self._view, self._painter = view, painter

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        if (position := view.shots.position(index)) is not None:
            cell = Cell(
                view.shots.entry(position),
                option.rect,
                view.row_layout(position),
                grid=view.parts.grid,
                selected=bool(option.state & QStyle.StateFlag.State_Selected),
                picked=view.is_picked(position),
                pointer=view.hovered[1] if view.hovered[0] == position else None,
                after_line=position == view.line,
            )
            self._painter.paint(painter, cell)
