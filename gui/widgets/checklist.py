"""A button that drops a list of things to tick."""

from collections.abc import Hashable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QVBoxLayout, QWidget

from shotseek.gui.widgets.buttons import popover


class Checklist(QWidget):
    """It keeps what is left out, so whatever is new to it begins ticked."""

    changed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title, self._names = title, dict[Hashable, str]()
        self.left_out: frozenset = frozenset()
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.itemChanged.connect(self._read_ticks)
        row = QHBoxLayout()
        for text, everything in (("All", True), ("None", False)):
            row.addWidget(button := QPushButton(text, autoDefault=False))
            button.clicked.connect(lambda _, everything=everything: self._tick_all(everything))
        column = QVBoxLayout(self)
        column.addWidget(self.list)
        column.addLayout(row)
        self.button = popover(title, self)

    def offer(self, names: Mapping) -> None:
        """By any key."""
        if names != self._names:
            self.left_out = frozenset(key for key in self.left_out if names.get(key) == self._names[key])
            self._names = dict(names)
            self._fill()

    def _fill(self) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for key, name in self._names.items():
                item = QListWidgetItem(name, self.list)
                item.setCheckState(Qt.CheckState.Unchecked if key in self.left_out else Qt.CheckState.Checked)
        self._name_button()

    def _tick_all(self, everything: bool) -> None:
        self.left_out = frozenset(() if everything else self._names)
        self._fill()
        self.changed.emit()

    def _read_ticks(self) -> None:
        states = (self.list.item(row).checkState() for row in range(len(self._names)))
        self.left_out = frozenset(
            key for key, state in zip(self._names, states, strict=True) if state == Qt.CheckState.Unchecked
        )
        self._name_button()
        self.changed.emit()

    def _name_button(self) -> None:
        total = len(self._names)
        self.button.setText(
            f"{self._title}: {f'{total - len(self.left_out):,} of {total:,}' if self.left_out else 'all'}"
        )
