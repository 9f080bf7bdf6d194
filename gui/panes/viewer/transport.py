"""The buttons and the clock under the picture."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from shotseek.engine.api.wording import clock
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.labels import ElidedLabel
from shotseek.gui.widgets.theme import current_theme

# Shapes on a 16×16 grid: a triangle is three points, and a bar is x, y, width and height.
_GLYPHS: dict[str, list[tuple[float, ...]]] = {
    "play": [(4, 2, 4, 14, 14, 8)],
    "pause": [(3.5, 2.5, 3.5, 11), (9, 2.5, 3.5, 11)],
    "previous_frame": [(9, 3, 9, 13, 2, 8), (11, 3, 2, 10)],
    "next_frame": [(7, 3, 7, 13, 14, 8), (3, 3, 2, 10)],
}


class Transport(QWidget):
    def __init__(self, searches: Searches, player: Player, timecode: QWidget, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._searches, self._player = searches, player
        self._glyphs = {name: _button(actions[name], "glyph") for name in ("previous_frame", "play", "next_frame")}
        self._marks = {True: _button(actions["wanted"], "wanted"), False: _button(actions["unwanted"], "unwanted")}
        self._clock = ElidedLabel("quiet")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        for button in self._glyphs.values():
            row.addWidget(button)
        for name in ("in", "out"):
            row.addWidget(button := _button(actions[name], "glyph"))
            button.setText(name.title())
        row.addSpacing(4)
        row.addWidget(timecode)
        row.addWidget(self._clock, 1)
        for button in self._marks.values():
            button.setCheckable(True)
            row.addWidget(button)
        player.picture_changed.connect(self._show_time)
        for signal in (player.state_changed, searches.marks_changed):
            signal.connect(self._show_state)
        self._show_state()

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = self.width() > 36 * self.fontMetrics().height()
        for positive, button in self._marks.items():
            button.setText(("+ Wanted" if positive else "− Not")[: None if roomy else 1])
        self._show_time()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._show_state()

    def _show_state(self) -> None:
        span = self._player.aimed
        for name, button in self._glyphs.items():
            button.setIcon(_icon("pause" if name == "play" and self._player.rate else name, current_theme().text))
        for positive, button in self._marks.items():
            button.setChecked(span is not None and self._searches.mark_on(span) is positive)
        for button in self.findChildren(QToolButton):
            button.setEnabled(span is not None)
        self._show_time()

    def _show_time(self) -> None:
        player, text = self._player, ""
        if player.video and player.span:
            span = player.part if player.is_clip and player.part else player.span
            length, passed = (player.video.track.seconds(each - span.start) for each in (span.end, player.time))
            speed = f"   {player.rate}×" if player.rate not in (0, 1) else ""
            now, whole = (f"{each:.2f}" if length < 60 else clock(max(each, 0)) for each in (passed, length))
            text = f"{now} / {whole}{' s' * (length < 60)}{speed}"
            fits = (
                each
                for each in (text, now + speed)
                if self.fontMetrics().horizontalAdvance(each) <= self._clock.width()
            )
            text = next(fits, speed.strip())
        self._clock.setText(text)


def _button(action: QAction, style: str) -> QToolButton:
    button = QToolButton()
    button.setObjectName(style)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setToolTip(action.toolTip())
    button.setAccessibleName(action.text())
    button.clicked.connect(action.trigger)
    return button


def _icon(name: str, colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for shape in _GLYPHS[name]:
            if len(shape) == 4:
                painter.drawRect(QRectF(*shape))
            else:
                painter.drawPolygon([QPointF(x, y) for x, y in zip(shape[::2], shape[1::2], strict=True)])
    return QIcon(pixmap)
