"""Fills numba's cache in a process of its own, so that no ranking waits for it. Run as a module, it is that process."""

import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from shotseek.engine.compiled import Loop
from shotseek.engine.progress import Progress

_ENGINE = Path(__file__).parent
_POLL_SECONDS = 0.1


@contextmanager
def compiling_meanwhile(progress: Progress | None = None) -> Iterator[None]:
    """With a `progress`, a block that ends well waits for the compiling. Otherwise it is stopped, keeping its work."""
    if not (process := _start()):
        yield
        return
    try:
        yield
        while progress and process.poll() is None:
            progress.report("Preparing for the first search")
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    finally:
        process.kill()
        process.wait()


def _start() -> subprocess.Popen[bytes] | None:
    """If it fails, each loop is compiled when it is first called."""
    with suppress(OSError):
        if not is_compiled():
            command, nothing = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
            return subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing)
    return None


def is_compiled() -> bool:
    return (record := _record()).exists() and record.read_bytes() == _circumstances()


def compile_loops() -> None:
    with FileLock(_record().with_suffix(".lock")):
        if not is_compiled():
            for loop in loops():
                for signature in loop.signatures:
                    loop.dispatcher.compile(signature)
            _record().write_bytes(_circumstances())


def loops() -> Iterator[Loop]:
    for path in _sources():
        module = import_module(".".join(["shotseek.engine", *path.relative_to(_ENGINE).with_suffix("").parts]))
        yield from [each for each in vars(module).values() if isinstance(each, Loop)]


@cache
def _sources() -> list[Path]:
    """The streams' come last, since workers that are indexing compile those for themselves."""
    found = (path for path in _ENGINE.rglob("*.py") if b"\n@compiled(" in path.read_bytes())
    return sorted(found, key=lambda path: (path.is_relative_to(_ENGINE / "streams"), path))


def _record() -> Path:
    """It goes by numba's rule for its cache: beside the code, or with the user's caches if that is read-only."""
    chosen = [Path(folder)] if (folder := os.environ.get("NUMBA_CACHE_DIR")) else []
    for place in (*chosen, _ENGINE / "__pycache__", user_cache_path("numba")):
        with suppress(OSError):
            place.mkdir(parents=True, exist_ok=True)
            if os.access(place, os.W_OK):
                return place / f"shotseek-compiled.{sys.implementation.cache_tag}.txt"
    raise PermissionError("There is no folder in which to keep compiled code.")


def _circumstances() -> bytes:
    """What would make numba compile again. The host's name stands for its processor."""
    numba = find_spec("numba")
    files = [*_sources(), *([Path(numba.origin)] if numba and numba.origin else [])]
    return ascii([platform.node(), *((str(file), file.stat().st_mtime_ns) for file in files)]).encode()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)
    compile_loops()
