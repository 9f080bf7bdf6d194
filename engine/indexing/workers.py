"""Worker processes that analyse files. Each is its own pool, so a crash costs only the file in hand."""

import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import av
import cv2
from loky import BrokenProcessPool, ProcessPoolExecutor

from shotseek.engine.errors import CancelledError, UnreadableVideoError
from shotseek.engine.progress import Progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_IN_ORDER_SECONDS = 3.0  # how long finished files wait for an earlier one, so that ids mostly follow paths
_AHEAD = 8  # tasks in hand for each worker
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(frozen=True, eq=False)
class Task(Generic[Result]):
    """A worker calls `work(path, spool, report=..., **options)`. The spool is a folder of the task's own."""

    path: Path
    weight: float  # its part in the progress bar
    work: Callable[..., Result]
    options: dict[str, Any]


@dataclass(frozen=True, eq=False)
class _Running:
    task: Task
    spool: Path
    future: Future

    def weight_done(self) -> float:
        if self.future.done():
            return self.task.weight
        with suppress(OSError, ValueError):
            return self.task.weight * float((self.spool / "progress").read_text())
        return 0.0


class Workers:
    """Leaving the `with` block stops whatever is still running."""

    def __init__(self, workers: int, scratch: Path) -> None:
        self._most_in_hand = _AHEAD * workers
        self._spools = (scratch / str(number) for number in count())
        self._threads = ThreadPoolExecutor(workers)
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

    def run(
        self, tasks: list[Task[Result]], verb: str, progress: Progress
    ) -> Iterator[tuple[Task[Result], Result | UnreadableVideoError]]:
        """Each task with its outcome. Its spool lasts until the next is asked for."""
        total, finished, finished_weight = sum(task.weight for task in tasks) or 1, 0, 0.0
        unstarted, in_hand = iter(tasks), list[_Running]()
        first_since = time.monotonic()
        while finished < len(tasks):
            for task in islice(unstarted, self._most_in_hand - len(in_hand)):
                spool = next(self._spools)
                in_hand.append(_Running(task, spool, self._threads.submit(self._run, task, spool)))
            share = (finished_weight + sum(each.weight_done() for each in in_hand)) / total
            progress.report(f"{verb} {in_hand[0].task.path.name}, {finished + 1:,} of {len(tasks):,}", share)
            eligible = in_hand if time.monotonic() - first_since > _IN_ORDER_SECONDS else in_hand[:1]
            wait([each.future for each in eligible], _POLL_SECONDS, FIRST_COMPLETED)
            if ready := next((each for each in eligible if each.future.done()), None):
                if ready is in_hand[0]:
                    first_since = time.monotonic()
                in_hand.remove(ready)
                finished, finished_weight = finished + 1, finished_weight + ready.task.weight
                yield ready.task, ready.future.result()
                shutil.rmtree(ready.spool, ignore_errors=True)

    def _run(self, task: Task[Result], spool: Path) -> Result | UnreadableVideoError:
        thread = threading.get_ident()
        with self._lock:
            if self._stopped:
                raise CancelledError
            if thread not in self._processes:
                self._processes[thread] = ProcessPoolExecutor(1, env=_ONE_THREAD, initializer=_prepare_worker)
            future = self._processes[thread].submit(_work, task, spool)
        try:
            return future.result()
        except BrokenProcessPool:
            self._processes.pop(thread).shutdown()
            return UnreadableVideoError("the decoder crashed on it")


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


def _work(task: Task[Result], spool: Path) -> Result | UnreadableVideoError:
    spool.mkdir(parents=True)

    def report(share: float) -> None:
        (spool / "progress").write_text(str(share))

    try:
        return task.work(task.path, spool, report=report, **task.options)
    except UnreadableVideoError as error:
        return error
    except Exception as error:
        if isinstance(error, OSError) and not isinstance(error, av.FFmpegError):
            raise  # from writing the spool, so every other file would fail too
        return UnreadableVideoError(f"it could not be analysed ({type(error).__name__}: {error})")
