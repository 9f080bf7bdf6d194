from PySide6.QtCore import Qt

from shotseek.engine.library.marks import load_marks


def ends(user):
    """Of the reel's shots, in frames."""
    user.settle()
    user.settle()  # the new shots are read once the edit is done
    shots = map(user.session.library.catalogue.shot, user.session.library.catalogue.rows_of(user.player.video.id))
    return [round(shot.end * 25) for shot in shots]


def go_to_frame(user, number):
    user.until(lambda: user.player.picture)
    user.player.seek(user.player.video.track.ticks(number / 25))
    user.until(lambda: user.frame() == number)


def test_a_shot_is_split_with_its_mark_and_all_is_undone(user):
    user.press("Plus")
    go_to_frame(user, 12)
    user.press("S")
    assert ends(user) == [12, 30, 55, 90]
    user.until(lambda: user.frame() == 12)
    assert user.browser.page.position == 1 and len(user.wanted) == 2
    user.control("Z")
    assert ends(user) == [30, 55, 90] and user.wanted == [user.span("a-reel.mp4@0")]
    user.control("Y")
    assert ends(user) == [12, 30, 55, 90]
    user.control("Z")
    ends(user)
    user.control("Z")
    user.settle()
    assert not load_marks(user.stored)


def test_boundaries_are_moved_nudged_and_merged(user):
    user.press("Down")
    go_to_frame(user, 36)
    user.press("BracketLeft")
    assert ends(user) == [36, 55, 90]
    go_to_frame(user, 49)
    user.press("BracketRight")
    assert ends(user) == [36, 50, 90]
    user.until(lambda: user.player.picture)
    user.press("Right", "Right", modifier=Qt.KeyboardModifier.AltModifier)
    assert ends(user) == [36, 52, 90]
    user.until(lambda: user.frame() == 51)
    user.press("S", modifier=Qt.KeyboardModifier.ShiftModifier)
    assert ends(user) == [36, 90]


def test_an_edit_that_cannot_be_made_says_why(user):
    user.press("S")
    assert ends(user) == [30, 55, 90]
    assert "already begins" in user.window.notice.message.text()
    assert not user.window.commands["undo"].isEnabled()


def test_an_edit_leaves_the_player_where_the_user_has_gone_and_outlasts_closing(user, library):
    go_to_frame(user, 12)
    user.press("S", "Down", "Down")
    assert ends(user) == [12, 30, 55, 90] and user.player.span == user.span("a-reel.mp4@3")
    go_to_frame(user, 70)
    user.press("S")
    user.window.close()
    assert len(library.catalogue().shots) == 20
