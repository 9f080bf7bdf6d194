"""Which of a Dask cluster's workers still answer. Dask itself waits minutes for one that is frozen."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

SILENT_SECONDS = 20.0  # without a heartbeat, of which a worker sends one every few seconds at least
_CALL_SECONDS = 1.0

_log = logging.getLogger("shotseek")


@dataclass(frozen=True)
class Roll:
    answering: frozenset[str]
    silent: frozenset[str] = frozenset()
    stuck: frozenset[str] = frozenset()  # the keys of the tasks that silent workers have


class RollCall:
    """Asks the scheduler on a thread of its own, since the scheduler may be frozen too."""

    def __init__(self, client: Any, workers: frozenset[str], stopped: threading.Event) -> None:
        self._client, self._stopped = client, stopped
        self.roll = Roll(workers)
        self._called = time.monotonic()
        self._beats: dict[str, tuple[float, float]] = {}  # each one's last: by the scheduler's clock, and by ours
        threading.Thread(target=self._keep_calling, name="shotseek-roll-call", daemon=True).start()

    @property
    def any_answers(self) -> bool:
        return bool(self.roll.answering) and time.monotonic() - self._called < SILENT_SECONDS

    def _keep_calling(self) -> None:
        while not self._stopped.wait(_CALL_SECONDS):
            with suppress(Exception):  # a scheduler that fails is as good as silent
                self._call()

    def _call(self) -> None:
        workers, now = self._client.scheduler_info(n_workers=-1)["workers"], time.monotonic()
        if now - self._called > SILENT_SECONDS:  # this process or the scheduler was stopped, and not the workers
            self._beats = {}
        beats = {name: (worker["last_seen"], now) for name, worker in workers.items()}
        self._beats = beats | {
            name: old for name, old in self._beats.items() if name in beats and old[0] == beats[name][0]
        }
        silent = frozenset(name for name, (_, heard) in self._beats.items() if now - heard > SILENT_SECONDS)
        answering, stuck = frozenset(workers) - silent, self._client.processing(sorted(silent)) if silent else {}
        for name in silent - self.roll.silent:
            _log.warning("The Dask worker %s has stopped answering. Its work goes to any other.", name)
        self.roll = Roll(answering, silent, frozenset(key for keys in stuck.values() for key in keys))
        self._called = now
