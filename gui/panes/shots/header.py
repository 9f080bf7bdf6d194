"""The bars above the lists: tabs and ways of showing them, and a line about the list on show."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QTabBar,
    QToolButton,
    QWidget,
)

from shotseek.engine.api.wording import counted
from shotseek.gui.panes.controls import Controls
from shotseek.gui.panes.why.adjust import AdjustPage
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.buttons import command_button, popover
from shotseek.gui.widgets.labels import plain_label, plain_tip

_FACES = {"With or without": (False, False), "With a face": (False, True), "Without a face": (True, False)}
_LONGEST_SECONDS = 360_000


class Filters(QWidget):
    """They are the search's own, and narrow every list."""

    def __init__(self, searches: Searches) -> None:
        super().__init__()
        self._searches = searches
        self.controls = controls = Controls(searches, self)
        self.faces = QComboBox()
        self.faces.addItems(list(_FACES))
        self.faces.textActivated.connect(self._choose_faces)
        shortest, longest = (QDoubleSpinBox(decimals=1, suffix=" s") for _ in range(2))
        form = QFormLayout(self)
        form.addRow("Shortest", controls.number("min_seconds", shortest, 0, _LONGEST_SECONDS))
        form.addRow("Longest", controls.optional_number("max_seconds", longest, _LONGEST_SECONDS, "Any"))
        form.addRow("Frontal faces", self.faces)
        self.zone = plain_label(style="quiet")
        form.addRow("Zone", self.zone)
        form.addRow(plain_label("To see one video, choose it on the left.", "quiet"))
        self.button = popover("Filter…", self)
        self.button.setObjectName("small")
        searches.settings_changed.connect(self._show)

    def _choose_faces(self, text: str) -> None:
        without, only = _FACES[text]
        self._searches.set_settings(replace(self._searches.settings, no_faces=without, only_faces=only))

    def _show(self) -> None:
        settings = self._searches.settings
        self.faces.setCurrentIndex(list(_FACES.values()).index((settings.no_faces, settings.only_faces)))
        self.zone.setText(
            "Results keep to it. Z takes it away." if settings.zone else "Drag a box on the picture, and press Z."
        )
        self.button.setText("Filtered…" if (lit := settings.filters or bool(settings.zone)) else "Filter…")
        self.button.setProperty("lit", lit)
        self.button.style().polish(self.button)


class TabsBar(QWidget):
    def __init__(self, searches: Searches, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setAccessibleName("Lists")
        self.filters = Filters(searches)
        self.hide_marked: QToolButton = command_button(actions["hide_marked"], "Hide marked", "small")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 10, 0)
        row.setSpacing(4)
        row.addWidget(self.tabs, 1)
        self._grid, self._of_results = command_button(actions["grid"], "Grid", "small"), False
        for button in (self.hide_marked, self.filters.button, self._grid):
            row.addWidget(button)

    def fit(self, *, of_results: bool | None = None) -> None:
        """The buttons that there is no room for are still in the View menu."""
        self._of_results = self._of_results if of_results is None else of_results
        room = self.width() - self.tabs.sizeHint().width() - self.filters.button.sizeHint().width() - 14
        for button, wanted in ((self._grid, True), (self.hide_marked, self._of_results)):
            room -= button.sizeHint().width() + 4
            button.setVisible(wanted and room >= 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()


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
        self.earlier_marks = QToolButton()
        self.earlier_marks.setObjectName("small")
        self.earlier_marks.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.earlier_marks.setAccessibleName("Use the marks of the search before")
        self.earlier_marks.clicked.connect(searches.bring_marks)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 10, 4)
        row.setSpacing(4)
        row.addWidget(self.note, 1)
        for widget in (self.earlier_marks, self.adjust, self._inspect):
            row.addWidget(widget)
        self.note.setMinimumHeight(self.adjust.sizeHint().height())

    def tell(self, text: str, *, of_results: bool) -> None:
        left, ranking = self._searches.left_behind, self._results.ranking
        self.note.setText(text)
        self.setVisible(bool(text))
        self.adjust.setVisible(of_results and ranking is not None and bool(ranking.choices))
        self._inspect.setVisible(of_results and ranking is not None)
        self.earlier_marks.setVisible(bool(left and left.marks))
        if left:
            self.earlier_marks.setText(f"Use {counted(len(left.marks), 'earlier mark')}")
            self.earlier_marks.setToolTip(plain_tip(f"Copy the marks of “{left.name}” into this search"))

    def show_adjust(self) -> None:
        if self.adjust.isVisible():
            self.adjust.showMenu()
