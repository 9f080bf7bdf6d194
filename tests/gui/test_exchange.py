import json

from PySide6.QtCore import Qt

from shotseek.engine.library.coding import load_coding
from shotseek.gui.panes.exchange.export_dialog import CodingExportDialog
from shotseek.gui.panes.exchange.import_dialog import ImportDialog


def observation(file):
    return {"file": {"1": [file]}, "events": [[time, "Hen", "Walk", "", ""] for time in (0.2, 0.6)]}


def test_a_project_is_previewed_imported_undone_and_exported(user, tmp_path):
    observations = {"here": observation("/old/rise0.avi"), "<b>away": observation("/old/away.avi")}
    project = {"behaviors_conf": {"0": {"code": "Walk", "type": "State event"}}, "observations": observations}
    (path := tmp_path / "hens.boris").write_text(json.dumps(project))

    def ask():
        user.window.commands["import_labels"].trigger()
        user.choose_file(path)
        user.settle()
        return next(each for each in user.window.findChildren(ImportDialog) if each.isVisible())

    dialog = ask()
    here, away = map(dialog.parts.topLevelItem, range(2))
    assert (here.text(2), here.checkState(0)) == ("rise0.mp4", Qt.CheckState.Checked)
    assert (away.text(2), away.checkState(0)) == ("Left out: the library has no away.avi", Qt.CheckState.Unchecked)
    dialog.fully_coded.click()
    user.settle()
    assert dialog.summary.text() == "It adds 1 event of 1 behaviour in 1 video." and not load_coding(user.stored).labels
    dialog.proceed.click()
    user.settle()
    first = load_coding(user.stored)
    assert dict(first.labels) == {user.span("rise0.mp4@0.2-0.6"): {"hen: walk"}}
    assert list(first.absences) == [user.span("rise0.mp4")]

    dialog = ask()
    assert not dialog.proceed.isEnabled()
    dialog.video.setCurrentText("sink0.mp4")
    user.settle()
    assert "Choose the one" in dialog.summary.text()
    dialog.parts.topLevelItem(1).setCheckState(0, Qt.CheckState.Checked)
    user.settle()
    dialog.proceed.click()
    user.settle()
    assert user.span("sink0.mp4@0.2-0.6") in load_coding(user.stored).labels
    user.session.library.history.undo()
    user.settle()
    assert load_coding(user.stored) == first

    user.window.commands["export_coding"].trigger()
    user.window.findChild(CodingExportDialog).accept()
    user.choose_file(tmp_path / "out")
    user.settle()
    events = json.loads((tmp_path / "out.boris").read_text())["observations"]["rise0"]["events"]
    assert events == observations["here"]["events"]
