"""Calling on the networks' process.

In a process of their own, the networks cannot stall the window, stop at once when cancelled, and give back their
memory when done. A cluster's worker is such a process already.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol

from shotseek.engine.child import Child
from shotseek.engine.errors import ShotseekError
from shotseek.engine.progress import Progress

INSTALLING = 'run `pip install ".[neural]"` in Shotseek\'s folder'
_SIGN_OF_LIFE_SECONDS = 1.0
_PACKAGES = ("torch", "transformers", "silero_vad", "sentencepiece", "PIL")
_ENVIRONMENT = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    "PYTHONWARNINGS": "ignore",  # the libraries' are for their programmers, and would land in the user's terminal
    "GOMP_SPINCOUNT": "20000",  # or a waiting thread keeps its core from the window and from rankings
}


def has_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


class AnyHost(Protocol):
    def call(self, progress: Progress, function: str, *arguments: object, reports: bool = False) -> Any: ...


class Host(Child):
    def __init__(self, idle_seconds: float | None = None) -> None:
        super().__init__(_ENVIRONMENT, idle_seconds)

    def call(self, progress: Progress, function: str, *arguments: object, reports: bool = False) -> Any:
        """`function` is MODULE.NAME in `hosted`, named since this process must not import it."""
        _require_extra()
        return self.run(progress, _hosted, function, *arguments, reports=reports)


class WorkerHost:
    """Runs the networks in this process, where they stay loaded. Dask's workers can start no other."""

    _turn = threading.Lock()  # a model serves one call at a time

    def call(self, progress: Progress, function: str, *arguments: object, reports: bool = False) -> Any:
        _require_extra()
        os.environ.update(_ENVIRONMENT | dict(os.environ))

        def in_turn() -> Any:
            with self._turn:
                return _hosted(function, *arguments, *[progress] * reports)

        with ThreadPoolExecutor(1, "shotseek-networks") as thread:
            future = thread.submit(in_turn)
            while not wait([future], _SIGN_OF_LIFE_SECONDS).done:
                progress.check()  # or a large model would be taken for a decoder that hangs
            return future.result()


def _require_extra() -> None:
    if not has_extra():
        raise ShotseekError(f"This needs the neural extra: {INSTALLING}.")


def _hosted(function: str, *arguments: object) -> Any:
    module, name = function.split(".")
    try:
        return getattr(import_module(f"shotseek.engine.neural.hosted.{module}"), name)(*arguments)
    except ShotseekError:
        raise
    except Exception as error:  # one of torch's own would import torch in the parent
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ShotseekError(f"The neural model cannot be run: {cause}.") from None
