"""The glow over the player that shows where the motion that earned a score was."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from shotseek.engine.api import Ranking
from shotseek.engine.api.window.explaining import Heat
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results

_GLOW = (255, 176, 0)
_FAINTEST = 0.15  # heat below this is not drawn
_OPACITY = 150


class HeatOverlay(QObject):
    """Follows the playhead from piece to piece. If the video cannot be read, the player says so."""

    changed = Signal()

    def __init__(self, lanes: Lanes, results: Results, player: Player) -> None:
        super().__init__(results)
        self._results, self._player = results, player
        self._lane = lanes.add(quiet=True)
        self._shown = True
        self._ranking: Ranking | None = None
        self._piece: Span | None = None
        self._hit: Span | None = None
        self.heat: Heat | None = None
        for signal in (player.picture_changed, results.changed):
            signal.connect(self._follow)

    def set_shown(self, shown: bool) -> None:
        self._shown = shown
        self._follow()

    def image(self) -> QImage | None:
        """For the picture on show, to be stretched over it."""
        player = self._player
        if not (self.heat and player.video and player.picture):
            return None
        strength = self.heat.at(player.video.track.seconds(player.picture.start))
        pixels = np.empty((*strength.shape, 4), np.uint8)
        pixels[..., :3] = _GLOW
        pixels[..., 3] = _OPACITY * np.maximum(strength - _FAINTEST, 0) / (1 - _FAINTEST)
        return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()

    def _follow(self) -> None:
        ranking, span, picture = self._results.ranking, self._player.span, self._player.picture
        piece = None
        if self._shown and ranking and ranking.glow and span and picture and not self._player.is_clip:
            piece = ranking.glow.piece_at(Span(span.video_id, picture.start, picture.start + 1))
        if (piece, span) == (self._piece, self._hit) and ranking is self._ranking:
            return
        if piece != self._piece:  # after a new ranking, the old glow stays until the new one is ready
            self._show(None)
        self._piece, self._hit, self._ranking = piece, span, ranking
        if piece and ranking and ranking.glow:
            self._lane.replace(partial(ranking.glow.heat, piece, hit=span), self._show)
        else:
            self._lane.cancel()

    def _show(self, heat: Heat | None) -> None:
        self.heat = heat
        self.changed.emit()
