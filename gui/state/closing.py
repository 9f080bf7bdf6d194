"""Waiting for the background work as the window closes, but not for ever."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from shotseek.gui.state.lane import Lane
from shotseek.gui.state.unsaved import Unsaved

_WAIT_SECONDS = 5.0


class Closing:
    """Making one closes the lanes, and waits a few seconds at most. The jobs that were not cancelled go on.

    `last` is called, on another thread, once every lane has stopped.
    """

    def __init__(self, lanes: Sequence[Lane], last: Callable[[], object], unsaved: Unsaved) -> None:
        def finish() -> None:
            for lane in lanes:
                lane.join()
            last()

        self.unsaved, unsaved.closing = unsaved, True
        self._jobs = [job for lane in lanes for job in lane.close()]
        thread = threading.Thread(target=finish, name="shotseek-closing", daemon=True)
        thread.start()
        thread.join(_WAIT_SECONDS)

    @property
    def saving(self) -> bool:
        return not all(job.done() for job in self._jobs)

    @property
    def failures(self) -> list[str]:
        """Why changes could not be saved, of the jobs that have ended."""
        return [failure for job in self._jobs if job.done() and (failure := job.result())]

    @property
    def lost(self) -> list[str]:
        """Those of them that cannot be tried again, such as a shot edit's."""
        failures = self.failures
        for save in self.unsaved.saves:
            with suppress(ValueError):
                failures.remove(save.failure)
        return failures
