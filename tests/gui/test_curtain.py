import json

import pytest

pytestmark = pytest.mark.long

WATCHED = """
import gc, json, os, signal, sys, threading
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication
from shotseek.gui import launch, starting
from shotseek.gui.panes.curtain import Curtain
from shotseek.main import main

seen, paint, show, load = {}, Curtain.paintEvent, launch._show_window, starting._import_all
SLOW = {"av", "cv2", "numba", "pyqtgraph", "scipy", "shotseek.engine.streams.registry", "shotseek.gui.window"}

def painting(curtain, event):
    seen.setdefault("at first paint", sorted(SLOW & {*sys.modules}))
    curtain.resize(1234, 700)
    paint(curtain, event)

def loading():
    if stopped:
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait()
    load()
    own = [each for each in gc.get_objects() if issubclass(type(each), QObject)]
    seen["made off the GUI thread"] = [repr(each) for each in own if each.thread() != QApplication.instance().thread()]
    seen["loaded off it"] = threading.current_thread() is not threading.main_thread()

def showing(*arguments):
    before = {*sys.modules}
    window = show(*arguments)
    seen["imported by it"] = sorted(each for each in {*sys.modules} - before if each.startswith(("shotseek", *SLOW)))
    seen["height"] = window.height()
    window.session.library.opened.connect(lambda: QTimer.singleShot(0, window.close))
    return window

stopped = sys.argv.pop() == "stopped"
Curtain.paintEvent, launch._show_window, starting._import_all = painting, showing, loading
seen["status"] = main()
print(json.dumps(seen))
"""


def test_it_paints_before_the_engine_loads_on_another_thread_and_the_window_takes_its_place(run_program):
    assert json.loads(run_program(WATCHED, "left to load").stdout) == {
        "at first paint": [],
        "loaded off it": True,
        "made off the GUI thread": [],
        "imported by it": [],
        "height": 700,
        "status": 0,
    }


def test_it_can_be_closed_while_the_engine_loads(run_program):
    done = run_program(WATCHED, "stopped")
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (0, "", False)
