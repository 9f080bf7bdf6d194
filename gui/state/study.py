"""The results for a paper. They follow the coding, but only while somebody is looking at them."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.studying import study_of, tested
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.segmenting import Segmenting

if TYPE_CHECKING:
    from shotseek.engine.api import Study


class OpenStudy(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary, coding: OpenCoding, segmenting: Segmenting) -> None:
        super().__init__(lanes)
        self._library, self._coding, self._segmenting = library, coding, segmenting
        self._watched, self._machine = False, True
        self._request: object = None  # what `current` is from, or is being worked out from
        self.current: Study | None = None  # never out of date, so that no stale figure can be saved
        self.complete = False  # `current` has its estimate, which comes later than its counts
        self.failure = ""
        self.lane = lanes.add(quiet=True)
        self.lane.failed.connect(self._fail)
        self.lane.cancelled.connect(lambda: self._fail("Stopped."))
        for signal in (coding.changed, library.opened, library.recut):
            signal.connect(self.refresh)
        segmenting.lane.busy_changed.connect(lambda: self.refresh() if self.waiting else None)
        library.refreshed.connect(lambda ended: self.refresh() if ended else None)

    @property
    def waiting(self) -> bool:
        """For the timeline's retraining, rather than do the same work beside it."""
        return self._request is None and not self.failure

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
        if request == self._request:
            return
        self._request = None if self._machine and self._segmenting.lane.busy else request
        self.lane.withdraw()
        self._take(None)
        if self._request:
            found = self._segmenting.segments if self._segmenting.up_to_date else None
            self.lane.submit(partial(study_of, *request, found), self._take_counts)

    def _take_counts(self, study: "Study") -> None:
        if self._machine:
            self.lane.submit(partial(tested, study), self._take)
        self._take(study, complete=not self._machine)

    def _take(self, study: "Study | None", failure: str = "", *, complete: bool = True) -> None:
        self.current, self.failure, self.complete = study, failure, complete
        self.changed.emit()

    def _fail(self, failure: str) -> None:
        self._request = None
        self._take(None, failure)
