"""Stands where the window will be while the engine loads. It imports nothing of the engine."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QLabel, QMainWindow, QVBoxLayout, QWidget

from shotseek.gui.panes.library.welcome import TAGLINE, app_icon
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.widgets.labels import plain_label


def place_as_left(window: QMainWindow, preferences: Preferences) -> None:
    if not window.restoreGeometry(preferences.get("window", QByteArray)):
        window.resize((window.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))


class Curtain(QMainWindow):
    painted = Signal()

    def __init__(self, preferences: Preferences, library: Path | None) -> None:
        super().__init__()
        self.setWindowTitle("Shotseek")
        self.setWindowIcon(app_icon())
        self.setCentralWidget(page := QWidget())
        column = QVBoxLayout(page)
        column.setSpacing(12)
        column.addStretch(3)
        for widget in (QLabel(pixmap=app_icon().pixmap(84)), plain_label("Shotseek", "title"), plain_label(TAGLINE)):
            column.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(24)
        stage = plain_label(f"Opening {library.name}…" if library else "Starting…", "quiet")
        column.addWidget(stage, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(60)  # as the welcome's buttons take, so that the title stays put
        column.addStretch(4)
        place_as_left(self, preferences)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()
