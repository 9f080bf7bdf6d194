"""The plain lists down the left of the window."""

from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from shotseek.gui.widgets.item_views import Index
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.text_box import ENTER
from shotseek.gui.widgets.theme import current_theme

Item = TypeVar("Item")

_Role = Qt.ItemDataRole
_LEAVING = (*ENTER, Qt.Key.Key_Escape)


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
    """With the keyboard, it takes ↑ and ↓ from the window's commands, and gives them back on Enter or Esc."""

    finished = Signal()

    def __init__(self, name: str, model: SideModel, widest: tuple[str, ...]) -> None:
        """`widest` has a text for each column of figures."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._items = model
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
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._widths = [self.fontMetrics().horizontalAdvance(text) + 19 for text in widest]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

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
        self.setCurrentIndex(self._items.index(current, 0))
        if not moved:
            self.verticalScrollBar().setValue(scrolled)

    def event(self, event: QEvent) -> bool:
        pressed = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() == QEvent.Type.ShortcutOverride and pressed in (Qt.Key.Key_Up, Qt.Key.Key_Down, *_LEAVING):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LEAVING:
            self.finished.emit()
        else:
            super().keyPressEvent(event)
