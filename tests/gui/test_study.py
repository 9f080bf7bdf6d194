import csv
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit

from shotseek.engine.library.coding import Coding
from shotseek.engine.segmenting import segmenter
from shotseek.gui.panes.study import tables
from shotseek.gui.state import study

CONTROL_SHIFT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


def code(user, label, *names):
    for name in names:
        user.session.concepts.label(user.span(name), {label})


def shown(dialog, *headings):
    model = dialog.sheet.model()
    places = {model.headerData(place, Qt.Orientation.Horizontal): place for place in range(model.columnCount())}
    assert dialog.sheet.isVisible()
    return [tuple(model.index(row, places[each]).data() for each in headings) for row in range(model.rowCount())]


def save(user, dialog, kind, path):
    user.click(dialog.saves[kind])
    (chooser,) = [each for each in dialog.findChildren(QFileDialog) if each.isVisible()]
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    user.settle()


@pytest.fixture
def dialog(user):
    user.press("R", modifier=CONTROL_SHIFT)
    user.settle()
    return user.window.study


def test_the_results_follow_the_coding_and_say_when_there_is_no_estimate(user, dialog, tmp_path):
    assert "No range is labelled yet" in dialog.message.text() and not dialog.saves["csv"].isEnabled()
    code(user, "<b>rise", "rise0.mp4@0-1.2")
    user.settle()
    assert "only one video is coded" in dialog.estimate.text()

    code(user, "<b>rise", "rise1.mp4@0-1.2")
    code(user, "sink", "sink0.mp4@0-1.2", "sink1.mp4@0-1.2")
    assert not dialog.saves["csv"].isEnabled() and not dialog.sheet.isVisible()
    user.settle()
    assert dialog.estimate.text().startswith("Tested on 4 coded videos")
    errors = set(shown(dialog, "Behaviour", "Bout\nF1"))
    dialog.tabs.setCurrentIndex(1)
    user.settle()
    assert shown(dialog, "Video", "Behaviour", "Your\nbouts")[:2] == [("All", "All", "4"), ("All", "<b>rise", "2")]
    assert set(shown(dialog, "Behaviour", "Bout\nF1")[1:3]) == errors

    dialog.tabs.setCurrentIndex(2)
    user.settle()
    save(user, dialog, "csv", tmp_path / "matrix")
    assert len((tmp_path / "matrix.csv").read_text().splitlines()) == 1 + 3 * 3
    dialog.tabs.setCurrentIndex(3)
    user.settle()
    assert dialog.figure.isVisible() and dialog.figure.pixmap().width() > 800
    save(user, dialog, "svg", tmp_path / "figure.svg")
    assert "&lt;b&gt;rise" in (tmp_path / "figure.svg").read_text()


def test_the_counts_are_the_timeline_s_and_show_before_the_estimate_but_are_saved_only_with_it(user, monkeypatch):
    free, test = threading.Event(), study.tested
    monkeypatch.setattr(study, "tested", lambda *arguments: free.wait() and test(*arguments))
    monkeypatch.setattr(segmenter, "segment", None)  # the timeline has its own name for it
    code(user, "walk", "a-reel.mp4@0.4-2.6")
    user.control("G")
    user.window.show_study()
    dialog = user.window.study
    try:
        assert dialog.message.text().startswith("Waiting")
        user.until(dialog.sheet.isVisible)
        assert "still being estimated" in dialog.estimate.text()
        assert not any(button.isEnabled() for button in dialog.saves.values())
    finally:
        free.set()
    user.settle()
    assert "only one video is coded" in dialog.estimate.text() and dialog.saves["csv"].isEnabled()


def test_what_is_saved_is_what_was_chosen(user, dialog, tmp_path):
    user.click(dialog.machine)
    code(user, "walk", "a-reel.mp4@0.4-2.6")
    code(user, "rest", "a-reel.mp4@2.6-3")
    user.settle()
    dialog.videos.list.parent().findChildren(type(dialog.retry))[1].click()
    assert dialog.message.text() == "Tick a video and a behaviour."
    dialog.videos.list.item(0).setCheckState(Qt.CheckState.Checked)
    dialog.labels.list.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.bins.lineEdit().selectAll()
    user.qtbot.keyClicks(dialog.bins, "x")
    user.until(lambda: "not a length of time" in dialog.message.text())
    dialog.bins.lineEdit().selectAll()
    user.qtbot.keyClicks(dialog.bins, "1")
    user.until(dialog.sheet.isVisible)
    assert shown(dialog, "From", "Bouts", "Total\n(s)") == [
        ("0:00", "1", "0.6"),
        ("0:01", "0", "1.0"),
        ("0:02", "0", "0.6"),
        ("0:03", "–", "–"),
    ]
    save(user, dialog, "csv", tmp_path / "budget.csv")
    rows = csv.DictReader((tmp_path / "budget.csv").read_text().splitlines())
    assert [(row["label"], row["seconds"]) for row in rows] == [("walk", each) for each in ("0.6", "1.0", "0.6", "")]

    dialog.close()
    user.session.library.history.undo()
    user.window.show_study()
    user.settle()
    assert dialog.labels.list.count() == 1


def test_milliseconds_between_bouts_are_not_shaded_as_confusion():
    cells = [("walk", 60.0, 1.0), ("walk", 0.0, 0.0), ("(none)", 0.03, 1.0), ("(none)", 0.0, 0.0)]
    table = [{"group": "", "person": person, "seconds": seconds, "share": share} for person, seconds, share in cells]
    contents = tables.confusion(SimpleNamespace(confusion=lambda: table, segments=SimpleNamespace(coding=Coding())))
    assert [(row["texts"][1], row["shades"][1]) for row in contents.rows[1:]] == [("60.0", 1), ("·", 0)]
