"""Worker processes that analyse files. Each is its own pool, so a crash costs only the file in hand."""

import os
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
from loky import BrokenProcessPool, ProcessPoolExecutor

from shotseek.engine.errors import CancelledError, UnreadableVideoError
from shotseek.engine.indexing.analysis import analyse
from shotseek.engine.library.writer import AnalysedVideo

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Task:
    spool: Path
    result: Future[AnalysedVideo]

    def share_done(self) -> float:
        if self.result.done():
            return 1.0
        with suppress(OSError, ValueError):
            return float((self.spool / "progress").read_text())
        return 0.0


class Workers:
    """Leaving the `with` block stops whatever is still running."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, ProcessPoolExecutor] = {}  # by the thread that waits on each
        self._lock = threading.Lock()
        self._stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
        for process in list(self._processes.values()):
            process.shutdown(kill_workers=True)
        self._threads.shutdown(cancel_futures=True)

    def submit(self, path: Path, spool: Path, *, whole: bool) -> Task:
        return Task(spool, self._threads.submit(self._run, path, spool, whole))

    def _run(self, path: Path, spool: Path, whole: bool) -> AnalysedVideo:
        thread = threading.get_ident()
        with self._lock:
            if self._stopped:
                raise CancelledError
            if thread not in self._processes:
                self._processes[thread] = ProcessPoolExecutor(1, env=_ONE_THREAD, initializer=_prepare_worker)
            future = self._processes[thread].submit(_work, path, spool, whole)
        try:
            return future.result()
        except BrokenProcessPool as error:
            self._processes.pop(thread).shutdown()
            raise UnreadableVideoError("the decoder crashed on it") from error


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops us
    cv2.setNumThreads(1)
    if hasattr(os, "nice"):
        os.nice(5)  # the window comes first
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed must not go on writing."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _work(path: Path, spool: Path, whole: bool) -> AnalysedVideo:
    spool.mkdir(parents=True)

    def report(share: float) -> None:
        (spool / "progress").write_text(str(share))

    return analyse(path, spool, whole=whole, report=report)
