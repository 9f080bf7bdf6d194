"""Starts Qt, paints at once, and loads the engine behind that."""

import gc
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from shotseek.engine.api.starting import import_deferred
from shotseek.gui.panes.curtain import Curtain
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.widgets.theme import apply_theme, theme_named

_SWITCH_SECONDS = 0.0002  # how long a busy background thread can keep the GUI thread from Python
_LAST_RESORT = "minimal"  # a platform that always starts, and shows nothing. With none, Qt would abort the process.
_POLL_MILLISECONDS = 10
_UNPAINTED_MILLISECONDS = 500  # a window on another desktop is not painted


class NoPlatformError(Exception):
    """Its message is what Qt said."""


def make_application(preferences: Preferences) -> QApplication:
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = _on_linux() if sys.platform == "linux" else QApplication(["shotseek"])
    application.setApplicationName("Shotseek")
    apply_theme(theme_named(preferences.get("theme", str)))
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(theme_named(preferences.get("theme", str))))
    return application


def _on_linux() -> QApplication:
    usual = "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    wanted = os.environ.get("QT_QPA_PLATFORM") or usual
    said: list[str] = []
    handler = qInstallMessageHandler(lambda _kind, _context, message: said.append(message))
    try:
        application = QApplication(["shotseek", "-platform", f"{wanted};{_LAST_RESORT}"])
    finally:
        qInstallMessageHandler(handler)
    if application.platformName() == _LAST_RESORT and _LAST_RESORT not in wanted:
        raise NoPlatformError("\n".join(said))
    return application


def load_behind(curtain: Curtain) -> bool:
    """Imports all that the window uses, on another thread. Returns False if the curtain was closed first."""
    loop = QEventLoop()
    timer = QTimer(interval=_UNPAINTED_MILLISECONDS)
    timer.timeout.connect(loop.quit)
    timer.start()
    curtain.painted.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
    curtain.show()
    loop.exec()

    gc.disable()  # imports make little garbage, and a collection would stop both threads
    thread = ThreadPoolExecutor(1, "shotseek-loading")
    loading = thread.submit(_import_all)
    timer.start(_POLL_MILLISECONDS)
    while curtain.isVisible() and not loading.done():
        loop.exec()
    timer.stop()
    thread.shutdown(wait=loading.done())
    gc.enable()
    if curtain.isVisible():
        loading.result()
    return curtain.isVisible()


def _import_all() -> None:
    """The window and the engine, with all that they defer, or the GUI thread might be the first to need it."""
    import_module("PySide6.QtMultimedia")  # for the sound's process, which has no way to say that it cannot
    import_deferred()
