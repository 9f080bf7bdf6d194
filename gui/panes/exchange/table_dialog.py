"""Saying which of a table's columns is which, and how a text file is encoded, with the file in sight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from shotseek.engine.api.window.text_files import ENCODINGS, Check, Layout, TextChoices, TextPreview, preview_text
from shotseek.gui.state.lane import Lane
from shotseek.gui.widgets.labels import plain_label

_MOST_COLUMNS = 100
_WIDEST = 240  # pixels of a column
_SIDE_BY_SIDE = 2


class TableDialog(QDialog):
    """What the person has not chosen goes by its heading."""

    choices_changed = Signal()

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._guess, self._headings = "", list[str]()
        self.columns: dict[str, QComboBox] = {}
        self.table = QTableWidget()
        self.table.setAccessibleName("The first rows")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setMaximumSectionSize(_WIDEST)
        self.encoding = QComboBox()
        self.encoding.addItem("Automatic")
        for name, script in ENCODINGS.items():
            self.encoding.addItem(f"{script} ({name})", name)
        self.verdict = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.verdict.setAccessibleName("What an import would do")
        self.verdict.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.proceed = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.proceed.setObjectName("primary")
        self.proceed.setDefault(True)

        self._grid, form, whole = QGridLayout(), QFormLayout(), QVBoxLayout(self)
        form.addRow("&Encoding", self.encoding)
        whole.setContentsMargins(18, 18, 18, 14)
        whole.setSpacing(10)
        whole.addWidget(self.table, 1)
        whole.addLayout(self._grid)
        whole.addLayout(form)
        whole.addWidget(self.verdict)
        whole.addWidget(buttons)
        self.resize(760, 620)

        self.encoding.currentIndexChanged.connect(self._change)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    @property
    def choices(self) -> TextChoices:
        columns = {name: box.currentData() for name, box in self.columns.items() if box.currentIndex() > 0}
        return TextChoices(self.encoding.currentData(), columns)

    @property
    def agreed(self) -> TextChoices:
        """A guess that the person has seen needs no further word."""
        return self.choices._replace(encoding=self.choices.encoding or self._guess or None)

    def show_preview(self, preview: TextPreview) -> None:
        if not self.encoding.currentIndex():
            self._guess = preview.guess
            self.encoding.setItemText(0, f"Automatic ({preview.guess or 'Unicode'})")
        layout = preview.layout or Layout(["Text"], [[line] for line in preview.lines], {})
        self._show_rows(layout)
        self._show_columns(layout)
        guessed = [f"The file is not Unicode, and is read as {preview.guess}. Check its letters."] * bool(preview.guess)
        self.verdict.setPlainText("\n".join([preview.refusal or "Every row can be read.", *guessed, *preview.notes]))
        self.proceed.setEnabled(not preview.refusal)

    def _show_rows(self, layout: Layout) -> None:
        headings, roles = layout.headings[:_MOST_COLUMNS], {place: name for name, place in layout.places.items()}
        self.table.clear()
        self.table.setColumnCount(len(headings))
        self.table.setRowCount(len(layout.rows))
        self.table.setHorizontalHeaderLabels(
            [f"{heading}\n→ {roles[place]}" if place in roles else heading for place, heading in enumerate(headings)]
        )
        for row, cells in enumerate(layout.rows):
            for column, cell in enumerate(cells[: len(headings)]):
                self.table.setItem(row, column, QTableWidgetItem(cell))
        self.table.resizeColumnsToContents()
        self.table.horizontalHeader().setStretchLastSection(True)

    def _show_columns(self, layout: Layout) -> None:
        headings = [each for each in layout.headings[:_MOST_COLUMNS] if any(map(str.isalnum, each))]
        stale, self._headings = headings != self._headings, headings
        for name, place in layout.places.items():
            is_new = name not in self.columns
            box = self._add_column(name) if is_new else self.columns[name]
            if is_new or stale:
                chosen = box.currentData()
                box.blockSignals(True)
                box.clear()
                for text, heading in [("", None), ("None", ""), *zip(headings, headings, strict=True)]:
                    box.addItem(text, heading)
                box.setCurrentIndex(0 if chosen is None else max(0, box.findData(chosen)))
                box.blockSignals(False)
            if not box.currentIndex():
                box.setItemText(0, "Not found" if place is None else f"Automatic ({layout.headings[place]})")

    def _add_column(self, name: str) -> QComboBox:
        row, side = divmod(len(self.columns), _SIDE_BY_SIDE)
        box, label = QComboBox(), plain_label()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setAccessibleName(name.capitalize())
        box.currentIndexChanged.connect(self._change)
        label.setText(name.capitalize())
        self._grid.addWidget(label, row, 2 * side)
        self._grid.addWidget(box, row, 2 * side + 1)
        self._grid.setColumnStretch(2 * side + 1, 1)
        self.setTabOrder([self.table, *self.columns.values()][-1], box)
        self.columns[name] = box
        return box

    def _change(self) -> None:
        self.proceed.setEnabled(False)
        self.choices_changed.emit()


def ask_how_to_read(
    window: QWidget, lane: Lane, title: str, check: Check, then: Callable[[TextChoices], object]
) -> None:
    """A file that leaves nothing to choose goes straight on."""

    def look_again(dialog: TableDialog) -> None:
        choices = dialog.choices
        lane.replace(lambda _: preview_text(check, choices), dialog.show_preview)

    def ask(preview: TextPreview) -> None:
        if not preview.is_open_to_choice:
            then(TextChoices(None, {}))
            return
        dialog = TableDialog(window, title)
        dialog.show_preview(preview)
        dialog.choices_changed.connect(partial(look_again, dialog))
        dialog.finished.connect(lane.withdraw)
        dialog.finished.connect(lambda accepted: then(dialog.agreed) if accepted else None)
        dialog.open()

    lane.submit(lambda _: preview_text(check, TextChoices(None, {})), ask)
