"""A unit of work on one file, and how any worker, here or on another machine, carries it out."""

import faulthandler
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import cv2

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.library.disks import flush
from shotseek.engine.library.writer import FINISHED

HANG_SECONDS = 120.0  # without a frame
PROGRESS, HUNG = "progress", "hung"  # files in a spool
_REPORT_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class Task:
    """A worker calls `work(path, spool, report=..., **options)`. The spool is a folder of the task's own.

    The work returns its result, or None if that is the files in the spool, or a `Split`.
    `key` names the spool. Where it is the same as in a run that was stopped, a finished spool is used again.
    """

    path: Path
    weight: float  # its part in the progress bar
    work: Callable[..., Any]
    options: dict[str, Any]
    key: str


@dataclass(frozen=True)
class Split:
    """Asks for a task to be done as several, each with some more options."""

    parts: list[dict[str, Any]]


class _Watchdog:
    """Ends the process when its work stops reporting. It needs no GIL, so a stuck decoder cannot block it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: list[Any] = []

    def watch(self, spool: Path, seconds: float) -> Any:
        with self._lock:
            self._files.append(file := (spool / HUNG).open("wb"))
        self.feed(seconds)
        return file

    def feed(self, seconds: float) -> None:
        with self._lock:
            if self._files:
                faulthandler.dump_traceback_later(seconds, exit=True, file=self._files[-1])
            else:
                faulthandler.cancel_dump_traceback_later()

    def release(self, file: Any, seconds: float) -> None:
        with self._lock:
            self._files.remove(file)
        self.feed(seconds)
        file.close()


_WATCHDOG = _Watchdog()


def carry_out(task: Task, spool: Path, hang_seconds: float) -> Any:
    """A fault that is the file's own comes back as an `UnreadableVideoError`."""
    shutil.rmtree(spool, ignore_errors=True)
    spool.mkdir(parents=True)
    cv2.setNumThreads(1)
    reported = 0.0

    def report(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            _WATCHDOG.feed(hang_seconds)
            (spool / PROGRESS).write_text(str(share))

    watched = _WATCHDOG.watch(spool, hang_seconds)
    try:
        return task.work(task.path, spool, report=report, **task.options)
    except UnreadableVideoError as error:
        return error
    except Exception as error:
        if isinstance(error, OSError) and not isinstance(error, av.FFmpegError):
            raise  # from writing the spool, so every other file would fail too
        return UnreadableVideoError(f"it could not be analysed ({type(error).__name__}: {error})")
    finally:
        _WATCHDOG.release(watched, hang_seconds)


def seal(spool: Path) -> None:
    """Mark a spool as finished, once what is in it would survive a power cut."""
    for path in spool.iterdir():
        with path.open("r+b") as file:
            flush(file.fileno())
    (spool / FINISHED).touch()
