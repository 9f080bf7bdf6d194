"""Choosing what to take from a file of BORIS's or ELAN's."""

from collections import Counter

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from shotseek.engine.api.window.footage import Catalogue
from shotseek.engine.api.window.importing import CodingFile, ImportOptions, Preview
from shotseek.gui.widgets.labels import plain_label

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ImportDialog(QDialog):
    """Until the person ticks something, the ticks show what an import takes by itself."""

    options_changed = Signal()

    def __init__(self, parent: QWidget, file: CodingFile, catalogue: Catalogue) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {file.path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._videos, self._by_hand = [None, *catalogue.footage.values()], False
        self._items: dict[str, QTreeWidgetItem] = {}
        self.parts = QTreeWidget()
        self.parts.setObjectName("parts")
        self.parts.setRootIsDecorated(False)
        self.parts.setHeaderLabels([file.part.capitalize(), "Events", "Video"])
        self.parts.setAccessibleName(f"{file.part.capitalize()}s")
        self.video = QComboBox()
        paths = [each.path for each in catalogue.footage.values()]
        uses = Counter(path.name for path in paths)
        self.video.addItems(
            ["Those that the file names", *(each.name if uses[each.name] == 1 else str(each) for each in paths)]
        )
        self.video.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.fully_coded = QCheckBox("&Fully coded: where nothing is labelled, nothing happened")
        self.modifiers = QCheckBox("Make a behaviour of each &modifier")
        self.machine = QCheckBox("Take the machine's &segments as my own")
        self.summary = plain_label()
        self.summary.setWordWrap(True)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.notes.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.proceed = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.proceed.setObjectName("primary")
        self.proceed.setDefault(True)
        self.proceed.setEnabled(False)

        form = QFormLayout(self)
        form.setContentsMargins(18, 18, 18, 14)
        form.setSpacing(10)
        form.addRow(self.parts)
        form.addRow("&Video", self.video)
        for part in (self.fully_coded, self.modifiers, self.machine, self.summary, self.notes, buttons):
            form.addRow(part)
        form.setRowVisible(self.modifiers, file.has_modifiers)
        form.setRowVisible(self.machine, file.has_machine_segments)
        self.resize(720, 560)

        self.parts.itemChanged.connect(self._take_tick)
        self.video.currentIndexChanged.connect(self._change)
        for box in (self.fully_coded, self.modifiers, self.machine):
            box.toggled.connect(self._change)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    @property
    def options(self) -> ImportOptions:
        switches = (box.isChecked() for box in (self.fully_coded, self.modifiers, self.machine))
        return ImportOptions(
            self._videos[self.video.currentIndex()], self._ticked() if self._by_hand else (), *switches
        )

    def show_preview(self, preview: Preview) -> None:
        with QSignalBlocker(self.parts):
            for part in preview.parts:
                if not (item := self._items.get(part.name)):
                    item = self._items[part.name] = QTreeWidgetItem(self.parts, [part.name, f"{part.events:,}"])
                    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if part.fate or not self._by_hand or item.checkState(0) == _TICKED:
                    item.setText(2, part.fate)
                if not self._by_hand:
                    item.setCheckState(0, _TICKED if part.taken else _UNTICKED)
        self.parts.header().resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        planned = preview.planned if self._ticked() else None
        headline, _, details = (preview.refusal or "Tick what to import.").partition("\n")
        if planned:
            headline = f"It adds {planned.what}." if planned.changes else f"The library already has {planned.what}."
        self.summary.setText(headline)
        self.notes.setPlainText("\n".join(planned.notes) if planned else details)
        self.proceed.setEnabled(bool(planned and planned.changes))

    def _ticked(self) -> list[str]:
        return [name for name, item in self._items.items() if item.checkState(0) == _TICKED]

    def _take_tick(self) -> None:
        self._by_hand = True
        self._change()

    def _change(self) -> None:
        self.proceed.setEnabled(False)
        self.options_changed.emit()
