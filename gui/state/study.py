"""The results for a paper. They follow the coding, but only while somebody is looking at them."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.studying import study_of
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

if TYPE_CHECKING:
    from shotseek.engine.api import Study


class OpenStudy(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary, coding: OpenCoding) -> None:
        super().__init__(lanes)
        self._library, self._coding = library, coding
        self._watched, self._machine = False, True
        self._request: object = None  # what `current` is from, or is being worked out from
        self.current: Study | None = None  # never out of date, so that no stale figure can be saved
        self.failure = ""
        self.lane = lanes.add(quiet=True)
        self.lane.failed.connect(self._fail)
        self.lane.cancelled.connect(lambda: self._fail("Stopped."))
        for signal in (coding.changed, library.opened, library.recut):
            signal.connect(self.refresh)
        library.refreshed.connect(lambda ended: self.refresh() if ended else None)

    def watch(self, watched: bool) -> None:
        self._watched = watched
        if watched:
            self.refresh()
        elif self.lane.busy:
            self._request = None
            self.lane.withdraw()

    def use_machine(self, machine: bool) -> None:
        self._machine = machine
        self.refresh()

    def refresh(self) -> None:
        api, catalogue = self._library.api, self._library.catalogue
        if not (self._watched and api and catalogue):
            return
        request = api, catalogue, self._coding.current, self._machine
        if request != self._request:
            self._request = request
            self._take(None)
            self.lane.replace(partial(study_of, *request), self._take)

    def _take(self, study: "Study | None", failure: str = "") -> None:
        self.current, self.failure = study, failure
        self.changed.emit()

    def _fail(self, failure: str) -> None:
        self._request = None
        self._take(None, failure)
