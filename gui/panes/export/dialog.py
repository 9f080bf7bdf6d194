"""Choosing which shots to export, and in what format."""

from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from shotseek.engine.api.options import FORMATS, LONGEST_HANDLES
from shotseek.engine.api.wording import counted
from shotseek.gui.state.listing import Listing
from shotseek.gui.widgets.labels import plain_label

TOP, ALL, SELECTION, MATCHES = "top", "all", "selection", "matches"


@dataclass(frozen=True)
class ExportOptions:
    format: str = ""  # until one has been chosen
    top: int | None = None  # None for the format's own
    handles: float = 0


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        listing: Listing,
        selected: int,
        playing: bool,
        matches: int,
        last: ExportOptions,
        *,
        bin_name: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        count = len(listing.rows)
        self._top = last.top
        self.shots = QComboBox()
        self.shots.setAccessibleName("Shots")
        if bin_name:
            self.shots.addItem(f"“{bin_name}”, as listed ({counted(count, 'clip')})", ALL)
        else:
            self.shots.addItem("The top results" if listing.ranking else "The first in the list", TOP)
        if selected or playing:
            text = f"The selection ({counted(selected, 'shot')})" if selected else "What is in the player"
            self.shots.addItem(text, SELECTION)
        if matches:
            self.shots.addItem(f"The matches in all videos ({matches:,})", MATCHES)
        self.shots.setCurrentIndex(int(selected > 0))
        self.count = QSpinBox(minimum=1, maximum=count, suffix=f" of {count:,}")
        self.count.setAccessibleName("Number of shots")
        self.format = _formats_box()
        self.format.setCurrentIndex(self.format.findData(last.format or ("premiere" if bin_name else "csv")))
        self._purpose = plain_label(style="quiet")
        self._purpose.setMinimumWidth(
            max(self.fontMetrics().size(0, kind.purpose).width() for kind in FORMATS.values())
        )
        self.handles = QDoubleSpinBox(maximum=LONGEST_HANDLES, singleStep=0.5, suffix=" s at each end")
        self.handles.setAccessibleName("Handles, in seconds")
        self.handles.setToolTip("Extra footage before and after each shot, as far as its video goes")
        self.handles.setValue(last.handles)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        proceed = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        proceed.setObjectName("primary")
        proceed.setDefault(True)

        self._form = form = QFormLayout(self)
        form.setContentsMargins(18, 18, 18, 14)
        form.setSpacing(10)
        form.addRow("&Format", self.format)
        form.addRow("", self._purpose)
        form.addRow("&Shots", self.shots)
        form.addRow("&Number", self.count)
        form.addRow("&Handles", self.handles)
        form.addRow(buttons)
        form.setRowVisible(self.count, not bin_name)
        self.format.setFocus()

        self._follow_options()
        self.format.currentIndexChanged.connect(self._follow_options)
        self.shots.currentIndexChanged.connect(self._follow_options)
        self.count.valueChanged.connect(self._take_count)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(self.format.currentData(), self._top, self.handles.value())

    @property
    def taking(self) -> str:
        return self.shots.currentData()

    def _follow_options(self) -> None:
        kind = FORMATS[self.format.currentData()]
        self._purpose.setText(kind.purpose)
        self.format.setAccessibleDescription(kind.purpose)
        for field, applies in ((self.handles, kind.handles), (self.count, self.taking == TOP)):
            field.setEnabled(applies)
            self._form.labelForField(field).setEnabled(applies)
        with QSignalBlocker(self.count):
            self.count.setValue(self._top or kind.top)

    def _take_count(self, count: int) -> None:
        self._top = count


def _formats_box() -> QComboBox:
    """Under headings, which the keys pass over."""
    box = QComboBox()
    box.setAccessibleName("Format")
    model, bold = QStandardItemModel(box), box.font()
    bold.setBold(True)
    box.setModel(model)
    for group, formats in groupby(FORMATS.items(), lambda pair: pair[1].group):
        heading = QStandardItem(group)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(bold)
        model.appendRow(heading)
        for name, kind in formats:
            box.addItem(kind.title, name)
    box.setMaxVisibleItems(box.count())
    return box
