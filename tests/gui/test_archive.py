import shutil

import pytest
from PySide6.QtCore import QPoint, Qt

from shotseek.engine.api import Library
from shotseek.engine.api.window.archive import watcher_of

_PLACES = {"rise0": "day 10/cam/a", "rise1": "day 2", "sink0": "day 2", "back4": ""}


@pytest.fixture
def keeper(blank, library, clips, tmp_path):
    """Four videos, in folders."""
    for name, place in _PLACES.items():
        (folder := tmp_path / "shoot" / place).mkdir(parents=True, exist_ok=True)
        shutil.copy(clips / f"{name}.mp4", folder)
    with Library(library.folder) as public:
        public.remove([each for each in clips.iterdir() if each.stem not in _PLACES])
        with public._stored.database.writing() as connection:
            for name, place in _PLACES.items():
                paths = (bytes(folder / f"{name}.mp4") for folder in (tmp_path / "shoot" / place, clips))
                connection.execute("UPDATE videos SET path = ? WHERE path = ?", (*paths,))
            connection.execute("UPDATE state SET revision = revision + 1")
    blank.session.open(library.folder)
    blank.until(lambda: blank.player.picture)
    blank.settle()
    return blank


def tree(user):
    user.settle()
    model = user.window.videos.model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def test_folders_narrow_the_lists_and_close(keeper):
    whole = ["All videos  4", "day 2  2", "rise1.mp4", "sink0.mp4", "day 10/cam/a  1", "rise0.mp4", "back4.mp4"]
    assert tree(keeper) == whole
    keeper.press("V", "Down")
    assert keeper.listed() == ["rise1", "sink0"]
    keeper.press("Down", "Down")
    assert keeper.listed() == ["sink0"]
    keeper.qtbot.mouseClick(keeper.window.videos.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(10, 35))
    assert (tree(keeper), keeper.listed()) == ([*whole[:2], *whole[4:]], ["rise1", "sink0"])
    keeper.press("Right")
    assert tree(keeper) == whole
    keeper.press("Up", "Return")
    keeper.session.browsing.look(sort="seconds", descending=True)
    keeper.settle()
    assert keeper.listed()[:2] == ["back4", "rise1"]


def test_typing_in_a_list_finds_a_name_and_changes_nothing(keeper):
    keeper.press("Plus", "T")
    keeper.type("soccer")
    keeper.press("Return", "N", "P")
    keeper.settle()
    history, query = keeper.session.library.history.count(), keeper.session.searches.query
    keeper.press("V")
    keeper.type("sink")
    assert (tree(keeper), keeper.listed()) == (["Videos found  1", "sink0.mp4"], ["sink0"])
    keeper.press("Escape")
    window = keeper.window
    for part in (window.videos, window.searches, window.bins, window.concepts.table):
        part.setFocus()
        keeper.type("soccer a0118 +-[]npy")
        keeper.press("Delete", "Escape")
    keeper.settle()
    assert (keeper.session.library.history.count(), keeper.session.searches.query) == (history, query)
    assert len(keeper.session.searches.all) == 2

    keeper.press("C")
    keeper.type("occ")
    keeper.press("Return")
    keeper.settle()
    assert keeper.browser.page is keeper.browser.results and keeper.listed() == ["back4"]  # with no training


def test_a_catalogue_is_searched_filtered_by_shown_and_undone(keeper, tmp_path):
    (table := tmp_path / "catalogue.csv").write_text(
        "File;Title;Rights\nrise1.mp4;<b>Harbour;CC BY\nsink0.mp4;Dune;All\n"
    )
    keeper.window.commands["import_catalogue"].trigger()
    keeper.choose_file(table)
    keeper.settle()
    keeper.press("V")
    keeper.type("harb")
    keeper.press("Return")
    assert tree(keeper)[1:] == ["rise1.mp4"]
    keeper.control("8")
    assert {"<b>Harbour", "CC BY", "h264", "160×120"} <= set(keeper.window.details.info.toPlainText().splitlines())
    keeper.window.finder.box.clear()
    keeper.settle()
    keeper.mark("sink0.mp4")
    keeper.add_condition("Rights", "contains", "cc")
    assert keeper.listed() == ["rise1"]
    keeper.press("Return")
    keeper.settle()
    assert keeper.listed() == ["rise1"]
    keeper.browser.top.filters.clear.click()
    for key, described in (("Z", 2), ("Z", 0), ("Y", 2)):
        keeper.control(key)
        keeper.settle()
        assert len(keeper.session.archive.inventory.descriptions) == described


def test_results_follow_the_ratings_that_they_are_filtered_by(keeper):
    keeper.press("Plus")
    keeper.press("Down", modifier=Qt.KeyboardModifier.ShiftModifier)
    keeper.press("3", modifier=Qt.KeyboardModifier.AltModifier)
    keeper.window.commands["pick_none"].trigger()
    keeper.add_condition("Rating", "from", "3")
    keeper.press("Return")
    keeper.settle()
    assert keeper.listed() == ["back4", "rise0"]
    with keeper.slow_disk():
        keeper.press("1", modifier=Qt.KeyboardModifier.AltModifier)
    assert keeper.listed() == ["rise0"]


def test_offline_footage_is_flagged_and_its_notices_go_when_it_is_relinked(keeper, tmp_path):
    window = keeper.window
    (tmp_path / "shoot").rename(tmp_path / "moved")
    keeper.session.open(keeper.stored.folder)
    keeper.until(window.offline.isVisible)
    window.commands["check"].trigger()
    keeper.settle()
    keeper.press("Down")
    keeper.until(lambda: keeper.player.problem)
    assert window.offline.message.text().startswith("4 videos are offline") and window.notice.isVisible()
    window.commands["relink"].trigger()
    keeper.choose_file(tmp_path / "moved" / "day 2")
    keeper.settle()
    assert window.offline.message.text().startswith("2 videos") and not window.notice.isVisible()
    window.offline.only.click()
    keeper.settle()
    assert keeper.listed() == ["back4", "rise0"]
    (tmp_path / "moved").rename(tmp_path / "shoot")
    (tmp_path / "moved").symlink_to(tmp_path / "shoot")
    keeper.session.offline.look()
    keeper.settle()
    keeper.until(lambda: keeper.player.picture)
    assert not window.offline.isVisible() and len(keeper.listed()) == 4


def test_what_arrives_in_a_watched_folder_is_added_and_the_rest_is_listed(keeper, clips, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    (folder / "call sheet.pdf").write_text("%PDF")
    keeper.window.commands["watch"].trigger()
    keeper.choose_file(folder)
    keeper.settle()
    assert "1 other file passed over" in keeper.window.status.line.text()
    keeper.window.commands["passed_over"].trigger()
    assert "call sheet.pdf" in keeper.window.notice.details.toPlainText()
    watching = keeper.session.watching
    watching.watcher = watcher_of(keeper.session.library.api, settling_seconds=0)
    watching.timer.setInterval(50)
    shutil.copy(clips / "back1.mp4", folder)
    keeper.until(lambda: "back1" in keeper.listed())
    keeper.window.commands["unwatch"].trigger()
    keeper.answer(str(folder))
    keeper.until(lambda: not watching.folders)
    assert keeper.session.library.api.archive.watched() == []
