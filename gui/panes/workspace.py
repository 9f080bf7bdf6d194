"""The panes of the window, side by side over the timeline, at the sizes that they were left at."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from shotseek.gui.state.preferences import Preferences

_MOST_FOR_TIMELINE = 0.45  # of the height, unless the person gives it more
_ROOM_FOR_PANES = 460  # pixels, with the viewer's details. They have it once the timeline has the room below.
_ROOM_FOR_LANES, _ROOM_FOR_PICTURES = 200, 130  # while a study is being coded, and otherwise


class Workspace(QSplitter):
    def __init__(
        self, lists: list[QWidget], middle: QWidget, viewer: QWidget, timeline: QWidget, preferences: Preferences
    ) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._preferences = preferences
        self._chosen_height: int = preferences.get("timeline", int)  # 0 until it is dragged
        self._needed_height, self._coding = 0, False
        panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for each in lists:
            side.addWidget(each)
        side.setSizes([310, 130, 100, 210])
        for place, (part, stretch, least) in enumerate(((side, 0, 176), (middle, 3, 360), (viewer, 2, 400))):
            part.setMinimumWidth(least)
            panes.addWidget(part)
            panes.setStretchFactor(place, stretch)
        panes.setSizes([236, 660, 490])
        self.addWidget(panes)
        self.addWidget(timeline)
        self.splitterMoved.connect(self._take_height)
        self._splitters = {"panes": panes, "side lists": side}
        for key, splitter in self._splitters.items():
            splitter.restoreState(preferences.get(key, QByteArray))

    def make_room(self, height: int) -> None:
        """For the timeline's rows. It never shrinks by itself, which would move the lists from video to video."""
        self._needed_height = max(self._needed_height, height)
        self._share_height()

    def set_coding(self, coding: bool) -> None:
        if coding != self._coding:
            self._coding = coding
            self._share_height()

    def _take_height(self) -> None:
        self._chosen_height = self.sizes()[1]

    def _share_height(self) -> None:
        least = _ROOM_FOR_LANES if self._coding else _ROOM_FOR_PICTURES
        most = min(int(_MOST_FOR_TIMELINE * self.height()), max(least, self.height() - _ROOM_FOR_PANES))
        height = self._chosen_height or min(self._needed_height, most)
        self.setSizes([max(1, self.height() - height - self.handleWidth()), max(1, height)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_height()

    def remember(self) -> None:
        self._preferences.set("timeline", self._chosen_height)
        for key, splitter in self._splitters.items():
            self._preferences.set(key, splitter.saveState())
