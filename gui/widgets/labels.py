"""Labels and tooltips in which a file's name stays plain text."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy


def plain_label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """`style` is a name from the theme's sheet."""
    label = QLabel(wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(style)
    label.setText(text)
    return label


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows exactly this."""
    return f"<p style='white-space: pre'>{escape(text)}</p>"


class ElidedLabel(QLabel):
    """One line that gives up its middle, or its end, rather than widen the window."""

    def __init__(self, style: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = cut
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self._cut, self.contentsRect().width())
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), int(self.alignment()) | Qt.TextFlag.TextSingleLine, text)
