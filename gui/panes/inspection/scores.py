"""The distribution of a ranking's scores, with a threshold that selects results."""

import math
from bisect import bisect_right
from operator import neg

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QPushButton, QVBoxLayout

from shotseek.engine.api import Ranking
from shotseek.engine.api.window.explaining import ScoreDistribution
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.inspection.page import Page
from shotseek.gui.panes.inspection.plots import ScorePlot
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import plain_label


class ScoresPage(Page):
    threshold_chosen = Signal(float)

    def __init__(self, lanes: Lanes, results: Results) -> None:
        super().__init__(lanes, results)
        self._scores, self._moved = np.empty(0), False
        self.plot = ScorePlot()
        self.threshold = QDoubleSpinBox()
        self.threshold.setKeyboardTracking(False)
        self.threshold.setAccelerated(True)
        self.threshold.setAccessibleName("Score threshold")
        self.threshold.setRange(-1e9, 1e9)
        self.threshold.setFixedWidth(8 * self.fontMetrics().height())
        self.count = plain_label()
        self.select = QPushButton("&Select These", autoDefault=False)
        self.select.setToolTip("Select the results at or above the threshold in the main window")
        label = plain_label("&Threshold")
        label.setBuddy(self.threshold)
        row = QHBoxLayout()
        for widget in (label, self.threshold, self.select, self.count):
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(plain_label("Drag to select.  ▲ wanted  ✕ not wanted", "quiet"))
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.plot, 1)
        self.setLayout(self.stack)
        self.plot.dragged.connect(self._place)
        for signal in (self.plot.dropped, self.threshold.valueChanged, self.select.clicked):
            signal.connect(self._choose)

    def inspect(self, ranking: Ranking) -> None:
        self.lane.replace(lambda _: ScoreDistribution.of(ranking), self._show)

    def recolour(self) -> None:
        self.plot.recolour()

    def _show(self, found: ScoreDistribution) -> None:
        self._scores, (low, high), before = found.scores, found.edges[[0, -1]], self.threshold.value()
        decimals = max(2, 3 - math.floor(math.log10(high - low)))
        with QSignalBlocker(self.threshold):
            self.threshold.setDecimals(decimals)
            self.threshold.setSingleStep(10.0 ** (1 - decimals))
        self.plot.draw(found.edges, found.counts, found.marks)
        self._place(before if self._moved and low <= before <= high else found.usual)
        self.stack.setCurrentWidget(self.body)

    def _place(self, threshold: float) -> None:
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(threshold)
        self.plot.show_threshold(self.threshold.value())
        above = bisect_right(self._scores, -self.threshold.value(), key=neg)
        self.count.setText(f"{above:,} of {counted(len(self._scores), 'result')} at or above it")

    def _choose(self) -> None:
        self._moved = True
        self._place(self.threshold.value())
        self.threshold_chosen.emit(self.threshold.value())
