"""Adding footage, and the other long changes to a library, which cannot be undone."""

from collections import deque
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import IndexReport, Library, Outcome, Progress
from shotseek.engine.api.wording import counted
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

_REFRESH_MILLISECONDS = 700  # how often new shots appear


def outcome_of(report: IndexReport) -> Outcome:
    return Outcome(report.summary() + " The File menu lists them." * bool(report.passed_over), report.problems())


class Indexing(QObject):
    reported = Signal(Outcome)
    footage_added = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self._if_stopped = deque[Callable[[], Outcome]]()  # for the change that is under way, and those that wait
        self.passed_over: dict[Path, str] = {}  # since the library was opened, with why
        library.opened.connect(self.passed_over.clear)
        self.lane = lanes.add(after=[library.saving])
        self.lane.failed.connect(lambda: self._if_stopped.popleft())
        self.lane.cancelled.connect(self._report_stop)
        library.watch(self.lane, _REFRESH_MILLISECONDS)
        library.writer_due.connect(lambda lane: lane.wait_for(self.lane))

    def add_footage(
        self,
        paths: list[Path],
        *,
        whole_files: bool,
        sensitivity: float | None = None,
        sequence_rate: str | None = None,
    ) -> None:
        report = IndexReport()

        def add(library: Library, progress: Progress) -> Outcome:
            return outcome_of(
                library.index(
                    *paths,
                    whole_files=whole_files,
                    sensitivity=sensitivity,
                    sequence_rate=sequence_rate,
                    progress=progress,
                    report=report,
                )
            )

        def if_stopped() -> Outcome:
            so_far = deepcopy(report)  # the work may write to it for a moment yet
            summary = f"Stopped after {counted(len(so_far.added), 'file')}. Add the same footage again to go on."
            return Outcome(summary, so_far.problems())

        def finish() -> None:
            self.passed_over.update(report.passed_over)
            self.footage_added.emit()

        self.submit(add, finish, if_stopped)

    def submit(
        self,
        work: Callable[[Library, Progress], Outcome],
        then: Callable[[], object] = lambda: None,
        if_stopped: Callable[[], Outcome] = lambda: Outcome("Stopped. What was finished is kept."),
    ) -> None:
        def finish(outcome: Outcome) -> None:
            self._if_stopped.popleft()
            self.reported.emit(outcome)
            then()

        if api := self._library.api:
            self._if_stopped.append(if_stopped)
            self._library.take_turn(self.lane)
            self.lane.submit(lambda progress: work(api, progress), finish)

    def _report_stop(self) -> None:
        outcome = self._if_stopped[0]()
        self._if_stopped.clear()
        self.reported.emit(outcome)
