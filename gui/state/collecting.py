"""Keeps Python's collector from stalling the window. It stops every thread, for longer the more objects there are."""

import gc
import time

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

_SLOW_SECONDS = 0.008
_FULL = 2  # the oldest generation


class Collector(QObject):
    """What outlives a slow collection, such as modules and a library's videos, is left out of later ones."""

    def __init__(self, application: QGuiApplication) -> None:
        super().__init__(application)
        self._began = 0.0
        application.applicationStateChanged.connect(self._sweep)
        gc.freeze()
        young, middle, _ = gc.get_threshold()
        gc.set_threshold(young, middle, 1)  # little and often
        gc.callbacks.append(self._watch)

    def _watch(self, phase: str, about: dict[str, int]) -> None:
        if phase == "start":
            self._began = time.perf_counter()
        elif about["generation"] == _FULL and time.perf_counter() - self._began > _SLOW_SECONDS:
            gc.freeze()

    def _sweep(self, state: Qt.ApplicationState) -> None:
        """Frees what has been dropped since it was left out, while the person is in another program."""
        if state != Qt.ApplicationState.ApplicationActive:
            gc.unfreeze()
            gc.collect()
