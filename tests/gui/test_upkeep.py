import sqlite3
from contextlib import closing

import pytest
from PySide6.QtWidgets import QMessageBox

from shotseek.engine.library.backups import backups_of
from shotseek.engine.library.marks import load_marks, save_marks


def restore(user):
    user.until(lambda: user.window.findChild(QMessageBox))
    question = user.window.findChild(QMessageBox)
    assert "is damaged" in question.text() and "the backup of" in question.text()
    next(button for button in question.buttons() if button.text() == "Restore").click()
    user.until(lambda: user.window.status.line.text() == "Checked 16 videos. The library is sound.")
    user.settle()


@pytest.fixture
def mark(library):
    """It is in a backup."""
    save_marks(library, {(span := library.catalogue().span(4)): True})
    library.close()
    return span


def test_opening_an_emptied_library_offers_its_backup(blank, library, mark):
    (library.folder / "library.sqlite").write_bytes(b"")
    blank.session.open(library.folder)
    restore(blank)
    assert blank.wanted == [mark] and len(blank.listed()) == 18


def test_checking_offers_it_too_and_later_marks_stay(mark, user, library):
    user.mark("sink0.mp4")
    user.settle()
    with closing(sqlite3.connect(library.folder / "library.sqlite")) as connection, connection:
        connection.execute("INSERT INTO sources VALUES (99, 'of no video')")
    user.window.commands["check"].trigger()
    restore(user)
    assert user.wanted == [mark, user.span("sink0.mp4")] == list(load_marks(library))


def test_an_open_window_backs_up_its_changes_and_compacts(user, library):
    made = backups_of(library.folder)
    user.mark("rise0.mp4")
    user.session.library.backup_timer.timeout.emit()
    user.settle()
    with closing(sqlite3.connect(backups_of(library.folder)[0].path)) as backup:
        assert backups_of(library.folder) != made and backup.execute("SELECT count(*) FROM marks").fetchone() == (1,)
    user.session.library.api.remove("back0.mp4")
    user.window.commands["compact"].trigger()
    user.until(lambda: user.window.status.line.text().startswith("Gave back"))
    user.settle()
    user.mark("rise1.mp4")
    user.settle()
    assert len(user.listed()) == 17 and len(load_marks(library)) == 2
