"""Precision-recall curves, and the distribution of scores."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy

from shotseek.engine.api.window.measuring import RECALLS
from shotseek.gui.widgets.theme import current_theme, mark_colour

_COLOURS = ("#2f8fd8", "#d55e00", "#009e73", "#cc79a7", "#c79000")  # near Okabe and Ito's, and clear on both themes
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


def method_pen(place: int, width: float = 2) -> QPen:
    """Dashes differ too, so that colour is not the only cue."""
    return pg.mkPen(_COLOURS[place % len(_COLOURS)], width=width, style=_DASHES[place % len(_DASHES)])


def method_swatch(place: int) -> QPixmap:
    swatch = QPixmap(28, 12)
    swatch.fill(Qt.GlobalColor.transparent)
    with QPainter(swatch) as painter:
        painter.setPen(method_pen(place))
        painter.drawLine(0, 6, 28, 6)
    return swatch


class _Plot(pg.PlotWidget):
    def __init__(self, name: str, across: str, up: str) -> None:
        super().__init__(enableMenu=False)
        self._titles = {"bottom": across, "left": up}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(240, 140)
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.getPlotItem().layout.setContentsMargins(2, 10, 14, 2)
        for side in self._titles:
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=0, hideOverlappingLabels=False)

    def recolour(self) -> None:
        theme = current_theme()
        self.setBackground(theme.base)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.quiet)
            axis.setLabel(title, color=theme.quiet)


class CurvePlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Precision-recall curves", "Recall", "Precision")
        self.setRange(xRange=(0, 1), yRange=(0, 1.02), padding=0)
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks([[(step / 5, f"{step / 5:g}") for step in range(6)]])
        self.recolour()

    def draw(self, curves: Sequence[np.ndarray], stressed: int) -> None:
        self.getPlotItem().clear()
        for place, curve in enumerate(curves):
            self.addItem(pg.PlotCurveItem(RECALLS, curve, pen=method_pen(place, 3 if place == stressed else 2)))


class ScorePlot(_Plot):
    """Counts are on a log scale, or the few best would not show. Pressing anywhere takes hold of the threshold."""

    dragged = Signal(float)
    dropped = Signal()

    def __init__(self) -> None:
        super().__init__("Distribution of scores", "Score", "Results")
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self._edges, self._heights = np.array([0.0, 1.0]), np.zeros(1)
        self._all, self._above = pg.BarGraphItem(x0=[], x1=[], height=[]), pg.BarGraphItem(x0=[], x1=[], height=[])
        self._marks = {wanted: pg.ScatterPlotItem(symbol="t1" if wanted else "x", size=10) for wanted in (True, False)}
        self.line = pg.InfiniteLine()
        for item in (self._all, self._above, *self._marks.values(), self.line):
            self.addItem(item)
        self.recolour()

    def draw(self, edges: np.ndarray, counts: np.ndarray, marks: dict[bool, np.ndarray]) -> None:
        self._edges, self._heights = edges, np.log10(1 + counts)
        top = self._heights.max() * 1.05
        self._all.setOpts(x0=edges[:-1], x1=edges[1:], height=self._heights)
        for wanted, scores in marks.items():
            self._marks[wanted].setData(scores, np.full(len(scores), -0.06 * top))
        steps = (1, 2, 5) if top < 2 else (1,)
        ticks = [step * 10**power for power in range(8) for step in steps]
        self.getAxis("left").setTicks([[(np.log10(1 + tick), f"{tick:,}") for tick in ticks if tick <= 10**top - 1]])
        self.setXRange(edges[0], edges[-1], padding=0.02)
        self.setYRange(-0.12 * top, top, padding=0)

    def show_threshold(self, threshold: float) -> None:
        self.line.setValue(threshold)
        edges = np.maximum(self._edges, threshold)
        self._above.setOpts(x0=edges[:-1], x1=edges[1:], height=self._heights * (np.diff(edges) > 0))

    def recolour(self) -> None:
        super().recolour()
        theme = current_theme()
        faint = QColor(theme.quiet)
        faint.setAlpha(110)
        self._all.setOpts(brush=faint, pen=pg.mkPen(theme.base))
        self._above.setOpts(brush=theme.accent, pen=pg.mkPen(theme.base))
        self.line.setPen(theme.text, width=2)
        for wanted, item in self._marks.items():
            item.setBrush(mark_colour(wanted))
            item.setPen(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            view = self.getViewBox()
            score = view.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self.dragged.emit(float(np.clip(score, *view.viewRange()[0])))

    mouseMoveEvent = mouseDoubleClickEvent = mousePressEvent

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.dropped.emit()
