"""Typing the note of the clip in the player."""

from PySide6.QtGui import QFocusEvent

from shotseek.engine.api.window.selects import LONGEST_NOTE
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.reel import Reel
from shotseek.gui.widgets.text_box import TextBox


class NoteBox(TextBox):
    def __init__(self, library: OpenLibrary, bins: OpenBins, reel: Reel, player: Player) -> None:
        super().__init__("Note", "It goes into exports, as a marker")
        self._bins, self._reel, self._player = bins, reel, player
        self._clip_id: int | None = None
        self.setMaxLength(LONGEST_NOTE)
        self.setPlaceholderText("Press Shift+N to write one")
        library.leaving.connect(self.accept)
        for signal in (player.shot_changed, bins.changed):
            signal.connect(self._follow)

    def accept(self) -> bool:
        if self.isModified() and self._clip_id is not None:
            self.setModified(False)
            self._bins.set_note(self._clip_id, self.text())
        return True

    def show_current(self) -> None:
        clip = self._reel.clip
        self._clip_id = clip.id if clip else None
        self.setText(clip.note if clip else "")
        self.setCursorPosition(0)

    def _follow(self) -> None:
        if not (clip := self._reel.clip) or clip.id != self._clip_id:
            self.accept()
        if not self.isModified():
            self.show_current()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._player.keep_to_shot()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.accept()
        super().focusOutEvent(event)
