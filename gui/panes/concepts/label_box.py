"""Typing the concepts that the shot in the player shows."""

import re
from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPaintEvent

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.window.drafts import Names, read_names, write_names
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.text_box import TextBox
from shotseek.gui.widgets.theme import current_theme

_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_TIP = (
    "Name every concept that this shot shows, with commas between. It counts as an example without the others.\n"
    "Tab takes the suggestion. ↑ and ↓ save and go to the next shot. Enter alone means none of them.\n"
    "Labels that are on only parts of it stay as they are. To change one, set I and O around that part."
)


def _completion(counts: Mapping[str, int], typed: str, taken: Names) -> str:
    """The rest of the most used name that begins with this. A name that is already whole gets none."""
    start = typed.lstrip().lower()
    if not start or start.rstrip() in counts:
        return ""
    fitting = (name for name in counts if name.startswith(start) and name not in taken and write_names([name]) == name)
    return min(fitting, key=lambda name: (-counts[name], name), default=start)[len(start) :]


class LabelBox(TextBox):
    stepped = Signal(int)  # to another shot
    refused = Signal(str)
    own_keys = (*TextBox.own_keys, *_STEPS)

    def __init__(self, library: OpenLibrary, concepts: Concepts, player: Player) -> None:
        super().__init__("Labels", _TIP)
        self._library, self._concepts, self._player = library, concepts, player
        self._span: Span | None = None
        self.parts = ""  # about the labels on only parts of the span. It is shown, and is no part of the text.
        player.state_changed.connect(self._follow_player)
        concepts.labels_changed.connect(self._show_unless_typing)
        self.cursorPositionChanged.connect(lambda: self.update())
        library.leaving.connect(self._let_go)
        self.show_current()

    def begin(self) -> None:
        self.setFocus()
        self.show_current()

    def accept(self) -> bool:
        try:
            names = read_names(self.text())
        except ShotseekError as error:
            self.refused.emit(str(error))
            return False
        self.setModified(False)
        if self._span and self._library.holds(self._span):
            self._concepts.label(self._span, names)
        self.show_current()
        return True

    def show_current(self) -> None:
        self._span, labelling = self._player.chosen, self._concepts.labelling
        names = labelling.throughout(self._span) if self._span else Names()
        parts = write_names(labelling.in_parts(self._span)) if self._span else ""
        self.parts = parts and f"in parts: {parts}"
        self.setAccessibleDescription(self.parts)
        self.setToolTip(plain_tip(f"{self.parts}\n\n{_TIP}".lstrip()))
        self.setText(write_names(names) + (", " if names and self.hasFocus() else ""))
        if not self.hasFocus():
            self.setCursorPosition(0)
        hint = "What it shows, such as: map, car" if self.hasFocus() else "Press T to say what it shows"
        looked_at = self._span and labelling.of(self._span) is not None
        self.setPlaceholderText("" if parts else "No concept" if looked_at else hint)
        self.setEnabled(self._span is not None)
        self.update()

    def _show_unless_typing(self) -> None:
        if not self.isModified():
            self.show_current()

    def save_typed(self) -> bool:
        """Returns False if what was typed cannot be saved."""
        return not self.isModified() or self.accept()

    def _let_go(self) -> None:
        self.save_typed()
        self._span = None
        self.setModified(False)

    def _follow_player(self) -> None:
        if self._player.chosen != self._span:
            self.save_typed()
            self.show_current()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._player.keep_to_shot()
        self._show_unless_typing()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.save_typed()
            self._show_unless_typing()
        super().focusOutEvent(event)

    @property
    def suggestion(self) -> str:
        """The rest of a name. It is only shown, and is no part of the text until Tab takes it."""
        if not self.hasFocus() or self.hasSelectedText() or self.cursorPosition() < len(self.text()):
            return ""
        *others, last = self._typed()
        return _completion(self._concepts.labelling.counts, last, Names(each.strip().lower() for each in others))

    def _typed(self) -> list[str]:
        """The last may be unfinished, or empty."""
        return re.split("[,;]", self.text())

    def event(self, event: QEvent) -> bool:
        pressed = event.key() if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) else None
        if pressed == Qt.Key.Key_Tab and self.isModified():
            ending = self.suggestion
            self.end(False)
            self.insert(f"{ending}, " if self._typed()[-1].strip() else "")
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (step := _STEPS.get(Qt.Key(event.key()))):
            super().keyPressEvent(event)
        elif self.save_typed():
            self.stepped.emit(step)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        metrics, line = self.fontMetrics(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        with QPainter(self) as painter:
            painter.setPen(QColor(current_theme().quiet))
            if rest := self.suggestion:
                box = self.rect().adjusted(self.cursorRect().center().x() + 1, 0, -4, 0)
                painter.drawText(box, line, f"{rest}    (Tab)")
            elif self.parts:
                box = self.rect().adjusted(metrics.horizontalAdvance(self.text()) + 2 * metrics.height(), 0, -8, 0)
                parts = metrics.elidedText(self.parts, Qt.TextElideMode.ElideRight, box.width())
                painter.drawText(box, line | Qt.AlignmentFlag.AlignRight, parts)
