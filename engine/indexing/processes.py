"""Worker processes on this machine. Each is its own pool, so a crash costs only the file in hand."""

import os
import signal
import threading
import time
from pathlib import Path
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from shotseek.engine.errors import CancelledError, UnreadableVideoError
from shotseek.engine.indexing import tasks
from shotseek.engine.indexing.tasks import Task

_ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    # glibc would hand each piece's arrays back to the system, and fault them in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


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
                self._pools[thread] = ProcessPoolExecutor(
                    1, env=_ENVIRONMENT, initializer=_prepare, initargs=(os.getpid(),)
                )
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


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops us
    if hasattr(os, "nice"):
        os.nice(5)  # the window comes first
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed must not go on writing."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
