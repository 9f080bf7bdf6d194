"""What auto chose for this search, and the means to overrule it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QSlider, QSpinBox, QWidget

from shotseek.engine.api.options import MOST_DIMENSIONS, MOST_STATES, shares
from shotseek.engine.api.window.shares import can_count, with_share
from shotseek.gui.panes.controls import Controls
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.labels import plain_label


class AdjustPage(QWidget):
    """A slider shows its stream's share. Moving it fixes that share, and the others still adapt."""

    def __init__(self, searches: Searches, results: Results) -> None:
        super().__init__()
        self._searches, self._results = searches, results
        self.controls = Controls(searches, self)
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in shares()}
        self._readings = {name: plain_label() for name in shares()}
        self._chosen = {field: plain_label(style="quiet") for field in ("states", "dimensions")}
        self.reset = QPushButton("Choose Everything from My Examples")

        grid = QGridLayout(self)
        grid.setHorizontalSpacing(12)
        grid.setColumnMinimumWidth(1, 150)
        grid.setColumnMinimumWidth(2, self.fontMetrics().horizontalAdvance("100% fixed"))
        for row, (name, slider) in enumerate(self.sliders.items()):
            slider.setMaximum(100)
            slider.setTracking(False)
            slider.setAccessibleName(name.title())
            slider.valueChanged.connect(partial(self._fix, name))
            cells = (
                plain_label(name.title()),
                slider,
                self._readings[name],
                plain_label(shares()[name].meaning, "quiet"),
            )
            for column, cell in enumerate(cells):
                grid.addWidget(cell, row, column)
        for field, title, most in (
            ("states", "Phases (states)", MOST_STATES),
            ("dimensions", "Dimensions", MOST_DIMENSIONS),
        ):
            row = grid.rowCount()
            grid.addWidget(plain_label(title), row, 0)
            box = QSpinBox()
            box.setAccessibleName(title)
            grid.addWidget(self.controls.optional_number(field, box, most), row, 1)
            grid.addWidget(self._chosen[field], row, 2, 1, 2)
        self.summary = plain_label(style="quiet", wrap=True)
        grid.addWidget(self.summary, grid.rowCount(), 0, 1, 4)
        grid.addWidget(self.reset, grid.rowCount(), 0, 1, 4)
        self.reset.clicked.connect(
            lambda: searches.set_settings(replace(searches.settings, weights={}, states=None, dimensions=None))
        )
        results.changed.connect(self._show_choices)

    def _fix(self, name: str, percent: int) -> None:
        if settings := with_share(self._searches.settings, name, percent / 100):
            self._searches.set_settings(settings)
        else:
            self._show_choices()

    def _show_choices(self) -> None:
        if (ranking := self._results.ranking) is None or not (choices := ranking.choices):
            return
        self.summary.setText(f"In all: {choices}.")
        for name, slider in self.sliders.items():
            fixed = " fixed" if name in ranking.settings.weights else ""
            self._readings[name].setText(f"{choices.weights[name]:.0%}{fixed}")
            slider.setEnabled(can_count(ranking, name))
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(round(100 * choices.weights[name]))
        for field, label in self._chosen.items():
            label.setText(f"{getattr(choices, field)} in use")
