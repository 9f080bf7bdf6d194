"""Boxes, zones, examples from outside, the line and copies, in the window."""

import shutil

import cv2
import pytest
from footage import action, write_video
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from wide_scenes import PLACES, SCENES, WIDE, place_of

from shotseek.gui.panes.timeline.rows import Waveform
from shotseek.gui.state.pictures import to_image
from shotseek.gui.widgets.pictures import FOUND


@pytest.fixture
def user_of_wide(blank, wide):
    blank.session.open(wide.folder)
    blank.until(lambda: blank.player.picture)
    return blank


def on_screen(user, x, y):
    screen = user.window.viewer.picture
    user.until(lambda: user.player.picture and user.window.boxes.actors)
    screen.repaint()
    picture = screen.outlines.picture
    return QPointF(picture.x() + x / WIDE[0] * picture.width(), picture.y() + y / WIDE[1] * picture.height()).toPoint()


def drag_around(user, place):
    screen, (x, y) = user.window.viewer.picture, PLACES[place]
    user.qtbot.mousePress(screen, Qt.MouseButton.LeftButton, pos=on_screen(user, x - 25, y - 25))
    user.qtbot.mouseRelease(screen, Qt.MouseButton.LeftButton, pos=on_screen(user, x + 45, y + 45))


def shows(widget, colour):
    image = widget.grab().toImage()
    return any(image.pixel(x, y) == colour.rgb() for y in range(0, image.height(), 3) for x in range(image.width()))


def test_an_actor_is_clicked_or_boxed_marked_found_and_shown(user_of_wide):
    user, (first, second) = user_of_wide, [name for name in SCENES if "a" in name][:3:2]
    user.go_to(f"scene {first}.mp4")
    x, y = PLACES[first.index("a")]
    user.qtbot.mouseClick(user.window.viewer.picture, Qt.MouseButton.LeftButton, pos=on_screen(user, x + 10, y + 10))
    assert not user.player.rate
    user.press("Plus")
    user.go_to(f"scene {second}.mp4")
    assert not user.player.region
    drag_around(user, second.index("a"))
    user.press("Plus", "Return")
    user.settle()
    marks = user.session.library.api.saved_search().marks()
    assert [place_of(row["box"]) for row in marks] == [first.index("a"), second.index("a")]
    user.until(lambda: user.listed() and user.session.results.trail(user.player.span) and user.player.picture)
    assert all("a" in name.removeprefix("scene") for name in user.listed()[:6])
    user.press("Down", "Down")
    user.until(lambda: shows(user.window.viewer.picture, FOUND))
    user.press("Up", "E")
    assert user.player.aimed in user.wanted
    user.press("X", "Delete")
    assert len(user.wanted) == 1
    user.control("Z")
    assert len(user.wanted) == 2


def test_a_zone_is_drawn_kept_and_taken_away(user_of_wide):
    user = user_of_wide
    user.go_to(f"scene {SCENES[0]}.mp4")
    user.press("B", "Plus")
    drag_around(user, 2)
    user.press("Z", "Return")
    user.settle()
    assert {name[-3:] for name in user.listed()} == {name for name in SCENES if name[2] != "-"}
    user.press("Z")
    user.settle()
    assert user.session.library.api.saved_search().settings.zone is None and len(user.listed()) > len(SCENES)


def test_a_dropped_clip_and_a_pasted_picture_become_examples_and_no_footage(user, tmp_path):
    shots, data = user.browser.everything.shots.count, QMimeData()
    data.setUrls([QUrl.fromLocalFile(write_video(tmp_path / "mine.mp4", action("sink", 99)))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.description.dropEvent(QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, data, *keys))
    user.until(lambda: user.browser.page is user.browser.results and user.listed())
    assert {name[:4] for name in user.listed()[:5]} == {"sink"} and len(user.listed()) == shots
    user.press("N")
    QGuiApplication.clipboard().setImage(to_image(cv2.resize(next(action("back", 32)), (320, 240))))
    user.control("V")
    user.until(lambda: user.wanted and user.browser.page is user.browser.results and user.listed())
    assert user.listed()[0] == "back2" and user.browser.everything.shots.count == shots
    user.control("Z")
    assert not user.wanted


def test_the_list_has_an_end_and_copies_fold_and_open(user, clips, tmp_path):
    user.session.indexing.add_footage([shutil.copy(clips / "rise3.mp4", tmp_path / "again.mp4")], whole_files=True)
    user.settle()
    user.mark("rise0.mp4", "rise1.mp4", "rise2.mp4")
    user.press("Return")
    user.settle()
    page = user.browser.results
    assert page.line == 5 and "About 3 more probably match." in user.browser.notes.note.text()
    (folded,) = [position for position in range(5) if page.shots.entry(position).copies]
    page.select(folded)
    user.click(page.viewport(), page.row_layout(folded).copies.center())
    assert set(user.listed()[folded : folded + 2]) == {"rise3", "again"} and page.line == 6
    user.press("C", modifier=Qt.KeyboardModifier.ShiftModifier)
    assert page.line == 5


def test_the_timeline_shows_the_sound_of_a_video_that_has_any(blank, noisy):
    def has_waveform():
        return any(isinstance(row, Waveform) for row in blank.window.timeline.view.rows)

    blank.session.open(noisy.folder)
    blank.until(has_waveform)
    assert not blank.window.timeline.view.grab().isNull()
    blank.go_to("silent.mp4")
    blank.settle()
    assert not has_waveform()


def test_an_actor_in_a_long_take_is_marked_for_their_time_and_a_zone_is_undone(user_of_wide):
    user = user_of_wide
    user.go_to("take.mp4")
    user.until(lambda: user.window.boxes.actors)
    user.press("B", "Plus")
    drag_around(user, 1)
    user.press("Z")
    user.settle()
    (mark,) = user.session.library.api.saved_search().marks()
    assert mark["box"] and 5 < mark["end"] - mark["start"] < 15 and user.session.searches.settings.zone
    user.control("Z")
    assert not user.session.searches.settings.zone and len(user.wanted) == 1
