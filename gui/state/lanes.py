"""All of the window's background work, so that it can be stopped together."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from shotseek.gui.state.closing import Closing
from shotseek.gui.state.lane import Lane
from shotseek.gui.state.unsaved import Unsaved


class Lanes(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._all: list[Lane] = []
        self._saving: list[Lane] = []

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._all)

    def add(self, *, after: Sequence[Lane] = (), saves: bool = False, quiet: bool = False) -> Lane:
        """One that `saves` is not cancelled on closing. The failures of a `quiet` one are left to its owner."""
        lane = Lane(self, after=after)
        self._all.append(lane)
        if saves:
            self._saving.append(lane)
        if not quiet:
            lane.failed.connect(self.failed)
        return lane

    def close(self, last: Callable[[], object], unsaved: Unsaved) -> Closing:
        """`last` is called once they have all stopped."""
        for lane in self._all:
            lane.blockSignals(True)
        for lane in self._all:
            if lane not in self._saving:
                lane.cancel()
        return Closing(self._all, last, unsaved)
