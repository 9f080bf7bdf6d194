"""A read-only table of figures, which may have a million rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics
from PySide6.QtWidgets import QTableView

from shotseek.gui.widgets.item_views import Index
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.theme import current_theme

Row = dict[str, Any]

_ROOT, _ROLE = QModelIndex(), Qt.ItemDataRole
_MEASURED_ROWS, _WIDEST = 200, 260


@dataclass(frozen=True)
class Column:
    heading: str
    text: Callable[[Row], str]
    tip: str = ""
    is_name: bool = False
    shade: Callable[[Row], float] = lambda _: 0  # from 0 to 1


@dataclass(frozen=True)
class Contents:
    columns: Sequence[Column] = ()
    rows: Sequence[Row] = ()
    is_bold: Callable[[Row], bool] = lambda _: False


class _Model(QAbstractTableModel):
    contents = Contents()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.contents.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.contents.columns)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        column, row = self.contents.columns[index.column()], self.contents.rows[index.row()]
        if role == _ROLE.DisplayRole:
            return column.text(row)
        if role == _ROLE.ToolTipRole and column.is_name and column.text(row):
            return plain_tip(column.text(row))
        if role == _ROLE.BackgroundRole and (shade := column.shade(row)):
            colour = QColor(current_theme().accent)
            colour.setAlphaF(0.7 * shade**0.5)  # so that a small share still shows
            return colour
        if role == _ROLE.FontRole and self.contents.is_bold(row):
            font = QFont()
            font.setBold(True)
            return font
        return _alignment(column) if role == _ROLE.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical or section >= len(self.contents.columns):
            return None
        column = self.contents.columns[section]
        if role == _ROLE.ToolTipRole:
            return plain_tip(column.tip or column.heading)
        return (
            column.heading
            if role == _ROLE.DisplayRole
            else _alignment(column)
            if role == _ROLE.TextAlignmentRole
            else None
        )


def _alignment(column: Column) -> int:
    side = Qt.AlignmentFlag.AlignLeft if column.is_name else Qt.AlignmentFlag.AlignRight
    return int(side | Qt.AlignmentFlag.AlignVCenter)


class Sheet(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setObjectName("side")
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)

    def fill(self, contents: Contents) -> None:
        """It stays scrolled to where it was."""
        place = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.contents = contents
        self._model.endResetModel()
        self.horizontalHeader().setVisible(any(column.heading for column in contents.columns))
        rows, bold = contents.rows, self.font()
        bold.setBold(True)
        sample = [*rows[:_MEASURED_ROWS], *rows[:: len(rows) // _MEASURED_ROWS + 1]]
        metrics = {False: self.fontMetrics(), True: QFontMetrics(bold)}
        for number, column in enumerate(contents.columns):
            texts = {(column.heading, False), *((column.text(row), contents.is_bold(row)) for row in sample)}
            widest = max(metrics[is_bold].size(0, text).width() for text, is_bold in texts)
            self.setColumnWidth(number, min(widest + 22, _WIDEST))
        for number, row in enumerate(rows[:_MEASURED_ROWS]):
            if any("\n" in column.text(row) for column in contents.columns):
                self.resizeRowToContents(number)
        self.updateGeometries()
        self.verticalScrollBar().setValue(place)
