"""Single worker processes, which give way to the window and never outlive their parent."""

import os
import signal
import threading
import time
from collections.abc import Mapping

from loky import ProcessPoolExecutor

# glibc would hand each task's arrays back to the system, and fault them in again for the next.
_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}


def start_worker(environment: Mapping[str, str], idle_seconds: float | None = None) -> ProcessPoolExecutor:
    """It starts with its first task, and again if it has ended for being idle."""
    return ProcessPoolExecutor(
        1, env={**_MEMORY, **environment}, timeout=idle_seconds, initializer=_prepare, initargs=(os.getpid(),)
    )


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops us
    if hasattr(os, "nice"):
        os.nice(5)
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed must not go on writing."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
