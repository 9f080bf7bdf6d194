"""Workers on a Dask cluster. They read the videos at the same paths, and never touch the library."""

import logging
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import CancelledError, ShotseekError, UnreadableVideoError
from shotseek.engine.indexing import tasks
from shotseek.engine.indexing.roll_call import RollCall
from shotseek.engine.indexing.tasks import Task

with deferred_imports():
    import asyncio

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 30.0  # with no worker at all
_MOST_FREEZES = 3  # before the file is blamed
_LEAST_SLOTS = 8  # so that workers that join later find work waiting


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ShotseekError('--scheduler needs Dask. In the checkout, run: pip install ".[cluster]"') from None
        self._address = address
        self._stopped = threading.Event()
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ShotseekError(f"No Dask scheduler answers at {address}: {error}") from error
        workers = self._client.nthreads()
        if not workers:
            self._client.close()
            raise ShotseekError(f"The scheduler at {address} has no workers. Start one: dask worker {address}")
        self.slots = max(_LEAST_SLOTS, 2 * sum(workers.values()))
        self._workers = RollCall(self._client, frozenset(workers), self._stopped)
        self._waiting_since: float | None = None

    def awaited(self) -> str:
        """What holds up all the work, if anything does. Raises once that has gone on for too long."""
        if self._workers.any_answers:
            self._waiting_since = None
            return ""
        waiting = f"Waiting for a Dask worker at {self._address}"
        if self._waiting_since is None:
            self._waiting_since = time.monotonic()
            logging.getLogger("shotseek").warning("%s, for %.0f s at most.", waiting, _PATIENCE_SECONDS)
        if time.monotonic() - self._waiting_since > _PATIENCE_SECONDS:
            raise ShotseekError(
                f"No Dask worker at {self._address} answers. What was finished is kept. "
                f"Start one, and index again: dask worker {self._address}"
            )
        return waiting

    def run(self, task: Task, spool: Path) -> Any:
        """Dask hands a dead worker's task to another. A file is blamed once it has killed several."""
        from distributed import KilledWorker

        if self._stopped.is_set():
            raise CancelledError
        try:
            freezes: list[str] = []
            while (outcome := self._attempt(task, freezes)) is None:
                if len(freezes) >= _MOST_FREEZES:
                    return UnreadableVideoError("the decoder crashed or hung on it")
            result, files = outcome
        except KilledWorker:
            return UnreadableVideoError("the decoder crashed or hung on it")
        except CancelledError:
            raise
        except Exception as error:
            raise ShotseekError(
                f"The cluster at {self._address} failed: {error}. What was finished is kept."
            ) from error
        spool.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (spool / name).write_bytes(data)
        return result

    def _attempt(self, task: Task, freezes: list[str]) -> tuple[Any, dict[str, bytes]] | None:
        """None if it must be handed out again. Its key joins `freezes` if its own worker is the reason."""

        async def fetch() -> tuple[Any, dict[str, bytes]]:
            return await self._client.gather(future, asynchronous=True)

        while not (began := self._workers.roll).answering:
            self._pause()
        allowed = sorted(began.answering) if began.silent else None
        future = self._client.submit(_carry_out_remotely, task, tasks.HANG_SECONDS, pure=False, workers=allowed)
        # Fetching a result waits on its worker too.
        fetching = asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)
        while not fetching.done():
            self._pause()
            roll = self._workers.roll
            stuck, stranded = future.key in roll.stuck, allowed and roll.answering.isdisjoint(allowed)
            if roll.answering and (stuck or stranded or (future.done() and roll.silent - began.silent)):
                freezes += [future.key] * stuck
                future.release()  # the scheduler drops a task that nobody wants
                return None
        return fetching.result()

    def _pause(self) -> None:
        if self._stopped.wait(_POLL_SECONDS):
            raise CancelledError

    def stop(self) -> None:
        self._stopped.set()
        with suppress(TimeoutError):
            self._client.close(timeout=_CONNECT_SECONDS)


def _carry_out_remotely(task: Task, hang_seconds: float) -> tuple[Any, dict[str, bytes]]:
    with tempfile.TemporaryDirectory(prefix="shotseek-") as folder:
        spool = Path(folder, "spool")
        result = tasks.carry_out(task, spool, hang_seconds)
        return result, {file.name: file.read_bytes() for file in spool.iterdir()}
