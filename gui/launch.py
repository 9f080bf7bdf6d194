"""Starting Qt, or saying why it cannot start. Qt itself would abort the process."""

import logging
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.engine.api import ShotseekError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from shotseek.gui.state.closing import Closing
    from shotseek.gui.state.preferences import Preferences
    from shotseek.gui.state.unsaved import Unsaved
    from shotseek.gui.window import Window

_PROBE = "from PySide6 import QtMultimedia, QtWidgets; QtWidgets.QApplication([])"
_QUICK_SECONDS = 0.3  # a save that takes less needs no dialog
_SWITCH_SECONDS = 0.0002  # how long a busy background thread can keep the GUI thread from Python


def start_application(preferences: "Preferences") -> tuple["QApplication", "Window"]:
    from PySide6.QtWidgets import QApplication

    from shotseek.gui.commands import MENUS
    from shotseek.gui.state.collecting import Collector
    from shotseek.gui.widgets.theme import apply_theme, theme_named
    from shotseek.gui.window import Window

    sys.setswitchinterval(_SWITCH_SECONDS)
    application = QApplication(["shotseek"])
    application.setApplicationName("Shotseek")
    apply_theme(theme_named(preferences.get("theme", str)))
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(theme_named(preferences.get("theme", str))))
    window = Window(preferences, MENUS)
    window.show()
    window.player.prepare_sound()
    Collector(application)
    return application, window


def open_window(library: Path | None) -> int:
    if sys.platform == "linux":
        _check_display()
    os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia*=false")
    from PySide6.QtCore import QTimer

    from shotseek.gui.state.preferences import Preferences

    application, window = start_application(Preferences())
    if library:
        window.session.open(library)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    heartbeat = QTimer(window, interval=200)  # Python sees a signal only when it next runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    closings: list[Closing] = []
    window.closed.connect(closings.append)
    window.closed.connect(application.quit)
    status = application.exec()
    if closings and not _saved(closings[0]):
        status = 1
    if any(thread.name.startswith("shotseek") for thread in threading.enumerate()):
        sys.stdout.flush()
        os._exit(status)  # Python would wait for ever for work that hangs. A library survives a kill.
    return status


def _saved(closing: "Closing") -> bool:
    """Whether the last changes were. If not, the person has been told, and so has the terminal."""
    from shotseek.gui.widgets.dialogs import tell_of_unsaved, wait_for_saving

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


def _rescued(unsaved: "Unsaved") -> bool:
    """Asks until the changes are saved, or given up."""
    from shotseek.gui.state.lane import message_for
    from shotseek.gui.widgets.dialogs import wait_for_saving
    from shotseek.gui.widgets.unsaved import Way, ask_for_folder, ask_how_to_save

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
    probe = subprocess.run([sys.executable, "-c", _PROBE], capture_output=True, text=True, errors="replace")
    if probe.returncode == 0:
        return
    if "could not connect to display" in probe.stderr:
        raise ShotseekError(f"No window can open: the display {os.environ.get('DISPLAY', '')} does not answer.")
    cause = probe.stderr.strip().splitlines()[-1 if "Traceback" in probe.stderr else 0 :][:1]
    lines = files("shotseek.resources").joinpath("debian-packages.txt").read_text(encoding="utf-8").splitlines()
    packages = " ".join(line for line in lines if not line.startswith("#"))
    raise ShotseekError(
        f"No window can open, because Qt cannot start. {''.join(cause)}\n"
        f"A system library may be missing. On Debian or Ubuntu, run: sudo apt-get install {packages}"
    )
