"""The right-hand side of the window: the selected shot, playing, with its labels and why it matched."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from shotseek.gui.panes.shots.model import time_range
from shotseek.gui.panes.viewer.screen import Screen, ScrubBar
from shotseek.gui.panes.viewer.transport import Transport
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.labels import ElidedLabel, plain_label, plain_tip

_ROOM_FOR_PLAYER = 320  # pixels high, for the picture and its controls. The details have only what is left.
_ROOM_FOR_CODING = 500  # likewise, while a study is being coded and there is no search to explain
_LEAST_FOR_DETAILS = 100


class Viewer(QWidget):
    def __init__(
        self,
        searches: Searches,
        results: Results,
        bins: OpenBins,
        player: Player,
        picture: Screen,
        timecode: QWidget,
        logging: QWidget,
        details: QWidget,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self._searches, self._player, self._details = searches, player, details
        self._coding = False
        self._title, self._times = ElidedLabel("heading"), plain_label(style="heading")
        self.picture = picture
        self.transport = Transport(searches, player, timecode, actions)
        self.scrub_bar = ScrubBar(searches, results, bins, player)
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
        for signal in (results.changed, player.shot_changed):
            signal.connect(
                lambda: where.setVisible(bool(results.ranking and results.ranking.glow and not player.is_clip))
            )
        header = QHBoxLayout()
        header.addWidget(self._title, 1)
        header.addWidget(self._times)
        header.addWidget(where)
        column.addLayout(header)
        column.addWidget(self.picture, 1)
        column.addWidget(self.transport)
        column.addWidget(self.scrub_bar)
        column.addWidget(logging)
        column.addWidget(details, 1)
        details.setMinimumHeight(1)
        player.state_changed.connect(self._show_title)
        for signal in (searches.changed, searches.terms_changed):  # with no search, they have little to say
            signal.connect(lambda: column.setStretchFactor(picture, 1 if searches.query else 2))
            signal.connect(self._share_height)

    def set_coding(self, coding: bool) -> None:
        self._coding = coding
        self._share_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        left = self.height() - (_ROOM_FOR_CODING if self._coding and not self._searches.query else _ROOM_FOR_PLAYER)
        self._details.setVisible(left >= _LEAST_FOR_DETAILS)
        self._details.setMaximumHeight(max(left, 1))

    def _show_title(self) -> None:
        video, span = self._player.video, self._player.chosen
        name = (
            video.path.name
            + "   in to out" * bool(self._player.part and not self._player.is_clip)
            + "   boxed" * bool(self._player.region)
            if video
            else ""
        )
        self._title.setText(name)
        self._times.setText(time_range(video, span, is_clip=self._player.is_clip) if video and span else "")
        self._title.setToolTip(plain_tip(str(video.path)) if video else "")
