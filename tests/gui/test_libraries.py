import shutil
import signal
import threading

import pytest
from footage import numbered, write_video
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QMessageBox

from shotseek.engine.library.library import is_library
from shotseek.engine.library.writer import remove_videos


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(300, 300), *rest))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(300, 300), *rest))


def test_create_a_library_and_add_footage_by_dialog(blank, clips, tmp_path):
    blank.control("N")
    blank.choose_file(tmp_path / "mine")
    blank.until(lambda: blank.session.library.api)
    assert is_library(tmp_path / "mine")
    assert "Drop videos" in blank.browser.page.empty_text
    blank.control("I")
    blank.choose_file(clips / "a-reel.mp4")
    blank.until(lambda: blank.listed() == ["a-reel"] * 3 and blank.frame() == 0)


def test_footage_dropped_on_an_empty_window_goes_into_a_new_library(blank, clips, tmp_path):
    shutil.copy(clips / "rise0.mp4", tmp_path / "<b>bold.mp4")
    (tmp_path / "<i>bad.mp4").write_text("no")
    drop(blank, tmp_path / "<b>bold.mp4", tmp_path / "<i>bad.mp4")
    blank.choose_file(tmp_path / "mine")
    blank.until(lambda: blank.listed() == ["<b>bold"] and blank.window.notice.isVisible())
    assert "<i>bad.mp4: it is damaged" in blank.window.notice.details.toPlainText()
    tip = blank.browser.page.shots.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert "<b>bold.mp4" in QTextDocumentFragment.fromHtml(tip).toPlainText()


@pytest.mark.long
def test_shots_can_be_browsed_while_indexing_which_can_be_cancelled(user, own_workers, tmp_path):
    (tmp_path / "many").mkdir()
    long = write_video(tmp_path / "long.mp4", numbered(30, cuts=(10, 20)), rate=5)
    for number in range(28):
        shutil.copy(long, tmp_path / "many" / f"{number}.mp4")
    user.press("Down")
    selected = user.player.span
    drop(user, tmp_path / "many")
    user.until(lambda: len(user.listed()) > 18)
    assert user.window.status.activities["indexing"].isVisible()
    assert user.browser.page.current.span == selected
    user.click(user.window.status.activities["indexing"].cancel)
    user.until(lambda: not own_workers())
    user.settle()
    assert 18 < len(user.listed()) < 18 + 28 * 3
    assert user.window.status.line.text().startswith("Stopped after")


def test_a_folder_that_is_no_library_is_refused_and_the_open_one_stays(user, tmp_path):
    user.control("O")
    user.choose_file(tmp_path)
    user.until(user.window.notice.isVisible)
    assert "There is no library at" in user.window.notice.message.text()
    assert len(user.listed()) == 18


def test_changes_made_while_the_library_is_reopened_stay_on_show(user):
    session, span, read = user.session, user.span("rise0.mp4"), threading.Event()
    session.open(session.library.api.folder)
    session.opening.submit(lambda _: read.set())
    assert read.wait(60)  # it has been read, but the window has not heard yet
    remove_videos(user.stored, [user.span("sink0.mp4").video_id])
    session.searches.add()
    session.searches.toggle_mark(span, True)
    session.concepts.label(span, frozenset({"sky"}))
    user.settle()
    assert (session.searches.current.name, user.wanted) == ("Like rise0", [span])
    assert session.concepts.labelling.labels == {span: {"sky"}}
    assert len(session.library.catalogue.videos) == 15


@pytest.mark.long
def test_a_mark_that_cannot_be_saved_as_the_window_closes_is_owned_up_to(run_program):
    program = """
import sqlite3, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from shotseek.engine.library import database
from shotseek.gui import launch, window

def dismiss():
    if box := QApplication.activeModalWidget():
        print(box.text())
        box.accept()

def start(self):
    def mark_and_close():
        other.execute("BEGIN IMMEDIATE")
        self.session.searches.toggle_mark(self.session.library.catalogue.span(4), True)
        self.close()
    self.session.library.opened.connect(lambda: QTimer.singleShot(0, mark_and_close))
    self.setVisible(True)
    QTimer(self, interval=20, timeout=dismiss).start()

database._BUSY_SECONDS, window.Window.show = 0.1, start
other = sqlite3.connect(Path(sys.argv[1], "library.sqlite"), isolation_level=None)
sys.exit(launch.open_window(Path(sys.argv[1])))
"""
    done = run_program(program)
    assert done.returncode == 1 and done.stdout.startswith("Your last changes could not be saved.")
    assert "database is locked" in done.stdout


@pytest.mark.long
def test_the_program_exits_cleanly_when_closed_during_training(run_program):
    program = """
import os, signal, sys
from pathlib import Path
from shotseek.gui import launch, window

def start(self):
    library, searches = self.session.library, self.session.searches
    library.opened.connect(lambda: searches.toggle_mark(library.catalogue.span(4), True))
    self.session.results.lane.progressed.connect(lambda *_: os.kill(os.getpid(), int(sys.argv[2])))
    self.setVisible(True)

window.Window.show = start
sys.exit(launch.open_window(Path(sys.argv[1])))
"""
    done = run_program(program, str(int(signal.SIGINT)))
    assert (done.returncode, "Traceback" in done.stderr, "QThread" in done.stderr) == (0, False, False)


def test_a_video_is_removed_after_asking_and_the_library_can_be_checked(user):
    user.mark("a-reel.mp4@0", "rise0.mp4")
    videos = user.window.videos
    user.click(videos.viewport(), QPointF(videos.visualRect(videos.model().index(1, 0)).center()))
    user.window.commands["remove"].trigger()
    user.settle()
    question = user.window.findChild(QMessageBox)
    assert "a-reel.mp4" in question.text() and "1 mark" in question.text()
    next(button for button in question.buttons() if button.text() == "Remove").click()
    user.until(lambda: len(user.listed()) == 15)
    user.settle()
    assert (len(user.session.searches.current.marks), len(user.session.results.ranking.rows)) == (1, 15)
    assert user.player.video.path.stem != "a-reel"
    user.window.commands["check"].trigger()
    user.until(lambda: user.window.status.line.text() == "Checked 15 videos. The library is sound.")


def test_cuts_can_be_imported_and_files_kept_whole(user, clips, tmp_path):
    (tmp_path / "cuts.csv").write_text("video,start,end\na-reel.mp4,0,2\n")
    user.window.commands["import_shots"].trigger()
    user.choose_file(tmp_path / "cuts.csv")
    user.until(lambda: user.listed().count("a-reel") == 2)
    user.window.commands["whole_files"].trigger()
    drop(user, shutil.copy(clips / "a-reel.mp4", tmp_path / "copy.mp4"))
    user.until(lambda: "copy" in user.listed())
    assert user.listed().count("copy") == 1
