"""Background work, with its progress and results delivered on the GUI thread."""

import logging
import os
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from shotseek.engine.api import CancelledError, Progress, ShotseekError

Result = TypeVar("Result")

_REPORT_SECONDS = 0.05  # within one stage


@dataclass(frozen=True)
class _Task:
    future: Future[str]  # comes to why it failed, if it did
    otherwise: Callable[[], object]
    request: object
    only_reads: bool


class Lane(QObject):
    """Runs jobs one at a time, in order, on its own thread. A cancelled job is never heard from again."""

    progressed = Signal(str, object)  # the stage, and the share of it done or None
    failed = Signal(str)
    busy_changed = Signal(bool)
    cancelled = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject, *, after: "Sequence[Lane]" = ()) -> None:
        """Each job first waits for those that the lanes in `after` were given before it."""
        super().__init__(parent)
        self._after = after
        self._thread = ThreadPoolExecutor(1, "shotseek-lane", initializer=_give_way)
        self._live: dict[Progress, _Task] = {}
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._live)

    def submit(
        self,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object] = lambda _: None,
        *,
        otherwise: Callable[[], object] = lambda: None,
        request: object = None,
        only_reads: bool = False,
    ) -> None:
        """`otherwise` is called in place of `then` if the job fails or is cancelled. For `request`, see `replace`."""
        if self._closed:
            return
        last_stage, last_time = "", 0.0

        def listen(stage: str, share: float | None) -> None:
            nonlocal last_stage, last_time
            if stage != last_stage or time.monotonic() - last_time > _REPORT_SECONDS:
                last_stage, last_time = stage, time.monotonic()
                self._posted.emit(partial(self._report, progress, stage, share))

        progress = Progress(listen)
        for other in self._after:
            self.wait_for(other)
        self._live[progress] = _Task(
            self._thread.submit(self._run, work, then, progress), otherwise, request, only_reads
        )
        self.busy_changed.emit(True)

    def replace(
        self, work: Callable[[Progress], Result], then: Callable[[Result], object], *, request: object = None
    ) -> None:
        """A newer job cancels the older ones.

        `request` is all that its result depends on. If an equal one is under way, that one goes on instead.
        """
        if request is None or all(task.request != request for task in self._live.values()):
            self._cancel_quietly()
            self.submit(work, then, request=request)

    def wait_for(self, other: "Lane") -> None:
        """Later jobs start once the other lane has ended those that it has now. The caller does not wait."""
        if not self._closed:
            self._thread.submit(other._thread.submit(lambda: None).result)

    def cancel(self) -> None:
        if self.busy:
            self._cancel_quietly()
            self.cancelled.emit()
            self.busy_changed.emit(False)

    def withdraw(self) -> None:
        """Cancels its jobs for now. Nobody is told that they were stopped."""
        if self.busy:
            self._cancel_quietly()
            self.busy_changed.emit(False)

    def close(self) -> list[Future[str]]:
        """Returns the uncancelled jobs that write, which go on unheard. Each comes to why it failed, if it did."""
        self._closed = True
        left, self._live = self._live, {}
        return [task.future for task in left.values() if not task.only_reads]

    def join(self) -> None:
        """Waits for a closed lane to stop, which a job that hangs never does. See `Closing`."""
        self._thread.shutdown()

    def _cancel_quietly(self) -> None:
        while self._live:
            progress, task = self._live.popitem()
            progress.cancel()
            task.otherwise()

    def _run(self, work: Callable[[Progress], Result], then: Callable[[Result], object], progress: Progress) -> str:
        outcome: Callable[[], object]
        failure = ""
        try:
            progress.check()
            outcome = partial(then, work(progress))
        except CancelledError:
            return ""
        except Exception as error:
            failure = message_for(error)
            outcome = partial(self.failed.emit, failure)
        self._posted.emit(partial(self._finish, progress, outcome, bool(failure)))
        return failure

    def _call(self, function: Callable[[], None]) -> None:
        function()

    def _report(self, progress: Progress, stage: str, share: float | None) -> None:
        if progress in self._live:
            self.progressed.emit(stage, share)

    def _finish(self, progress: Progress, outcome: Callable[[], object], failed: bool) -> None:
        if task := self._live.pop(progress, None):
            try:
                outcome()
                if failed:
                    task.otherwise()
            finally:
                self.busy_changed.emit(self.busy)


def _give_way() -> None:
    """To the GUI thread. Only on Linux does a thread have a niceness of its own, which those that it starts inherit."""
    if sys.platform == "linux":
        os.nice(5)


def message_for(error: Exception) -> str:
    if isinstance(error, ShotseekError | OSError):
        return str(error)
    logging.getLogger("shotseek").error("A background job failed", exc_info=error)
    return f"Shotseek hit a fault of its own ({type(error).__name__}: {error}). Your marks are safe."
