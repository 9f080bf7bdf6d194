"""Widgets put together."""

from PySide6.QtWidgets import QVBoxLayout, QWidget


def stacked(*parts: QWidget, growing: QWidget) -> QWidget:
    widget = QWidget()
    column = QVBoxLayout(widget)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for part in parts:
        column.addWidget(part, int(part is growing))
    return widget
