"""The bars above the lists: tabs and ways of showing them, and a line about the list on show."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QTabBar,
    QToolButton,
    QWidget,
)

from shotseek.engine.api.wording import counted
from shotseek.gui.panes.shots.filters import Filters
from shotseek.gui.panes.why.adjust import AdjustPage
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.buttons import command_button, popover
from shotseek.gui.widgets.labels import plain_label, plain_tip


class TabsBar(QWidget):
    def __init__(self, filters: Filters, bin_filters: Filters, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setAccessibleName("Lists")
        self._filters = {False: filters, True: bin_filters}
        self._names: dict[int, tuple[str, str]] = {}
        self.hide_marked: QToolButton = command_button(actions["hide_marked"], "Hide marked", "small")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 10, 0)
        row.setSpacing(4)
        row.addWidget(self.tabs, 1)
        self.tabs.setMinimumWidth(1)
        self._grid, self._of_results, self._of_bin = command_button(actions["grid"], "Grid", "small"), False, False
        for button in (self.hide_marked, filters.button, bin_filters.button, self._grid):
            row.addWidget(button)

    @property
    def filters(self) -> Filters:
        """Of the list on show."""
        return self._filters[self._of_bin]

    def name_tab(self, place: int, name: str, count: str) -> None:
        self._names[place] = name, count

    def fit(self, *, of_results: bool, of_bin: bool) -> None:
        """The buttons that there is no room for are still in the View menu. Then the other tabs' counts go."""
        self._of_results, self._of_bin = of_results, of_bin
        for own, filters in self._filters.items():
            filters.button.setVisible(own == of_bin)
        for counting in (True, False):
            for place, (name, count) in self._names.items():
                self.tabs.setTabText(place, name + count * (counting or place == self.tabs.currentIndex()))
            if (room := self.width() - self.tabs.sizeHint().width() - self.filters.button.sizeHint().width() - 14) >= 0:
                break
        for button, wanted in ((self._grid, True), (self.hide_marked, of_results)):
            room -= button.sizeHint().width() + 4
            button.setVisible(wanted and room >= 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(of_results=self._of_results, of_bin=self._of_bin)


class NoteBar(QFrame):
    def __init__(self, searches: Searches, results: Results, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._searches, self._results = searches, results
        self.setObjectName("tray")
        self.note = plain_label(style="quiet", wrap=True)
        self.shares = AdjustPage(searches, results)
        self.adjust = popover("Adjust…", self.shares)
        self.adjust.setObjectName("small")
        self._inspect = command_button(actions["inspect"], "Inspect…", "small")
        self._play = command_button(actions["play_bin"], "Play All", "small")
        self.earlier_marks = QToolButton()
        self.earlier_marks.setObjectName("small")
        self.earlier_marks.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.earlier_marks.setAccessibleName("Use the marks of the search before")
        self.earlier_marks.clicked.connect(searches.bring_marks)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 10, 4)
        row.setSpacing(4)
        row.addWidget(self.note, 1)
        for widget in (self.earlier_marks, self.adjust, self._inspect, self._play):
            row.addWidget(widget)
        self.note.setMinimumHeight(self.adjust.sizeHint().height())

    def tell(self, text: str, *, of_results: bool, of_bin: bool) -> None:
        left, ranking = self._searches.left_behind, self._results.ranking
        self.note.setText(text)
        self.setVisible(bool(text))
        self.adjust.setVisible(of_results and ranking is not None and bool(ranking.choices))
        self._inspect.setVisible(of_results and ranking is not None)
        self._play.setVisible(of_bin)
        self.earlier_marks.setVisible(bool(left and left.marks) and not of_bin)
        if left:
            self.earlier_marks.setText(f"Use {counted(len(left.marks), 'earlier mark')}")
            self.earlier_marks.setToolTip(plain_tip(f"Copy the marks of “{left.name}” into this search"))

    def show_adjust(self) -> None:
        if self.adjust.isVisible():
            self.adjust.showMenu()
