"""Single worker processes, which give way to the window and never outlive their parent."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, TypeVar

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from shotseek.engine.errors import ShotseekError
from shotseek.engine.progress import Progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_ORPHANS_ARE_ADOPTED = sys.platform != "win32"  # there, a process keeps the id of a parent that has ended
# glibc would hand each task's arrays back to the system, and fault them in again for the next.
_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}


def start_worker(environment: Mapping[str, str], idle_seconds: float | None = None) -> ProcessPoolExecutor:
    """It starts with its first task, and again if it has ended for being idle."""
    return ProcessPoolExecutor(
        1, env={**_MEMORY, **environment}, timeout=idle_seconds, initializer=_prepare, initargs=(os.getpid(),)
    )


class Child:
    """Runs long work where it cannot stall the window. Leaving its `with` block stops the work at once."""

    def __init__(self, environment: Mapping[str, str] | None = None, idle_seconds: float | None = None) -> None:
        # Or loky would take what the work keeps loaded for a leak, and start the process again.
        self._start = partial(start_worker, {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15", **(environment or {})}, idle_seconds)
        self._worker = self._start()

    def run(self, progress: Progress, work: Callable[..., Result], *arguments: object, reports: bool = False) -> Result:
        """Work that `reports` gets a `Progress` as its last argument, whose stages reach this one."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            news = Path(folder, "stage")
            try:
                future = self._worker.submit(_carry_out, work, arguments, news if reports else None)
                while True:
                    done = wait([future], _POLL_SECONDS).done
                    with suppress(OSError, ValueError):  # not yet written, or half written
                        progress.report(*json.loads(news.read_bytes()))
                    if done:
                        return future.result()
                    progress.check()
            except BrokenProcessPool as error:
                self._worker = self._start()
                raise ShotseekError("The process that did the work was killed, perhaps for lack of memory.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.shutdown(kill_workers=True)


def _carry_out(work: Callable[..., Result], arguments: tuple, news: Path | None) -> Result:
    return work(*arguments, Progress(partial(_tell, news))) if news else work(*arguments)


def _tell(news: Path, stage: str, share: float | None) -> None:
    with suppress(OSError):  # a progress bar may speak once more after its work has returned
        news.write_text(json.dumps([stage, share]))


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops us
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed must not go on writing."""
    if _ORPHANS_ARE_ADOPTED:
        while os.getppid() == parent:
            time.sleep(0.1)
    else:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    os._exit(1)
