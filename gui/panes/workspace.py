"""The panes of the window, side by side, at the sizes that they were left at."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from shotseek.gui.state.preferences import Preferences


class Workspace(QSplitter):
    def __init__(self, lists: list[QWidget], middle: QWidget, viewer: QWidget, preferences: Preferences) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._preferences = preferences
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for each in lists:
            side.addWidget(each)
        side.setSizes([300, 140, 260])
        for place, (part, stretch, least) in enumerate(((side, 0, 176), (middle, 3, 360), (viewer, 2, 400))):
            part.setMinimumWidth(least)
            self.addWidget(part)
            self.setStretchFactor(place, stretch)
        self.setSizes([236, 660, 490])
        self._splitters = {"panes": self, "lists": side}
        for key, splitter in self._splitters.items():
            splitter.restoreState(preferences.get(key, QByteArray))

    def remember(self) -> None:
        for key, splitter in self._splitters.items():
            self._preferences.set(key, splitter.saveState())
