"""Adding footage, and the other long changes to a library, which cannot be undone."""

from collections import deque
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.gui.state.lane import Result
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

_REFRESH_MILLISECONDS = 700  # how often new shots appear


class Indexing(QObject):
    reported = Signal(IndexReport, bool)  # and whether it ran to its end
    footage_added = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self._reports = deque[IndexReport]()  # of the change that is under way, and of those that wait
        self.lane = lanes.add(after=[library.saving, library.editing])
        self.lane.failed.connect(lambda: self._reports.popleft())
        self.lane.cancelled.connect(self._report_stop)
        library.watch(self.lane, _REFRESH_MILLISECONDS)

    def add_footage(self, paths: list[Path], *, whole_files: bool, sensitivity: float | None = None) -> None:
        def add(library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            index_footage(
                library, paths, whole_files=whole_files, sensitivity=sensitivity, progress=progress, report=report
            )

        self.submit(add, lambda _: self.footage_added.emit())

    def submit(
        self,
        work: Callable[[StoredLibrary, Progress, IndexReport], Result],
        then: Callable[[Result], object] = lambda _: None,
    ) -> None:
        """Changes wait their turn, since a library has one writer. The work fills in the report."""

        def finish(result: Result) -> None:
            self.reported.emit(self._reports.popleft(), True)
            then(result)

        if stored := self._library.stored:
            self._reports.append(report := IndexReport())
            self.lane.submit(lambda progress: work(stored, progress, report), finish)

    def _report_stop(self) -> None:
        report = deepcopy(self._reports[0])  # the work may write to its own for a moment yet
        self._reports.clear()
        self.reported.emit(report, False)
