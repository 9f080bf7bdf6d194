"""The tree of videos, under a box that finds them and a menu that sorts them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from shotseek.engine.api.window.archive import SORTS
from shotseek.gui.panes.library.videos import VideoList
from shotseek.gui.state.browsing import Browsing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.text_box import TextBox

_ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down)


class _FindBox(TextBox):
    own_keys = (*TextBox.own_keys, *_ARROWS)

    def __init__(self, videos: VideoList) -> None:
        super().__init__("Find a video", "Finds words in files' names, and in an imported catalogue's text")
        self._videos = videos
        self.setPlaceholderText("Find a video  (V)")
        self.setClearButtonEnabled(True)

    def accept(self) -> bool:
        return True

    def show_current(self) -> None:
        self.clear()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._videos.setFocus()
            QApplication.sendEvent(self._videos, event)
        else:
            super().keyPressEvent(event)


class VideoFinder(QWidget):
    def __init__(self, library: OpenLibrary, browsing: Browsing, videos: VideoList) -> None:
        super().__init__()
        self._browsing = browsing
        self.box, self.sort = _FindBox(videos), QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.sort.setObjectName("glyph")
        self.sort.setText("Sort")
        self.sort.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sort.setMenu(menu := QMenu(self.sort))
        menu.aboutToShow.connect(self._fill_menu)
        row = QHBoxLayout()
        row.setContentsMargins(6, 5, 6, 3)
        row.setSpacing(4)
        row.addWidget(self.box, 1)
        row.addWidget(self.sort)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(row)
        column.addWidget(videos, 1)
        self.box.textChanged.connect(lambda text: browsing.look(words=text))
        videos.typed.connect(self._begin)
        library.opened.connect(self.box.clear)

    def _begin(self, text: str) -> None:
        self.box.setFocus()
        self.box.setText(text)

    def _fill_menu(self) -> None:
        menu, look, outlook = self.sort.menu(), self._browsing.look, self._browsing.outlook
        menu.clear()
        for column, heading in SORTS.items():
            _add_choice(menu, heading, chosen=column == outlook.sort).triggered.connect(
                lambda _=False, column=column: look(sort=column)
            )
        menu.addSeparator()
        _add_choice(menu, "Reversed", chosen=outlook.descending).toggled.connect(lambda on: look(descending=on))


def _add_choice(menu: QMenu, text: str, *, chosen: bool) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(True)
    action.setChecked(chosen)
    return action
