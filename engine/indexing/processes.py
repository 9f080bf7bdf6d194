"""Worker processes on this machine. Each is its own pool, so a crash costs only the file in hand."""

import threading
from pathlib import Path
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from shotseek.engine.child import start_worker
from shotseek.engine.errors import CancelledError, UnreadableVideoError
from shotseek.engine.indexing import tasks
from shotseek.engine.indexing.tasks import Task

_ENVIRONMENT = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_ENVIRONMENT["LOKY_MAX_MEMORY_LEAK_SIZE"] = "3e9"  # by its usual limit, large frames would be taken for a leak


class Processes:
    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._pools: dict[int, ProcessPoolExecutor] = {}  # by the thread that waits on each
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, task: Task, spool: Path) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._stopped:
                raise CancelledError
            if thread not in self._pools:
                self._pools[thread] = start_worker(_ENVIRONMENT)
            future = self._pools[thread].submit(tasks.carry_out, task, spool, tasks.HANG_SECONDS)
        try:
            return future.result()
        except BrokenProcessPool:
            self._pools.pop(thread).shutdown()
            hung = (spool / tasks.HUNG).exists() and (spool / tasks.HUNG).stat().st_size
            return UnreadableVideoError(f"the decoder {'hung' if hung else 'crashed'} on it")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        for pool in list(self._pools.values()):
            pool.shutdown(kill_workers=True)
