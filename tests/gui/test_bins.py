import csv
import sys
from pathlib import Path

import av
import pytest
from footage import number_of, numbered, write_video
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu

from shotseek.engine.api import Library
from shotseek.gui.panes.export.dialog import ExportDialog

ALT, SHIFT, LEFT = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ShiftModifier, Qt.MouseButton.LeftButton


def saved(user):
    """Each clip's video, its frames, its note and its rating."""
    user.settle()
    return [
        (clip.video.stem, round(25 * clip.start), round(25 * clip.end), clip.note, clip.rating)
        for each in user.session.library.api.bins()
        for clip in each
    ]


def middle_of(page, position):
    return page.visualRect(page.shots.index_at(position)).center()


def drag(user, page, position, to):
    user.qtbot.mousePress(page.viewport(), LEFT, pos=middle_of(page, position))
    user.qtbot.mouseMove(page.viewport(), to)
    user.qtbot.mouseRelease(page.viewport(), LEFT, pos=to)


def export(user, kind, path):
    user.control("E")
    (dialog,) = [each for each in user.window.findChildren(ExportDialog) if each.isVisible()]
    dialog.format.setCurrentIndex(dialog.format.findData(kind))
    user.qtbot.keyClick(dialog.format, Qt.Key.Key_Return)
    user.choose_file(path)
    user.settle()


def build_a_reel(user):
    """From two searches. Gives the frames that were on screen at each in and out point."""
    seen = []

    def set_point(steps, key):
        user.press("K", *["Right" if steps > 0 else "Left"] * abs(steps), key)
        user.until(lambda: user.player.picture and user.player.picture.start == user.player.frame.start)
        user.qtbot.wait(30)
        seen.append(user.frame())

    for example, shot, points in (("rise0.mp4", "a-reel.mp4@0", (4, 9)), ("sink0.mp4", "a-reel.mp4@2.4", (3, 20))):
        user.press("N")
        user.mark(example)
        user.press("Return")
        user.settle()
        user.go_to(shot)
        set_point(points[0], "I")
        set_point(points[1], "O")
        user.press("P")
    user.control("4")
    page = user.browser.bin
    drag(user, page, 1, middle_of(page, 0) - QPoint(0, 30))
    user.press("K")
    user.player.seek(user.player.chosen.start)
    set_point(-2, "I")
    user.press("N", modifier=SHIFT)
    user.type("sun <b>, =1")
    user.press("Return")
    user.press("4", modifier=ALT)
    return [seen[4], seen[3], seen[0], seen[1]]


_KILLED = """
import os, signal, sys
sys.path[:0] = sys.argv[2:]
from pathlib import Path
from conftest import Driver
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot
from test_bins import build_a_reel
from shotseek.gui.launch import start_application
from shotseek.gui.state.preferences import Preferences

qt_api.set_qt_api("pyside6")
application, window = start_application(Preferences())
user = Driver(QtBot(None), window)
window.resize(1300, 760)
window.session.open(Path(sys.argv[1]))
user.until(lambda: user.player.picture and window.isActiveWindow())
print(*build_a_reel(user), flush=True)
user.until(lambda: not user.session.library.saving.busy)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.long
def test_a_reel_outlasts_a_kill_and_exports_the_very_frames_that_were_on_screen(blank, library, run_program, tmp_path):
    killed = run_program(_KILLED, Path(__file__).parent, Path(__file__).parents[1])
    assert (killed.returncode, killed.stdout.split()) == (-9, ["56", "78", "4", "13"]), killed.stderr
    user = blank
    user.session.open(library.folder)
    user.until(lambda: user.player.picture)
    assert saved(user) == [("a-reel", 56, 79, "sun <b>, =1", 4), ("a-reel", 4, 14, "", 0)]

    played = []
    user.player.picture_changed.connect(lambda: user.player.is_clip and played.append(user.frame()))
    user.press("Space", modifier=SHIFT)
    user.until(lambda: not user.player.rate)
    frames, shown = [*range(56, 79), *range(4, 14)], [each for each in dict.fromkeys(played) if each is not None]
    assert shown == [each for each in frames if each in shown]  # a busy machine drops some
    assert (shown[0], shown[-1], user.browser.bin.position) == (56, 13, 1)

    export(user, "reel", tmp_path / "reel.mp4")
    with av.open(tmp_path / "reel.mp4") as container:
        assert [number_of(frame.to_ndarray(format="bgr24")) for frame in container.decode(video=0)] == frames
    export(user, "csv", tmp_path / "reel.csv")
    rows = list(csv.DictReader((tmp_path / "reel.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["timecode_in"], row["note"], row["rating"]) for row in rows] == [
        ("00:00:02:06", "sun <b>, =1", "4"),
        ("00:00:00:04", "", ""),
    ]


def test_every_change_to_a_bin_is_undone_and_redone(user):
    states = [saved(user)]
    for step in (
        lambda: (user.press("Down", "Down", modifier=SHIFT), user.press("P")),
        lambda: (user.control("4"), user.press("Right", "Right", "I")),
        lambda: user.press("Down", modifier=ALT | SHIFT),
        lambda: user.press("2", modifier=ALT),
        lambda: user.press("Delete"),
        lambda: user.window.commands["delete_bin"].trigger(),
    ):
        step()
        states.append(saved(user))
    assert states[4] == [("a-reel", 30, 55, "", 0), ("a-reel", 2, 30, "", 2), ("a-reel", 55, 90, "", 0)]
    assert [len(each) for each in states] == [0, 3, 3, 3, 3, 2, 0]
    for state in reversed(states[:-1]):
        user.control("Z")
        assert saved(user) == state and user.browser.bin.shots.count == len(state)
    for state in states[1:]:
        user.control("Y")
        assert saved(user) == state


def test_a_range_between_frames_plays_as_it_is_exported(user, tmp_path):
    with Library(user.stored.folder) as other:
        other.create_bin("Odd", "a-reel.mp4@0.23-0.49")
    user.session.bins.reload()
    user.settle()
    played = []
    user.player.picture_changed.connect(lambda: user.player.is_clip and played.append(user.frame()))
    user.press("Space", modifier=SHIFT)
    user.until(lambda: not user.player.rate)
    export(user, "reel", tmp_path / "odd.mp4")
    with av.open(tmp_path / "odd.mp4") as container:
        frames = [number_of(frame.to_ndarray(format="bgr24")) for frame in container.decode(video=0)]
    assert frames == [*range(6, 12)] and {*played} - {None} <= {*frames} and (played[-1], 6 in played) == (11, True)


def test_a_selected_row_is_exported_as_the_player_shows_it_now(user, tmp_path):
    user.press("Right", "I")
    user.press("P", modifier=SHIFT)
    user.press("Right", "Right", "Right", "O")
    export(user, "csv", tmp_path / "one.csv")
    (row,) = csv.DictReader((tmp_path / "one.csv").read_text("utf-8-sig").splitlines())
    assert (row["timecode_in"], row["timecode_out"]) == ("00:00:00:01", "00:00:00:05")


def test_the_out_point_is_where_the_scrub_bar_was_just_clicked(user):
    bar = user.window.viewer.scrub_bar
    user.qtbot.mouseClick(bar, LEFT, pos=QPoint(round(bar.width() * 20.5 / 30), 5))
    user.press("O")
    assert user.player.part == user.span("a-reel.mp4@0-0.84")


def test_a_shot_is_dragged_onto_a_bin_and_a_bins_filters_say_what_is_exported(user, tmp_path):
    for name in ("One", "Two"):
        user.press("B", modifier=SHIFT)
        user.answer(name)
    page, table = user.browser.everything, user.window.bins
    onto = page.viewport().mapFromGlobal(table.viewport().mapToGlobal(QPoint(20, table.rowHeight(0) // 2)))
    for position in (1, 0):
        drag(user, page, position, onto)
    user.press("5", modifier=ALT)
    user.settle()
    assert [(each.name, len(each)) for each in user.session.library.api.bins()] == [("One", 2), ("Two", 0)]
    user.control("4")
    user.add_condition("Rating", "from", "3")
    assert "leave 1 of 2" in user.browser.notes.note.text() and not user.session.searches.settings.where
    export(user, "csv", tmp_path / "best.csv")
    assert [row["start"] for row in csv.DictReader((tmp_path / "best.csv").read_text().splitlines())] == ["0.0"]


@pytest.fixture
def right_click(user):
    def choose(position, text):
        page = user.browser.page
        point = middle_of(page, position)
        page.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, page.mapToGlobal(point)))
        (menu,) = [each for each in page.findChildren(QMenu, "shot") if each.isVisible()]
        (action,) = [each for each in menu.actions() if each.text() == text]
        menu.close()
        user.window.activateWindow()
        action.trigger()

    return choose


def test_the_menu_of_a_shot(user, right_click, monkeypatch, clips):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    monkeypatch.setattr(sys, "platform", "linux")
    right_click(1, "Copy the Timecode")
    right_click(2, "Put in the Bin")
    right_click(2, "Reveal the File")
    assert (QGuiApplication.clipboard().text(), opened) == ("00:00:01:05", [str(clips)])
    assert saved(user) == [("a-reel", 55, 90, "", 0)]

    user.press("Up", modifier=SHIFT)
    right_click(1, "Label")
    user.answer("Sun, map")
    user.settle()
    assert len(user.session.library.api.labels()) == 4

    right_click(3, "Find Similar")
    user.settle()
    assert (user.session.searches.current.name, user.listed()[0]) == ("Like back0", "back0")
    user.go_to("a-reel.mp4@1.2")
    right_click(user.browser.page.position, "Show in Its Video")
    assert user.browser.page is user.browser.everything and user.player.runs_through
    user.until(lambda: user.frame() == 30)


def test_a_typed_timecode_is_gone_to(user):
    user.control("J")
    user.type("212")
    user.press("Return")
    user.until(lambda: user.frame() == 62)
    assert (user.window.timecode.text(), user.browser.page.position) == ("00:00:02:12", 2)


def show_bin(user, *shots):
    """It is made by another program, as on the command line, and the person then comes back to the window."""
    with Library(user.stored.folder) as other:
        other.create_bin("Reel", shots)
    QGuiApplication.instance().applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    user.until(lambda: user.session.bins.clips)
    user.control("4")
    user.settle()


@pytest.mark.parametrize("box", ["note_box", "label_box"])
def test_a_reel_stays_on_the_clip_that_is_being_written_about(user, box):
    show_bin(user, "a-reel.mp4@0-0.2", "a-reel.mp4@2-2.2")
    frames = []
    user.player.picture_changed.connect(lambda: frames.append(user.frame()))
    user.press("Space", modifier=SHIFT)
    getattr(user.window, box).begin()
    user.until(lambda: len(frames) > 12)
    assert {*frames} - {None} <= {*range(5)}


def test_a_clip_is_stepped_to_its_shots_ends_and_let_out_across_a_cut_by_timecode(user):
    show_bin(user, "a-reel.mp4@1.24-2.12")
    user.press("K", *["Left"] * 4)
    user.until(lambda: user.frame() == 30)
    user.press("I", *["Right"] * 28)
    user.until(lambda: user.frame() == 54)
    user.qtbot.wait(100)
    user.press("O", "S")
    assert saved(user) == [("a-reel", 30, 55, "", 0)] and "clip in a bin" in user.window.notice.message.text()
    user.control("J")
    user.type("210")
    user.press("Return", "O")
    assert saved(user) == [("a-reel", 30, 61, "", 0)]


def test_a_reel_passes_over_an_offline_clip(user, tmp_path):
    with Library(user.stored.folder) as other:
        other.index(gone := write_video(tmp_path / "gone.mp4", numbered(5)), whole_files=True, workers=1)
    gone.unlink()
    show_bin(user, "a-reel.mp4@0-0.2", "gone.mp4", "a-reel.mp4@2-2.2")
    user.press("Space", modifier=SHIFT)
    user.until(lambda: user.frame() == 54 and not user.player.rate)
    assert user.browser.bin.position == 2


def test_a_bin_is_offered_whole_and_for_an_editing_program(user):
    show_bin(user, "rise0.mp4", "rise1.mp4")
    user.press("N", modifier=SHIFT)
    user.type("last word")
    user.control("E")
    (dialog,) = [each for each in user.window.findChildren(ExportDialog) if each.isVisible()]
    assert (dialog.format.currentData(), dialog.shots.currentText()) == ("premiere", "“Reel”, as listed (2 clips)")
    assert not dialog.count.isVisible() and saved(user)[0][3] == "last word"
