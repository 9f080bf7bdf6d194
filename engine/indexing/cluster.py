"""Workers on a Dask cluster. They read the videos at the same paths, and never touch the library."""

import tempfile
import threading
from pathlib import Path
from typing import Any

from shotseek.engine.errors import CancelledError, ShotseekError, UnreadableVideoError
from shotseek.engine.indexing import tasks
from shotseek.engine.indexing.tasks import Task

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1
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
        threads = sum(self._client.nthreads().values())
        if not threads:
            self._client.close()
            raise ShotseekError(f"The scheduler at {address} has no workers. Start one: dask worker {address}")
        self.slots = max(_LEAST_SLOTS, 2 * threads)

    def run(self, task: Task, spool: Path) -> Any:
        """Dask hands a dead worker's task to another. A file is blamed once it has killed several."""
        from distributed import KilledWorker

        if self._stopped.is_set():
            raise CancelledError
        try:
            future = self._client.submit(_carry_out_remotely, task, tasks.HANG_SECONDS, pure=False)
            while not future.done():
                if self._stopped.wait(_POLL_SECONDS):
                    raise CancelledError
            result, files = future.result()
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

    def stop(self) -> None:
        self._stopped.set()
        self._client.close()


def _carry_out_remotely(task: Task, hang_seconds: float) -> tuple[Any, dict[str, bytes]]:
    with tempfile.TemporaryDirectory(prefix="shotseek-") as folder:
        spool = Path(folder, "spool")
        result = tasks.carry_out(task, spool, hang_seconds)
        return result, {file.name: file.read_bytes() for file in spool.iterdir()}
