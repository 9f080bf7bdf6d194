"""One small object for reporting and cancelling long work."""

import threading
from collections.abc import Callable

from shotseek.engine.errors import CancelledError


class Progress:
    """Passed down into long work. `listener` hears each stage's name and the share of it done, if known."""

    def __init__(self, listener: Callable[[str, float | None], None] | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Make the work raise `CancelledError` at its next report. Any thread may call this."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def report(self, stage: str, share: float | None = None) -> None:
        self.check()
        if self._listener:
            self._listener(stage, share)


class InnerProgress(Progress):
    """For a part of some work: it stops when the whole does, but only its own listener hears its stages."""

    def __init__(self, whole: Progress, listener: Callable[[str, float | None], None] | None = None) -> None:
        super().__init__(listener)
        self._whole = whole

    @property
    def cancelled(self) -> bool:
        return self._whole.cancelled
