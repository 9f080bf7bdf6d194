"""How like the description each part of the shot in the player is."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from shotseek.gui.panes.why.plots import SignedPlot
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import ElidedLabel, plain_label

_LEAST_REACH = 3.0  # standard deviations


class LikenessView(QWidget):
    """Hidden unless the search has a description."""

    def __init__(self, results: Results, player: Player) -> None:
        super().__init__()
        self._results, self._player = results, player
        self._edges = self._scores = np.empty(0)
        self.plot, self.reading = SignedPlot(player, "Likeness to the description"), ElidedLabel("quiet")
        self.plot.setFixedHeight(44)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        heading = plain_label("Like the description", "heading")
        heading.setToolTip("Each keyframe's likeness to your words, in standard deviations from the library's mean.")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setSpacing(3)
        grid.setColumnStretch(1, 1)
        grid.addWidget(heading, 0, 0)
        grid.addWidget(self.reading, 0, 1)
        grid.addWidget(self.plot, 1, 0, 1, 2)
        for signal in (player.shot_changed, results.changed):
            signal.connect(self._draw)
        player.picture_changed.connect(self._follow_playhead)
        self.hide()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.isVisible():
            self._draw()

    def _draw(self) -> None:
        ranking, span = self._results.ranking, self._player.span
        self._scores = np.empty(0)
        if ranking and ranking.likeness and span and ranking.catalogue.holds(span):
            self._edges, self._scores = ranking.likeness(span)
        self.setVisible(bool(ranking and ranking.likeness and span))
        self.plot.blank()
        if len(self._scores):
            self.plot.show_values(self._edges, self._scores, max(_LEAST_REACH, 1.1 * float(abs(self._scores).max())))
        self._follow_playhead()

    def _follow_playhead(self) -> None:
        if not len(self._scores):
            self.reading.setText("not embedded yet")
            return
        now = self._edges[0] + self._player.share * (self._edges[-1] - self._edges[0])
        self.reading.setText(f"{self._scores[self._edges[1:-1].searchsorted(now)]:+z.1f} here")
