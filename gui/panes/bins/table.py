"""The list of bins. Choosing one shows it, and makes it the one that shots are put in."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent

from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.item_views import paint_empty_text
from shotseek.gui.widgets.side_list import SideList, SideModel
from shotseek.gui.widgets.theme import current_theme


class _BinModel(SideModel[int]):
    headings = (("Bin", "P puts a shot in the one that is chosen"), ("Clips", ""))

    def __init__(self, bins: OpenBins) -> None:
        super().__init__()
        self._bins = bins

    def cells(self, number: int) -> tuple[str, ...]:
        return self.tip(number), f"{len(self._bins.stored.contents.get(number, ())):,}"

    def tip(self, number: int) -> str:
        return self._bins.stored.names.get(number, "")


class BinTable(SideList):
    opened = Signal()

    def __init__(self, library: OpenLibrary, bins: OpenBins, new: QAction) -> None:
        self._model = _BinModel(bins)
        super().__init__("Bins", self._model, ("0,000",))
        self._bins = bins
        self._target: int | None = None  # the bin that shots are being dragged over
        self.add_link(new, "New")
        self.picked.connect(self._choose)
        for signal in (library.opened, bins.changed):
            signal.connect(self._refresh)

    def bin_at(self, point: QPoint | None) -> int | None:
        """Under a point on the screen. The empty part of the list stands for the current one."""
        if point is None or not self.viewport().rect().contains(own := self.viewport().mapFromGlobal(point)):
            return None
        return self._model.items[index.row()] if (index := self.indexAt(own)).isValid() else self._bins.current

    def show_target(self, point: QPoint | None) -> None:
        self._target = self.bin_at(point)
        self.viewport().update()

    def _refresh(self) -> None:
        numbers = list(self._bins.stored.names)
        self.show_items(numbers, numbers.index(self._bins.current) if numbers else -1)

    def _choose(self, row: int) -> None:
        self._bins.turn_to(self._model.items[row])
        self.opened.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.items:
            paint_empty_text(self, "P puts a shot in a bin.", 8)
        elif self._target in self._model.items:
            row = self._model.items.index(self._target)
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(current_theme().label))
                painter.drawRect(0, self.rowViewportPosition(row), self.viewport().width() - 1, self.rowHeight(row) - 1)
