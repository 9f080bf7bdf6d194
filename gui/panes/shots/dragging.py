"""Dragging rows with the pointer: to another place in a bin, or onto something else in the window."""

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QTableView

_EDGE = 28  # pixels from the top or the bottom, in which the list scrolls
_SCROLL = 24  # pixels a turn


class RowDrag(QObject):
    """Qt's own drag runs an event loop of its own, in which the player and the lanes' results would be handled."""

    moved = Signal(object)  # where on the screen the pointer is, or None when the drag has ended
    dropped = Signal(QPoint)  # on the screen

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self._pressed: QPoint | None = None
        self.point: QPoint | None = None  # in the view, while rows are being dragged
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._scroll)

    def press(self, point: QPoint) -> None:
        self._pressed = point

    def move(self, point: QPoint) -> None:
        if self._pressed is None:
            return
        if self.point is not None or (point - self._pressed).manhattanLength() > QApplication.startDragDistance():
            self.point = point
            self._view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._timer.start()
            self.moved.emit(self._view.viewport().mapToGlobal(point))

    def release(self) -> None:
        if self.point is not None:
            self.dropped.emit(self._view.viewport().mapToGlobal(self.point))
        self.cancel()

    def cancel(self) -> None:
        dragged, self._pressed, self.point = self.point is not None, None, None
        self._timer.stop()
        if dragged:
            self._view.viewport().unsetCursor()
            self.moved.emit(None)

    def _scroll(self) -> None:
        point, room, bar = self.point, self._view.viewport(), self._view.verticalScrollBar()
        if point is not None and 0 <= point.x() < room.width():
            bar.setValue(bar.value() + _SCROLL * ((point.y() > room.height() - _EDGE) - (point.y() < _EDGE)))
