import csv

import pytest
from PySide6.QtCore import QPointF, Qt

from shotseek.gui.panes.export.dialog import MATCHES, ExportDialog


@pytest.fixture
def coder(blank, coded):
    """With the label "rise" picked."""
    blank.session.open(coded.folder)
    blank.until(lambda: blank.player.picture)
    blank.press("C", "Down", "Return")
    blank.settle()
    return blank


def found(user):
    model = user.window.videos.model()
    return {model.index(row, 0).data(): model.index(row, 1).data() for row in range(1, model.rowCount())}


def test_picking_a_range_label_searches_by_it_and_a_new_label_counts_at_once(coder):
    assert coder.session.searches.query.terms == {"label": "rise"} and coder.browser.page is coder.browser.results
    coder.session.results.choose_threshold(99)
    assert found(coder) == {"new.mp4": "0", "one.mp4": "3 · 0:09", "two.mp4": "2 · 0:06"}
    coder.press("H", "Return")
    assert coder.player.video.path.stem == "new"
    coder.press("Y")
    coder.settle()
    assert found(coder)["new.mp4"].startswith("1 · ")
    coder.click(coder.window.concepts.by_ranges, QPointF(6, 8))
    assert coder.session.searches.query.terms == {"concept": "rise"} and coder.session.results.awaits_training


def test_inspect_counts_selects_and_exports_the_same_matches_whatever_the_list_hides(coder, qtbot, tmp_path):
    ranking = coder.session.results.ranking
    coder.press("H", "V", "Down", "Return")
    coder.window.inspect()
    coder.window.inspector.tabs.setCurrentIndex(1)
    coder.settle()
    page = coder.window.inspector.scores
    for typed in (None, "-99", "99"):
        if typed:
            page.threshold.selectAll()
            qtbot.keyClicks(page.threshold, typed)
            qtbot.keyClick(page.threshold, Qt.Key.Key_Return)
        else:
            assert page.threshold.value() == ranking.threshold
        page.select.click()
        count = len(ranking.matches(page.threshold.value()))
        assert page.count.text().startswith(f"{count} of ") and len(coder.session.picks.spans) == count
    assert coder.browser.notes.note.text().startswith("5 selected, 5 of them not in this list")

    coder.window.export()
    dialog = coder.window.findChild(ExportDialog)
    dialog.shots.setCurrentIndex(dialog.shots.findData(MATCHES))
    dialog.accept()
    coder.choose_file(tmp_path / "out.csv")
    coder.settle()
    assert [row["mark"] for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())] == ["wanted"] * 5
    page.usual.click()
    assert page.threshold.value() == coder.session.results.matches.threshold == ranking.threshold
