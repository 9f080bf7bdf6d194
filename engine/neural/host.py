"""Calling on the networks' process.

In a process of their own, the networks cannot stall the window, stop at once when cancelled, and give back their
memory when done.
"""

import json
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from loky import BrokenProcessPool

from shotseek.engine.child import start_worker
from shotseek.engine.errors import ShotseekError
from shotseek.engine.progress import Progress

INSTALLING = 'run `pip install ".[neural]"` in Shotseek\'s folder'
_PACKAGES = ("torch", "transformers", "silero_vad", "sentencepiece", "PIL")
_ENVIRONMENT = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or a model that was just loaded is taken for a leak
}
_POLL_SECONDS = 0.1


def has_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


def require_extra() -> None:
    if not has_extra():
        raise ShotseekError(f"This needs the neural extra: {INSTALLING}.")


class Host:
    def __init__(self, idle_seconds: float | None = None) -> None:
        self._idle_seconds = idle_seconds
        self._worker = start_worker(_ENVIRONMENT, idle_seconds)

    def call(self, progress: Progress, function: str, *arguments: object, reports: bool = False) -> Any:
        """`function` is MODULE.NAME in `hosted`, named since this process must not import it.

        One that `reports` gets a `Progress` as its last argument.
        """
        require_extra()
        if not reports:
            return self._wait(progress, function, arguments, None)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            return self._wait(progress, function, arguments, Path(folder, "stage"))

    def _wait(self, progress: Progress, function: str, arguments: tuple, news: Path | None) -> Any:
        try:
            future = self._worker.submit(_carry_out, function, arguments, news)
            while True:
                done = wait([future], _POLL_SECONDS).done
                if news:
                    with suppress(OSError, ValueError):  # not yet written, or half written
                        progress.report(*json.loads(news.read_bytes()))
                if done:
                    return future.result()
                progress.check()
        except BrokenProcessPool as error:
            self._worker = start_worker(_ENVIRONMENT, self._idle_seconds)
            raise ShotseekError("The neural model's process was killed, perhaps for lack of memory.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.shutdown(kill_workers=True)


def _carry_out(function: str, arguments: tuple, news: Path | None) -> Any:
    module, name = function.split(".")
    if news:
        arguments += (Progress(partial(_tell, news)),)
    try:
        return getattr(import_module(f"shotseek.engine.neural.hosted.{module}"), name)(*arguments)
    except ShotseekError:
        raise
    except Exception as error:  # one of torch's own would import torch in the parent
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ShotseekError(f"The neural model cannot be run: {cause}.") from None


def _tell(news: Path, stage: str, share: float | None) -> None:
    news.write_text(json.dumps([stage, share]))
