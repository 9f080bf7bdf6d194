from PySide6.QtWidgets import QMessageBox

from shotseek.engine.library.coding import load_coding


def test_a_model_is_imported_followed_exported_shown_removed_and_undone(user, model_file, tmp_path):
    commands, segmenting = user.window.commands, user.session.segmenting

    def run(command, path=None):
        commands[command].trigger()
        if path:
            user.choose_file(path)
        user.settle()

    run("segment")
    assert not segmenting.segments
    run("import_model", model_file)
    found = segmenting.segments.in_videos[user.span("sink3.mp4").video_id]
    assert max(found, key=lambda each: each.span.end - each.span.start).label == "sink"
    assert 'The imported model "takes" is in use.' in segmenting.segments.notices

    run("export_model", tmp_path / "again")
    assert (tmp_path / "again.shotseek-model").stat().st_size == model_file.stat().st_size

    run("imported_model")
    box = user.window.findChild(QMessageBox)
    assert "rise: 5 bouts" in box.text()
    next(each for each in box.buttons() if "Remove" in each.text()).click()
    user.settle()
    assert not load_coding(user.stored).model and not segmenting.segments
    run("undo")
    assert load_coding(user.stored).model.name == "takes" and segmenting.segments
    run("undo")
    assert not load_coding(user.stored).model and not load_coding(user.stored).ethogram
