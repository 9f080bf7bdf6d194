import csv
import threading
from dataclasses import replace

import numpy as np
import opentimelineio as otio
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox
from rankings import ranking_of

from shotseek.engine.library.catalogue import span_array
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.panes.export.dialog import ExportDialog
from shotseek.gui.state.listing import Listing


@pytest.fixture
def actions(user):
    actions = user.window.exports
    actions.said = []
    for signal in (actions.done, user.session.lanes.failed):
        signal.connect(lambda said: actions.said.append(str(said)))
    return actions


def shown(user, kind):
    user.until(lambda: any(each.isVisible() for each in user.window.findChildren(kind)))
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def confirm(user, dialog, path):
    user.qtbot.keyClick(dialog.format, Qt.Key.Key_Return)
    user.choose_file(path)
    user.settle()


def test_the_top_results_and_then_a_selection_by_keyboard(user, actions, tmp_path):
    catalogue = user.session.library.catalogue
    ranked = ranking_of(catalogue, [catalogue.span(row) for row in range(18)][::-1], np.linspace(1, -1, 18))
    places = np.roll(np.arange(18), 1)  # the user has passed the last, which is held at the top
    listing = replace(Listing.of_ranking(ranked), rows=ranked.rows[places], places=places, held=1)

    actions.export(listing, span_array([]), listing.entry(0).span)
    dialog = shown(user, ExportDialog)
    assert dialog.taking == "top" and not dialog.handles.isEnabled()
    dialog.count.selectAll()
    user.qtbot.keyClicks(dialog.count, "2")
    confirm(user, dialog, tmp_path / "top")
    rows = list(csv.DictReader((tmp_path / "top.csv").read_text().splitlines()))
    assert [(row["topic"], row["rank"]) for row in rows] == [
        (user.session.searches.current.name, rank) for rank in "12"
    ]

    actions.export(Listing.of_library(catalogue), span_array([catalogue.span(3), catalogue.span(1)]))
    dialog = shown(user, ExportDialog)
    assert dialog.taking == "selection" and dialog.count.value() == 2 and not dialog.count.isEnabled()
    user.qtbot.keyClicks(dialog.format, "Open")
    user.qtbot.keyClick(dialog.handles, Qt.Key.Key_Up)
    confirm(user, dialog, tmp_path / "cut.otio")
    clips = otio.adapters.read_from_file(str(tmp_path / "cut.otio")).tracks[0]
    assert [(clip.name, clip.duration().value) for clip in clips] == [("a-reel.mp4", 49), ("back0.mp4", 36)]
    again = ExportActions(
        user.window, user.session.lanes, user.session.library, user.session.searches, user.window._preferences
    )
    again.export(listing, span_array([]))
    assert shown(user, ExportDialog).options.format == "otio"  # as in the next window
    assert actions.said == [f"Exported 2 shots to {tmp_path / name}." for name in ("top.csv", "cut.otio")]


def test_files_in_a_folder_are_replaced_only_on_request(user, actions, tmp_path):
    (folder := tmp_path / "<b>clips").mkdir()
    (old := folder / "001_a-reel_0.00s.mp4").write_text("mine")
    for answer in ("Cancel", "Replace"):
        assert old.read_bytes() == b"mine"
        actions.export(Listing.of_library(user.session.library.catalogue), span_array([]))
        dialog = shown(user, ExportDialog)
        assert dialog.shots.count() == 1
        dialog.format.setCurrentText("Video clips")
        dialog.count.setValue(1)
        user.qtbot.keyClick(dialog.format, Qt.Key.Key_Return)
        user.choose_file(folder)
        question = shown(user, QMessageBox)
        assert question.textFormat() == Qt.TextFormat.PlainText and str(old) in question.text()
        next(button for button in question.buttons() if answer in button.text()).click()
        user.settle()
    assert old.read_bytes()[4:8] == b"ftyp" and list(folder.iterdir()) == [old]


def test_marks_are_exported_once_saved_and_refusals_are_shown(user, actions, tmp_path):
    slow_disk = threading.Event()
    user.session.library.saving.submit(lambda _: slow_disk.wait(10))
    user.mark("a-reel.mp4@0", key="Minus")
    actions.export_marks()
    user.choose_file(tmp_path / "marks.csv")
    slow_disk.set()
    user.settle()
    assert (tmp_path / "marks.csv").read_text().split() == ["shot,mark", "a-reel.mp4@0-1.2,unwanted"]
    actions.export_labels()
    user.choose_file(tmp_path / "labels.csv")
    user.settle()
    assert actions.said[1:] == ["The library has no labels to export."]
