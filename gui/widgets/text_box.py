"""A line of text in a window whose commands have single keys."""

from PySide6.QtCore import QEvent, QKeyCombination, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_EXPORT = QKeyCombination(Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_E)


class TextBox(QLineEdit):
    """Takes the keyboard only when asked, and gives it back on Enter or Esc."""

    finished = Signal()
    own_keys: tuple[Qt.Key, ...] = (*ENTER, Qt.Key.Key_Escape)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setObjectName("box")
        self.setAccessibleName(name)
        self.setToolTip(tip)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def accept(self) -> bool:
        """Act on the text. Returns whether it was usable."""
        raise NotImplementedError

    def show_current(self) -> None:
        """Drop what was typed."""
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() in self.own_keys:
                event.accept()
                return True
            if event.matches(QKeySequence.StandardKey.Undo) and not self.isModified():
                return False
            if event.keyCombination() == _EXPORT:  # on X11, a line of text takes it to mean End
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.show_current()
            self.finished.emit()
        elif event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.accept():
            self.finished.emit()
