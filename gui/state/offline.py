"""Which videos are out of reach. A drive may come or go at any time, so it looks again now and then."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from shotseek.engine.api.window.archive import offline_ids
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

_MILLISECONDS = {True: 5_000, False: 60_000}  # between looks, while any is offline and while none is


class Offline(QObject):
    changed = Signal()
    returned = Signal()  # some of them have

    def __init__(self, lanes: Lanes, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library, self._lane = library, lanes.add()
        self.ids = frozenset[int]()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.look)
        library.opened.connect(self._start_afresh)
        library.refreshed.connect(lambda ended: self.look() if ended else None)

    def look(self) -> None:
        if catalogue := self._library.catalogue:
            self._lane.replace(partial(offline_ids, catalogue), self._take, request=catalogue)

    def _start_afresh(self) -> None:
        self.ids = frozenset()
        self.changed.emit()
        self.look()

    def _take(self, ids: frozenset[int]) -> None:
        before, self.ids = self.ids, ids
        self._timer.start(_MILLISECONDS[bool(ids)])
        if ids != before:
            self.changed.emit()
        if before - ids:
            self.returned.emit()
