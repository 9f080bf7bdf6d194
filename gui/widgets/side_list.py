"""The plain lists down the left of the window."""

import time
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableView

from shotseek.gui.widgets.buttons import command_button
from shotseek.gui.widgets.item_views import Index
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.text_box import ENTER
from shotseek.gui.widgets.theme import current_theme

Item = TypeVar("Item")

_Role = Qt.ItemDataRole
_LEAVING = (*ENTER, Qt.Key.Key_Escape)
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_TYPING_SECONDS = 1.5  # after a longer pause, a new name is begun


class SideModel(QAbstractTableModel, Generic[Item]):
    """A name for each item, and then some figures."""

    headings: tuple[tuple[str, str], ...]  # each with its tooltip
    has_figures = True

    def __init__(self) -> None:
        super().__init__()
        self.items: list[Item] = []

    def cells(self, item: Item) -> tuple[str, ...]:
        raise NotImplementedError

    def tip(self, item: Item) -> str:
        raise NotImplementedError

    def is_quiet(self, item: Item) -> bool:
        return False

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading, tip = self.headings[section]
        return {_Role.DisplayRole: heading, _Role.ToolTipRole: tip, _Role.TextAlignmentRole: _side(section)}.get(
            _Role(role)
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        item, column = self.items[index.row()], index.column()
        if role == _Role.DisplayRole:
            return self.cells(item)[column]
        if role == _Role.ToolTipRole and (tip := self.tip(item)):
            return plain_tip(tip)
        if role == _Role.ForegroundRole and (column or self.is_quiet(item)):
            return QColor(current_theme().quiet)
        return _side(column) if role == _Role.TextAlignmentRole else None


def _side(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


class SideList(QTableView):
    """With the keyboard, it takes every bare key from the window's commands, and gives them back on Enter or Esc.

    Typing finds a name, which is not picked until Enter.
    """

    picked = Signal(int)  # a row
    finished = Signal()

    def __init__(self, name: str, model: SideModel, widest: tuple[str, ...]) -> None:
        """`widest` has a text for each column of figures."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._items, self._chosen, self._quiet = model, -1, False
        self._typed, self._typed_at = "", 0.0
        model.setParent(self)
        self.setModel(model)
        self.setObjectName("side")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.setMinimumHeight(2 * self.verticalHeader().defaultSectionSize() + 2)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._widths = [self.fontMetrics().horizontalAdvance(text) + 19 for text in widest]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()
        if event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def fit_columns(self) -> None:
        """In a narrow list the names come first, and then the last column."""
        room = self.viewport().width() - self.fontMetrics().horizontalAdvance("aeroplane") - 18
        for column, width in reversed(list(enumerate(self._widths, 1))):
            room -= width
            self.setColumnHidden(column, room < 0 or not self._items.has_figures)
            self.setColumnWidth(column, width)

    def show_items(self, items: list, current: int) -> None:
        scrolled, moved = self.verticalScrollBar().value(), current != self.currentIndex().row()
        self._items.beginResetModel()
        self._items.items = items
        self._items.endResetModel()
        self.fit_columns()
        self._chosen = current
        self._show_row(current)
        if not moved:
            self.verticalScrollBar().setValue(scrolled)

    def add_link(self, action: QAction, text: str) -> None:
        """Beside the first heading."""
        heading = QHBoxLayout(self.horizontalHeader().viewport())
        heading.setContentsMargins(self.fontMetrics().horizontalAdvance(self._items.headings[0][0]) + 18, 4, 0, 0)
        heading.addWidget(command_button(action, text, "link"), 0, Qt.AlignmentFlag.AlignLeft)

    def _show_row(self, row: int) -> None:
        self._quiet = True
        self.setCurrentIndex(self._items.index(row, 0))
        self._quiet = False

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        if current.isValid() and not self._quiet:
            self._pick()

    def _pick(self) -> None:
        self._chosen, self._typed = self.currentIndex().row(), ""
        self.picked.emit(self._chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the row that is chosen already counts too."""
        again = self.indexAt(event.position().toPoint()).row() == self.currentIndex().row() >= 0
        super().mousePressEvent(event)
        if again:
            self._pick()

    def keyboardSearch(self, search: str) -> None:
        """The first name that begins with what has been typed, or else that has it anywhere."""
        now = time.monotonic()
        self._typed = (self._typed if now - self._typed_at < _TYPING_SECONDS else "") + search.casefold()
        self._typed_at = now
        names = [self._items.cells(item)[0].casefold() for item in self._items.items]
        found = [(not name.startswith(self._typed), row) for row, name in enumerate(names) if self._typed in name]
        if found:
            self._show_row(min(found)[1])

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            commanding = event.modifiers() & _COMMANDING or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
            if not commanding:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.currentIndex().row() != self._chosen:
            self._pick()
        if event.key() in _LEAVING:
            self.finished.emit()
        elif event.text() and event.text().isprintable() and not event.modifiers() & _COMMANDING:
            self.keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._typed = ""
        if self.currentIndex().row() != self._chosen:
            self._show_row(self._chosen)
