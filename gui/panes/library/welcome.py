"""What the window shows before a library is open."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QHBoxLayout, QLabel, QListWidget, QPushButton, QVBoxLayout, QWidget

from shotseek.gui.widgets.labels import plain_label

TAGLINE = "Find shots by what happens in them."


def app_icon() -> QIcon:
    return QIcon(str(files("shotseek.resources") / "icon.svg"))


def library_title(folder: Path) -> str:
    return f"{folder.name}  –  {folder.parent}"


class Welcome(QWidget):
    chosen = Signal(Path)

    def __init__(self, actions: Mapping[str, QAction], recent: list[Path]) -> None:
        super().__init__()
        icon = QLabel(pixmap=app_icon().pixmap(84))
        buttons = QHBoxLayout()
        buttons.addStretch()
        for name in ("new_library", "open_library", "demo"):
            button = QPushButton(actions[name].text())
            button.setObjectName("primary" if name == "new_library" else "")
            button.setMinimumHeight(34)
            button.clicked.connect(actions[name].trigger)
            buttons.addWidget(button)
        buttons.addStretch()

        column = QVBoxLayout(self)
        column.setSpacing(12)
        column.addStretch(3)
        for widget in (icon, plain_label("Shotseek", "title"), plain_label(TAGLINE)):
            column.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(14)
        column.addLayout(buttons)
        note = "A library is a folder for the index and your marks. Your videos stay where they are."
        column.addWidget(plain_label(note, "quiet"), 0, Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(14)
        self.recent = QListWidget(self)
        self.recent.setVisible(bool(recent))
        self.recent.setObjectName("side")
        self.recent.setAccessibleName("Recent libraries")
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.addItems([library_title(folder) for folder in recent])
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setFixedSize(480, min(5, len(recent)) * (self.recent.sizeHintForRow(0) + 8) + 4)
        self.recent.setSpacing(4)
        self.recent.setCurrentRow(0)
        for signal in (self.recent.clicked, self.recent.activated):
            signal.connect(lambda index: self.chosen.emit(recent[index.row()]))
        for part in (plain_label("Recent", "heading"), self.recent) if recent else ():
            column.addWidget(part, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(4)
