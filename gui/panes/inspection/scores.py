"""The distribution of a ranking's scores, with a threshold that selects results."""

import math

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QPushButton, QVBoxLayout

from shotseek.engine.api import Ranking
from shotseek.engine.api.window.answers import DECIMALS
from shotseek.engine.api.window.explaining import ScoreDistribution
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.inspection.page import Page
from shotseek.gui.panes.inspection.plots import ScorePlot
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import plain_label

_MATCHES = (
    "Select the matches in the main window: what you have marked or labelled as wanted, whatever it scores,\n"
    "and the other results at or above the threshold, unless you have ruled them out"
)


class ScoresPage(Page):
    threshold_chosen = Signal(float)

    def __init__(self, lanes: Lanes, results: Results) -> None:
        super().__init__(lanes, results)
        self.plot = ScorePlot()
        self.threshold = QDoubleSpinBox()
        self.threshold.setKeyboardTracking(False)
        self.threshold.setAccelerated(True)
        self.threshold.setAccessibleName("Score threshold")
        self.threshold.setRange(-1e9, 1e9)
        self.threshold.setFixedWidth(8 * self.fontMetrics().height())
        self.count = plain_label()
        self.select = QPushButton("&Select These", autoDefault=False)
        self.select.setToolTip(_MATCHES)
        self.usual = QPushButton("&Reset", autoDefault=False)
        self.usual.setToolTip("Go back to the threshold that Shotseek chose")
        label = plain_label("&Threshold")
        label.setBuddy(self.threshold)
        row = QHBoxLayout()
        for widget in (label, self.threshold, self.usual, self.select, self.count):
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
        self.usual.clicked.connect(lambda: results.choose_threshold(None))
        results.matches_changed.connect(self._follow_matches)

    def inspect(self, ranking: Ranking) -> None:
        self.lane.replace(lambda _: ScoreDistribution.of(ranking), self._show)

    def recolour(self) -> None:
        self.plot.recolour()

    def _show(self, found: ScoreDistribution) -> None:
        decimals = max(DECIMALS, 3 - math.floor(math.log10(found.edges[-1] - found.edges[0])))
        with QSignalBlocker(self.threshold):
            self.threshold.setDecimals(decimals)
            self.threshold.setSingleStep(10.0 ** (1 - decimals))
        self.plot.draw(found.edges, found.counts, found.marks)
        self._follow_matches()
        self.stack.setCurrentWidget(self.body)

    def _follow_matches(self) -> None:
        self.usual.setEnabled(self.results.threshold is not None)
        if (matches := self.results.matches) is not None:
            self._place(matches.threshold)

    def _place(self, threshold: float) -> None:
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(threshold)
        self.plot.show_threshold(self.threshold.value())
        if (ranking := self.results.ranking) is not None:
            count, own = ranking.matcher.count(self.threshold.value()), len(ranking.verdicts.wanted)
            yours = f" ({own:,} by you)" * bool(own)
            self.count.setText(f"{count:,} of {counted(len(ranking), 'result')}{yours}")

    def _choose(self) -> None:
        matches, threshold = self.results.matches, self.threshold.value()
        if matches is not None and threshold != matches.threshold:
            self.results.choose_threshold(threshold)
        self.threshold_chosen.emit(threshold)
