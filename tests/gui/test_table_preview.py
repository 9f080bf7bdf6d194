from PySide6.QtCore import Qt

from shotseek.engine.library.labels import load_labels
from shotseek.gui.panes.exchange.table_dialog import TableDialog


def preview(user, command, path):
    user.window.commands[command].trigger()
    user.choose_file(path)
    user.settle()
    return next(each for each in user.window.findChildren(TableDialog) if each.isVisible())


def choose(user, box, text):
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchCaseSensitive))
    user.settle()


def test_columns_and_the_encoding_are_chosen_with_the_table_in_sight(user, tmp_path):
    (path := tmp_path / "t.csv").write_bytes("Film;Od;Do;<b>Co\na-reel.mp4;0:00.5;0:01;łódź\n".encode("cp1250"))
    dialog = preview(user, "import_labels", path)
    assert not dialog.proceed.isEnabled() and dialog.table.item(0, 0).text() == "a-reel.mp4"
    choose(user, dialog.columns["shot"], "Film")
    choose(user, dialog.columns["concept"], "<b>Co")
    assert 'times under "Od" and "Do"' in dialog.verdict.toPlainText() and not dialog.proceed.isEnabled()
    assert "--" not in dialog.verdict.toPlainText() and dialog.table.item(0, 3).text() != "łódź"
    choose(user, dialog.columns["start"], "Od")
    choose(user, dialog.columns["end"], "Do")
    choose(user, dialog.encoding, "cp1250")
    assert dialog.table.item(0, 3).text() == "łódź" and dialog.table.horizontalHeaderItem(1).text() == "Od\n→ start"
    assert not load_labels(user.stored)
    user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    user.settle()
    assert load_labels(user.stored) == {user.span("a-reel.mp4@0.5-1"): {"łódź"}}


def test_a_column_can_be_said_to_be_no_time_and_cancelling_imports_nothing(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("video,mark,seen\nrise0.mp4,yes,14:30:00\n")
    for key, wanted in ((Qt.Key.Key_Escape, []), (Qt.Key.Key_Return, [user.span("rise0.mp4")])):
        dialog = preview(user, "import_marks", path)
        assert not dialog.proceed.isEnabled()
        choose(user, dialog.columns["start"], "None")
        user.qtbot.keyClick(dialog, key)
        user.settle()
        assert user.wanted == wanted


def test_subtitles_that_are_not_unicode_are_shown_first(user, tmp_path):
    (path := tmp_path / "rise0.srt").write_bytes("1\n00:00:00,000 --> 00:00:01,000\nżółć\n".encode("cp1250"))
    dialog = preview(user, "import_subtitles", path)
    choose(user, dialog.encoding, "cp1250")
    assert dialog.table.item(0, 0).text() == "żółć" and not dialog.columns
    dialog.proceed.click()
    user.settle()
    assert [row["text"] for row in user.session.library.api.transcript("rise0.mp4")] == ["żółć"]
