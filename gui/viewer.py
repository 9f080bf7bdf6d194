"""The right-hand side of the window: the selected shot, playing, and why it matched."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from shotseek.gui.labels import ElidedLabel, plain_tip
from shotseek.gui.playback.player import Player
from shotseek.gui.playback.screen import Screen, ScrubBar
from shotseek.gui.playback.transport import Transport
from shotseek.gui.session import Session
from shotseek.gui.shots.model import time_range
from shotseek.gui.why.heat import can_glow
from shotseek.gui.why.panel import WhyPanel


class Viewer(QWidget):
    def __init__(self, session: Session, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._player = player
        self._title = ElidedLabel("heading")
        self.picture = Screen(session, player)
        self.transport = Transport(session, player, actions)
        self.scrub_bar = ScrubBar(session, player)
        self.why = WhyPanel(session, player)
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
        column.addWidget(self.why, 1)
        player.shot_changed.connect(self._show_title)

    def _show_title(self) -> None:
        video, span = self._player.video, self._player.span
        self._title.setText(f"{video.path.name}   {time_range(video, span)}" if video and span else "")
        self._title.setToolTip(plain_tip(str(video.path)) if video else "")
