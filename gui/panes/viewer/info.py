"""The facts of the file in the player, and what a catalogue says of it."""

from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QTextEdit

from shotseek.engine.api.window.archive import details
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.theme import current_theme


class InfoView(QTextEdit):
    def __init__(self, archive: Archive, player: Player) -> None:
        super().__init__(readOnly=True)
        self._archive, self._player = archive, player
        self._shown: object = None
        self.setAccessibleName("Info")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for signal in (archive.changed, player.shot_changed):
            signal.connect(self._show)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.PaletteChange) and self.isVisible():
            self._show()
        return super().event(event)

    def _show(self) -> None:
        video, quiet = self._player.video, current_theme().quiet
        facts = details(video, self._archive.inventory) if video and self.isVisible() else []
        if (facts, quiet) != self._shown:
            self._shown = facts, quiet
            cell = "<td style='white-space: pre-wrap; padding-right: 12px{}'>{}</td>".format
            rows = (cell(f"; color: {quiet}", escape(heading)) + cell("", escape(text)) for heading, text in facts)
            self.setHtml(f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>")
