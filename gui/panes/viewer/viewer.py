"""The right-hand side of the window: the selected shot, playing, with its labels and why it matched."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QScrollArea, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from shotseek.gui.panes.concepts.blocks import BlockView
from shotseek.gui.panes.concepts.label_box import LabelBox
from shotseek.gui.panes.shots.model import time_range
from shotseek.gui.panes.speech.transcript import TranscriptView
from shotseek.gui.panes.viewer.screen import Screen, ScrubBar
from shotseek.gui.panes.viewer.transport import Transport
from shotseek.gui.panes.why.heat import can_glow
from shotseek.gui.panes.why.likeness import LikenessView
from shotseek.gui.panes.why.panel import WhyPanel
from shotseek.gui.panes.workspace import stacked
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.labels import ElidedLabel, plain_label, plain_tip


class Viewer(QWidget):
    def __init__(self, session: Session, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._subject = session.search.subject
        self._title = ElidedLabel("heading")
        self.picture = Screen(session, player)
        self.transport = Transport(session, player, actions)
        self.scrub_bar = ScrubBar(session, player)
        self.label_box = LabelBox(session, player)
        self.why = WhyPanel(session, player)
        self.likeness = LikenessView(session, player)
        self.blocks = BlockView(session, player)
        self.transcript = TranscriptView(session, player)
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setObjectName("small")
        self._tabs.setAccessibleName("Explanations")
        self._tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._panels = QStackedWidget()
        self._room = room = QScrollArea(widgetResizable=True)
        room.setFrameShape(QFrame.Shape.NoFrame)
        room.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        room.setWidget(stacked(self.likeness, self.why, growing=self.why))
        for name, panel in (("Why", room), ("Concept", self.blocks), ("Transcript", self.transcript)):
            self._tabs.addTab(name)
            self._panels.addWidget(panel)
        self._tabs.currentChanged.connect(self._panels.setCurrentIndex)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 9, 10, 8)
        column.setSpacing(6)
        where = QCheckBox("Show what counted")
        where.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        where.setToolTip(actions["where"].toolTip())
        where.toggled.connect(actions["where"].setChecked)
        actions["where"].toggled.connect(where.setChecked)
        actions["where"].toggled.connect(self.picture.overlay.set_shown)
        actions["where"].setChecked(True)
        session.ranking_changed.connect(lambda: where.setVisible(can_glow(session.ranked)))
        header = QHBoxLayout()
        header.addWidget(self._title, 1)
        header.addWidget(where)
        column.addLayout(header)
        column.addWidget(self.picture, 1)
        column.addWidget(self.transport)
        column.addWidget(self.scrub_bar)
        labels = QHBoxLayout()
        labels.addWidget(plain_label("Labels", "quiet"))
        labels.addWidget(self.label_box, 1)
        column.addLayout(labels)
        column.addWidget(self._tabs)
        column.addWidget(self._panels, 1)
        player.state_changed.connect(self._show_title)
        session.search.subject_changed.connect(self._follow_subject)

    def show_panel(self, panel: QWidget) -> None:
        self._tabs.setCurrentIndex(self._panels.indexOf(self._room if panel is self.why else panel))

    def _follow_subject(self) -> None:
        before, self._subject = self._subject, self._session.search.subject
        concept, said = self._subject.concept, self._subject.said
        if self._subject != before:
            by_words = said and (said != before.said or not concept)
            self.show_panel(self.transcript if by_words else self.blocks if concept else self.why)

    def _show_title(self) -> None:
        video, span = self._player.video, self._player.chosen
        name = video.path.name + "   in to out" * bool(self._player.part) if video else ""
        self._title.setText(f"{name}   {time_range(video, span)}" if video and span else "")
        self._title.setToolTip(plain_tip(str(video.path)) if video else "")
