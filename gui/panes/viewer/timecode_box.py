"""The source timecode of the frame on show. Typing another goes there."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontDatabase, QMouseEvent

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.timecodes import timecode_at, typed_time
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.text_box import TextBox

_TIP = (
    "Source timecode. A file that has none counts from zero.\n"
    "Click or press Ctrl+J, and type one, its last digits, or +10 for ten frames on. Ctrl+C copies it."
)


class TimecodeBox(TextBox):
    sought = Signal(Span)
    refused = Signal(str)

    def __init__(self, library: OpenLibrary, player: Player) -> None:
        super().__init__("Timecode", _TIP)
        self._library, self._player = library, player
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00:00:00") + 22)
        player.picture_changed.connect(lambda: None if self.hasFocus() else self.show_current())

    def accept(self) -> bool:
        catalogue, frame = self._library.catalogue, self._player.frame
        if catalogue and frame and self.isModified():
            try:
                self.sought.emit(typed_time(catalogue, frame, self.text()))
            except ShotseekError as error:
                self.refused.emit(str(error))
                return False
        return True

    def show_current(self) -> None:
        video, frame = self._player.video, self._player.frame
        self.setText(timecode_at(video.track, frame.start) if video and frame else "")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.show_current()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.isModified():
            super().mousePressEvent(event)
        else:
            self.begin()
