import signal
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.library.database import Database
from shotseek.engine.library.marks import load_marks
from shotseek.gui import launch
from shotseek.gui.state import closing
from shotseek.gui.widgets.dialogs import wait_for_saving

pytestmark = pytest.mark.long

HANGING = """
import sys, threading
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from shotseek.gui import launch, window
from shotseek.gui.state import closing
from shotseek.gui.state.playback import feed, player

def hang(*_):
    hung.release()
    threading.Event().wait()

def give_up():
    if box := QApplication.activeModalWidget():
        print(box.text())
        next(button for button in box.buttons() if "Quit" in button.text()).click()

def start(self):
    def mark_and_close():
        (self.session.library.saving if sys.argv[2] == "saving" else self.session.results.lane).submit(hang)
        hung.acquire(), hung.acquire()
        self.session.searches.toggle_mark(self.session.library.catalogue.span(4), True)
        self.close()
    self.session.library.opened.connect(lambda: QTimer.singleShot(0, mark_and_close))
    self.setVisible(True)
    QTimer(self, interval=20, timeout=give_up if sys.argv[2] == "saving" else lambda: None).start()

hung, window.Window.show, feed.Feed._play = threading.Semaphore(0), start, hang
closing._WAIT_SECONDS = feed._CLOSING_SECONDS = 0.1
player.Player.prepare_sound = lambda *_: None
sys.exit(launch.open_window(Path(sys.argv[1])))
"""


def test_the_program_ends_with_its_mark_saved_though_a_decoder_and_a_ranking_hang(run_program, library):
    assert run_program(HANGING, "ranking").returncode == 0
    assert list(load_marks(library).values()) == [True]


def test_saving_that_hangs_is_owned_up_to_and_can_be_given_up(run_program, library):
    done = run_program(HANGING, "saving")
    assert done.returncode == 1 and "not saved yet" in done.stdout and "not saved yet" in done.stderr
    assert not load_marks(library)


@pytest.mark.parametrize("key", [Qt.Key.Key_Escape, Qt.Key.Key_Return])
def test_slow_saving_goes_on_after_the_wait_unless_it_is_given_up(user, library, monkeypatch, key):
    monkeypatch.setattr(closing, "_WAIT_SECONDS", 0.05)
    disk = threading.Event()
    user.session.library.saving.submit(lambda _: disk.wait())
    user.press("Plus")
    with user.qtbot.waitSignal(user.window.closed) as closed:
        user.window.close()
    (left,) = closed.args
    assert left.saving

    def press_and_free_the_disk():
        user.qtbot.keyClick(QApplication.activeModalWidget(), key)
        QTimer.singleShot(50, disk.set)

    QTimer.singleShot(0, press_and_free_the_disk)
    wait_for_saving(lambda: left.saving)
    assert (left.saving, left.failures, list(load_marks(library).values())) == (False, [], [True])
    user.until(lambda: not any(thread.name.startswith("shotseek") for thread in threading.enumerate()))


def test_reading_that_is_still_going_on_is_not_taken_for_unsaved_work(user, monkeypatch):
    monkeypatch.setattr(closing, "_WAIT_SECONDS", 0.05)
    disk = threading.Event()
    user.session.library.read(lambda _: disk.wait(), print)
    with user.qtbot.waitSignal(user.window.closed) as closed:
        user.window.close()
    saving = closed.args[0].saving
    disk.set()
    user.qtbot.waitUntil(lambda: not any(each.name.startswith("shotseek") for each in threading.enumerate()))
    assert not saving


@pytest.mark.parametrize("way", ["again", "copy", "quit"])
def test_saves_that_fail_at_closing_can_be_tried_again_or_saved_in_a_copy(user, library, monkeypatch, tmp_path, way):
    def refuse(self):
        if self._folder == library.folder and failing:
            raise ShotseekError("The disk is full.")
        return writing(self)

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QFileDialog):
            box.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "copy"))
            box.accept()
        elif box and "could not be saved" in box.text():
            user.qtbot.keyClick(box, Qt.Key.Key_Escape)
            told.append(box.isVisible() and "The disk is full." in box.text())
            wanted = "Try" if len(told) == 1 else {"again": "Try", "copy": "Copy", "quit": "Quit"}[way]
            if len(told) == 2 and way == "again":
                failing.clear()
            next(button for button in box.buttons() if wanted in button.text()).click()

    user.settle()
    writing, failing, told, disk = Database.writing, [True], [], threading.Event()
    monkeypatch.setattr(Database, "writing", refuse)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(closing, "_WAIT_SECONDS", 0.05)
    user.session.library.saving.submit(lambda _: disk.wait())
    first, second = user.span("rise0.mp4"), user.span("rise1.mp4")
    for span, wanted in ((first, True), (second, True), (first, False)):
        user.session.searches.toggle_mark(span, wanted)
    with user.qtbot.waitSignal(user.window.closed) as closed:
        user.window.close()
    disk.set()
    user.until(lambda: not closed.args[0].saving)
    timer = QTimer(interval=20, timeout=answer)
    timer.start()
    saved = launch._saved(closed.args[0])
    timer.stop()
    marks = {second: True, first: False}
    assert (saved, told, load_marks(library)) == (way != "quit", [True, True], marks if way == "again" else {})
    if way == "copy":
        with Library(tmp_path / "copy") as copy:
            assert (load_marks(copy._stored), copy.check().mended) == (marks, [])
    user.until(lambda: not any(thread.name.startswith("shotseek") for thread in threading.enumerate()))
