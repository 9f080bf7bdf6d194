"""State posteriors and evidence, on the same time axis as the scrub bar."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from shotseek.engine.api import Alignment
from shotseek.engine.api.options import MOST_STATES
from shotseek.gui.panes.ribbon import paint_playhead
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.theme import current_theme, mark_colour, state_colour

_MOST_POINTS = 600


class TimePlot(pg.PlotWidget):
    """Filled curves over the shot. Clicking or dragging seeks the player."""

    def __init__(self, player: Player, name: str, curves: int) -> None:
        super().__init__(enableMenu=False)
        self._player = player
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(36)
        self.setMaximumHeight(110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.getPlotItem().showAxes(False)
        self.getPlotItem().layout.setContentsMargins(0, 0, 0, 0)
        self.curves = [pg.PlotCurveItem(pen=None, fillLevel=0) for _ in range(curves)]
        for curve in reversed(self.curves):
            self.addItem(curve)
        player.picture_changed.connect(self.viewport().update)

    def draw(self, edges: np.ndarray, values: np.ndarray, colours: list[QColor], low: float, high: float) -> None:
        """values: (steps, curves). Earlier curves are drawn over later ones."""
        firsts = np.arange(0, len(values), 1 + len(values) // _MOST_POINTS)
        ends = np.append(firsts[1:], len(values))
        means = np.add.reduceat(values, firsts) / (ends - firsts)[:, None]
        times = np.column_stack([edges[firsts], edges[ends]]).ravel()
        for index, curve in enumerate(self.curves):
            curve.setVisible(index < len(colours))
            if index < len(colours):
                curve.setData(times, means[:, index].repeat(2), brush=colours[index])
        self.setRange(xRange=(edges[0], edges[-1]), yRange=(low, high), padding=0)

    def blank(self) -> None:
        self.setBackground(current_theme().base)
        for curve in self.curves:
            curve.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._player.seek_share(event.position().x() / self.width())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QEvent) -> None:
        """pyqtgraph must not hear the end of a click whose start it missed."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            paint_playhead(painter, QRectF(self.viewport().rect()), self._player.share)


class PosteriorPlot(TimePlot):
    def __init__(self, player: Player) -> None:
        super().__init__(player, "State posteriors", MOST_STATES)

    def show_alignment(self, alignment: Alignment) -> None:
        colours = [state_colour(state) for state in range(alignment.posteriors.shape[1])]
        self.draw(alignment.edges, alignment.posteriors.cumsum(axis=1), colours, 0, 1)


class SignedPlot(TimePlot):
    """Zero is always the middle."""

    def __init__(self, player: Player, name: str) -> None:
        super().__init__(player, name, 2)

    def show_values(self, edges: np.ndarray, values: np.ndarray, reach: float) -> None:
        sides = np.column_stack([values.clip(0, reach), values.clip(-reach, 0)])
        self.draw(edges, sides, [mark_colour(True), mark_colour(False)], -reach, reach)


class EvidencePlot(SignedPlot):
    def __init__(self, player: Player) -> None:
        super().__init__(player, "Evidence over time")

    def show_alignment(self, alignment: Alignment) -> None:
        """The scale gives way to the usual steps, not to one spike."""
        reach = 1.1 * max(1.0, float(np.quantile(np.abs(alignment.evidence), 0.95)))
        self.show_values(alignment.edges, alignment.evidence, reach)
