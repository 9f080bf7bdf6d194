"""The plots and the state gallery, kept in step with the player."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from shotseek.engine.api import Alignment
from shotseek.gui.panes.why.gallery import StateGallery
from shotseek.gui.panes.why.plots import EvidencePlot, PosteriorPlot
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import ElidedLabel, plain_label


class WhyPanel(QStackedWidget):
    def __init__(self, results: Results, player: Player, gallery: StateGallery) -> None:
        super().__init__()
        self._results, self._player = results, player
        self.alignment: Alignment | None = None
        self.posteriors, self.evidence = PosteriorPlot(player), EvidencePlot(player)
        self.gallery = gallery
        self._hint = plain_label(style="quiet", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(20)
        self._details = QWidget()
        self._column = QVBoxLayout(self._details)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        self._state_now = self._section(
            "States", self.posteriors, 2, "How likely each state of the positive HMM is at each step."
        )
        self._evidence_now = self._section(
            "Evidence",
            self.evidence,
            3,
            "Above the middle, a step is more like your examples than like the rest.\n"
            "It is the log-likelihood ratio of the positive to the negative HMM.",
        )
        self._section("Each state in your examples", self.gallery, 4, "Click a frame to open that example there.")
        self._column.addStretch()
        self.addWidget(self._hint)
        self.addWidget(self._details)

        for signal in (player.shot_changed, results.alignments.loaded, results.changed):
            signal.connect(self._refresh)
        player.picture_changed.connect(self._follow_playhead)
        self._refresh()

    def _section(self, title: str, body: QWidget, stretch: int, tip: str) -> QLabel:
        reading = ElidedLabel("quiet")
        reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        heading = plain_label(title, "heading")
        heading.setToolTip(tip)
        row = QHBoxLayout()
        row.setContentsMargins(0, 4, 0, 0)
        row.addWidget(heading)
        row.addWidget(reading, 1)
        self._column.addLayout(row)
        self._column.addWidget(body, stretch)
        return reading

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.count():
            self._draw()

    def _refresh(self) -> None:
        ranking, span = self._results.ranking, self._player.span
        if ranking is None:
            self._hint.setText("Once you mark an example, this shows which parts of a shot match it.")
        elif not ranking.examples.positives:
            self._hint.setText("Mark a result as wanted, and this shows which parts of a shot match it.")
        elif not ranking.aligner:
            self._hint.setText("This ranking uses no HMM, so it has no states to show.")
        else:
            self._hint.setText("Select a shot to see why it ranks where it does.")
        explained = bool(ranking and ranking.aligner and span)
        self.setCurrentWidget(self._details if explained else self._hint)
        room = QSizePolicy.Policy.Preferred if explained else QSizePolicy.Policy.Ignored
        self._details.setSizePolicy(room, room)  # or the hint would be scrolled, for plots that are not there
        alignment = self._results.alignment(span) if span else None
        if alignment is not self.alignment:
            self.alignment = alignment
            self._draw()

    def _draw(self) -> None:
        for plot in (self.posteriors, self.evidence):
            plot.blank()
            if self.alignment:
                plot.show_alignment(self.alignment)
        self._follow_playhead()

    def _follow_playhead(self) -> None:
        state, state_text, evidence_text = None, "", ""
        if alignment := self.alignment:
            edges = alignment.edges
            now = edges[0] + self._player.share * (edges[-1] - edges[0])
            step = int(np.searchsorted(edges[1:-1], now + 1e-6))
            state = int(alignment.states[step])
            state_text = f"state {state + 1} here, {alignment.posteriors[step, state]:.0%}"
            evidence_text = f"{alignment.evidence[step]:+z.1f} here, {alignment.evidence.mean():+z.1f} on average"
        self._state_now.setText(state_text)
        self._evidence_now.setText(evidence_text)
        self.gallery.highlight(state)
