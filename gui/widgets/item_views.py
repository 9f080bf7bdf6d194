"""What lists and tables share."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView

from shotseek.gui.widgets.theme import current_theme

Index = QModelIndex | QPersistentModelIndex


def paint_empty_text(view: QAbstractItemView, text: str, margin: int) -> None:
    with QPainter(view.viewport()) as painter:
        painter.setPen(QColor(current_theme().quiet))
        box = view.viewport().rect().adjusted(margin, 0, -margin, 0)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
