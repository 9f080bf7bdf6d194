"""Opens the window and sees it closed, or says why Qt cannot start."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from importlib.resources import files
from pathlib import Path

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.starting import deferred_imports, import_deferred

with deferred_imports():
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication, QWidget

    from shotseek.engine.api.window.compiling import compiling_meanwhile
    from shotseek.gui import commands, starting
    from shotseek.gui.panes.curtain import Curtain
    from shotseek.gui.state.closing import Closing
    from shotseek.gui.state.collecting import Collector
    from shotseek.gui.state.lane import message_for
    from shotseek.gui.state.preferences import Preferences
    from shotseek.gui.state.unsaved import Unsaved
    from shotseek.gui.widgets.dialogs import tell_of_unsaved, wait_for_saving
    from shotseek.gui.widgets.theme import styled_afterwards
    from shotseek.gui.widgets.unsaved import Way, ask_for_folder, ask_how_to_save
    from shotseek.gui.window import Window

_QUICK_SECONDS = 0.3  # a save that takes less needs no dialog
_OVERLAP_MILLISECONDS = 200  # the curtain stays behind the window until that is on the screen


def start_application(preferences: Preferences) -> tuple[QApplication, Window]:
    """With no curtain, for a program that works the window itself."""
    application = starting.make_application(preferences)
    import_deferred()
    return application, _show_window(application, preferences)


def open_window(library: Path | None) -> int:
    if sys.platform == "linux":
        _check_display()
    os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia*=false")
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):  # PySide aborts if it is interrupted while it is imported
        signal.signal(number, lambda number, _: stops.append(number))
    try:
        application = starting.make_application(preferences := Preferences())
        _close_on_signals(curtain := Curtain(preferences, library))
        loaded = not stops and starting.load_behind(curtain)
    except ImportError as error:
        if "PySide6" not in f"{error.name} {error.path}":
            raise
        raise _cannot_start(str(error)) from error
    except starting.NoPlatformError as error:
        raise _cannot_start(str(error)) from error
    status = 0
    if loaded:
        preferences.set("window", curtain.saveGeometry())
        window = _show_window(application, preferences)
        QTimer.singleShot(_OVERLAP_MILLISECONDS, curtain.close)
        window.closed.connect(curtain.close)
        if library:
            window.session.open(library)
        with compiling_meanwhile():  # for a library that was indexed elsewhere, or by an earlier release
            status = _run(application, window)
    if any(thread.name.startswith("shotseek") for thread in threading.enumerate()):
        sys.stdout.flush()
        os._exit(status)  # Python would wait for ever for work that hangs. A library survives a kill.
    return status


def _show_window(application: QApplication, preferences: Preferences) -> Window:
    with styled_afterwards():
        window = Window(preferences, commands.MENUS)
    window.show()
    window.player.prepare_sound()
    Collector(application)
    return window


def _close_on_signals(window: QWidget) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))


def _run(application: QApplication, window: Window) -> int:
    _close_on_signals(window)
    heartbeat = QTimer(window, interval=200)  # Python sees a signal only when it next runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    closings: list[Closing] = []
    window.closed.connect(closings.append)
    window.closed.connect(application.quit)
    status = application.exec()
    return 1 if closings and not _saved(closings[0]) else status


def _saved(closing: Closing) -> bool:
    """Whether the last changes were. If not, the person has been told, and so has the terminal."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    log = logging.getLogger("shotseek")
    if closing.saving:
        log.warning("Your last changes are not saved yet. They are lost if Shotseek is stopped now.")
        wait_for_saving(lambda: closing.saving)
    given_up, failures, lost = closing.saving, closing.failures, closing.lost
    if failures:
        log.warning("Your last changes could not be saved. %s", " ".join(dict.fromkeys(failures)))
    if closing.unsaved.saves and not given_up and not _rescued(closing.unsaved):
        return False
    if causes := failures if given_up else lost:
        tell_of_unsaved(causes)
    return not (given_up or lost)


def _rescued(unsaved: Unsaved) -> bool:
    """Asks until the changes are saved, or given up."""
    cause = unsaved.saves[0].failure
    while unsaved.saves:
        way, thread = ask_how_to_save(cause), ThreadPoolExecutor(1, "shotseek-saving")
        if way is Way.QUIT:
            return False
        if way is Way.AGAIN:
            job = thread.submit(unsaved.try_again)
        elif folder := ask_for_folder(f"{unsaved.saves[0].library.folder.name} copy"):
            job = thread.submit(unsaved.save_in_copy, folder)
        else:
            continue
        thread.shutdown(wait=False)
        if not wait([job], _QUICK_SECONDS).done:
            wait_for_saving(partial(_is_running, job))
        if not job.done():
            return False
        if isinstance(error := job.exception(), Exception):
            cause = message_for(error)
        else:
            place = f" in {folder}" if way is Way.COPY else ""
            logging.getLogger("shotseek").warning("Your last changes are now saved%s.", place)
    return True


def _is_running(job: Future[None]) -> bool:
    return not job.done()


def _check_display() -> None:
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise ShotseekError("No window can open, because there is no display. `shotseek --help` lists what needs none.")


def _cannot_start(said: str) -> ShotseekError:
    if "could not connect to display" in said:
        return ShotseekError(f"No window can open: the display {os.environ.get('DISPLAY', '')} does not answer.")
    lines = files("shotseek.resources").joinpath("debian-packages.txt").read_text(encoding="utf-8").splitlines()
    packages = " ".join(line for line in lines if not line.startswith("#"))
    return ShotseekError(
        f"No window can open, because Qt cannot start. {''.join(said.strip().splitlines()[:1])}\n"
        f"A system library may be missing. On Debian or Ubuntu, run: sudo apt-get install {packages}"
    )
