import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from shotseek.engine.comparison import comparing

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def inspector(user):
    user.control("R")
    made = user.window.inspector
    turn_to(user, made)
    yield made
    made.close()


def turn_to(user, window):
    window.activateWindow()
    user.until(lambda: QApplication.activeWindow() is window)


def mark(user, *names):
    turn_to(user, user.window)
    user.mark(*(f"{name}.mp4" for name in names))


def want(user, *names):
    mark(user, *names)
    user.settle()


def methods(page):
    return [page.table.item(row, 0).text() for row in range(page.table.rowCount())]


def test_it_follows_the_ranking_only_while_on_show(user, inspector):
    page = inspector.measures
    assert "press +" in page.message.text()
    want(user, "rise0")
    assert "at least two" in page.message.text()
    want(user, "rise1")
    assert methods(page) == ["Auto", "Modified, motion"]
    assert page.note.text().startswith("2 relevant shots, from the marks")

    inspector.close()
    started = []
    for each in (page, inspector.scores, inspector.examples):
        each.lane.busy_changed.connect(started.append)
    want(user, "rise2")
    assert not started
    inspector.show()
    user.settle()
    assert page.note.text().startswith("3 relevant shots")


def test_methods_are_compared_on_a_file_and_a_moved_shot_can_be_chosen(user, inspector, qtbot, tmp_path):
    page, path = inspector.measures, tmp_path / "<b>truth.txt"
    page.methods.boxes["modified/motion"].click()
    page.methods.boxes["linear/colour"].click()
    path.write_text("up 0 rise2.mp4 1\nup 0 rise3.mp4 1\nup 0 rise4.mp4 1\ndown 0 lost.mp4 1")
    want(user, "rise0")
    page.truth.open.click()
    dialog = inspector.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    user.settle()
    assert "line 4: The library has no video called lost.mp4" in page.message.text()

    path.write_text(path.read_text().replace("lost", "sink0"))
    page.truth.use_file(path)
    user.settle()
    assert page.message.text() == "Choose above what is relevant."
    turn_to(user, inspector)
    qtbot.keyClick(page.truth.topics, Qt.Key.Key_End)
    user.settle()
    assert methods(page) == ["Auto", "Linear, colour"]
    assert page.note.text().startswith('3 relevant shots, from "up"')
    with qtbot.waitSignal(inspector.chosen) as chosen:
        qtbot.keyClick(page.moved, Qt.Key.Key_Home)
        qtbot.keyClick(page.moved, Qt.Key.Key_Return)
    assert chosen.args[0] in [user.span(f"rise{take}.mp4") for take in (2, 3, 4)]
    assert inspector.isVisible()


def test_measuring_is_in_the_background_and_escape_stops_it(user, inspector, qtbot, monkeypatch):
    page, reached, released, search = inspector.measures, threading.Event(), threading.Event(), comparing.search

    def held(*arguments, **more):
        reached.set()
        released.wait(60)
        return search(*arguments, **more)

    monkeypatch.setattr(comparing, "search", held)
    mark(user, "rise0", "rise1")
    user.until(reached.is_set)
    turn_to(user, inspector)
    qtbot.keyClick(inspector, Qt.Key.Key_Escape)
    released.set()
    assert page.message.text() == "Stopped."
    assert page.methods.isVisible()
    page.retry.click()
    user.settle()
    assert page.table.isVisible()


def test_the_threshold_is_dragged_or_typed_and_the_odd_example_comes_first(user, inspector, qtbot):
    inspector.tabs.setCurrentIndex(1)
    want(user, "rise0", "rise1", "rise2", "rise3", "back0")
    turn_to(user, inspector)
    page, scores, heard = inspector.scores, user.session.results.ranking.scores.astype(float), []
    inspector.threshold_chosen.connect(heard.append)
    plot, reach = page.plot, scores[0] - scores[-1]
    start, end = (plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, 0.1))) for x in (scores[-1], scores[7]))
    qtbot.mousePress(plot.viewport(), LEFT, pos=start)
    qtbot.mouseMove(plot.viewport(), end)
    assert not heard
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=end)
    assert heard == [pytest.approx(scores[7], abs=reach / 50)]

    page.threshold.selectAll()
    qtbot.keyClicks(page.threshold, "0")
    qtbot.keyClick(page.threshold, Qt.Key.Key_Return)
    assert heard[-1] == 0
    assert page.count.text().startswith(f"{(scores >= 0).sum()} of {len(scores)} results")

    rows = inspector.examples.rows
    assert ["odd" in row.remark for row in rows.rows] == [True, False, False, False, False]
    with qtbot.waitSignal(inspector.chosen) as chosen:
        qtbot.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(rows.item(0)).center())
    assert chosen.args == [user.span("back0.mp4")]
