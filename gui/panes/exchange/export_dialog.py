"""Choosing the other program's format, and whether the machine's segments go too."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from shotseek.engine.api.options import CODING_FORMATS
from shotseek.gui.widgets.labels import plain_label


class CodingExportDialog(QDialog):
    def __init__(self, parent: QWidget, last: str, machine: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export to BORIS or ELAN")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.format = QComboBox()
        for name, kind in CODING_FORMATS.items():
            if name != "csv":
                self.format.addItem(kind.title, name)
        self.format.setCurrentIndex(self.format.findData(last))
        self._purpose = plain_label(style="quiet")
        self._purpose.setMinimumWidth(
            max(self.fontMetrics().size(0, kind.purpose).width() for kind in CODING_FORMATS.values())
        )
        self.machine = QCheckBox("With the &machine's segments, marked as such")
        self.machine.setChecked(machine)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        proceed = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        proceed.setObjectName("primary")
        proceed.setDefault(True)

        form = QFormLayout(self)
        form.setContentsMargins(18, 18, 18, 14)
        form.setSpacing(10)
        form.addRow("&Format", self.format)
        form.addRow("", self._purpose)
        form.addRow("", self.machine)
        form.addRow(buttons)

        self._describe()
        self.format.currentIndexChanged.connect(self._describe)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    def _describe(self) -> None:
        self._purpose.setText(CODING_FORMATS[self.format.currentData()].purpose)
        self.format.setAccessibleDescription(self._purpose.text())
