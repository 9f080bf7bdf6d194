import time

import numpy as np
import pytest
from camera_files import write_sequence
from footage import numbered, write_video
from PySide6.QtWidgets import QInputDialog

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.media import coded_track
from shotseek.engine.media.reader import VideoReader


@pytest.fixture
def seen(user):
    """On the reel's middle shot, frames 30 to 54, with a list of the frames shown from here on."""
    user.press("Down")
    user.until(lambda: user.frame() == 30)
    frames = []
    user.player.picture_changed.connect(lambda: frames.append(user.frame()))
    return frames


@pytest.mark.parametrize(("key", "way"), [("Space", 1), ("L", 1), ("J", -1)])
def test_playing_loops_inside_the_shot(user, seen, key, way):
    user.press(key)
    user.until(lambda: (way * np.diff(seen) < 0).sum() >= 2)
    assert 30 <= min(seen) <= max(seen) <= 54
    assert (way * np.diff(seen) > 0).mean() > 0.6
    user.press("K")
    count = len(seen)
    user.qtbot.wait(150)
    assert len(seen) == count


def test_arrows_step_one_frame_and_come_round_at_the_ends(user, seen):
    for key, frame in (("Right", 31), ("Right", 32), ("Left", 31), ("Left", 30), ("Left", 54), ("Right", 30)):
        user.press(key)
        user.until(lambda frame=frame: user.frame() == frame)
    assert set(seen) == {30, 31, 32, 54}


def test_quick_presses_are_all_counted(user, seen):
    user.press(*["Right"] * 9, "Left", "Left", "Right")
    user.until(lambda: user.frame() == 38)
    user.qtbot.wait(200)
    assert user.frame() == 38


def test_l_again_plays_faster(user):
    user.press("L", "L", "L")
    assert user.player.rate == 4
    user.press("J")
    assert user.player.rate == -1


def test_a_missing_video_is_named_and_can_still_be_marked(blank, empty_library, tmp_path):
    path = write_video(tmp_path / "gone.mp4", numbered(20))
    index_footage(empty_library, [path])
    path.unlink()
    blank.session.open(empty_library.folder)
    blank.until(lambda: "gone.mp4: no such file" in blank.player.problem)
    blank.press("Space", "Right", "Minus")
    assert (blank.player.rate, list(blank.session.searches.current.marks.values())) == (0, [False])


def test_a_sequence_is_added_at_a_typed_rate_and_plays(user, tmp_path):
    paths = write_sequence(tmp_path / "frames", numbers=range(1, 9))
    user.window.commands["add_sequence"].trigger()
    user.choose_file(paths[3])
    (asked,) = [each for each in user.window.findChildren(QInputDialog) if each.isVisible()]
    asked.setTextValue("fast")
    asked.accept()
    user.answer("16")
    user.until(lambda: "run_0001" in user.listed())
    user.settle()
    user.go_to("run_0001.png")
    user.until(lambda: user.player.video.path == paths[0] and user.frame() == 0)
    assert user.player.video.track.rate == 16
    user.press("Space")
    user.until(lambda: user.frame() == 7)


def test_a_slow_decoder_leaves_frames_out_and_a_pause_steps_by_single_ones_again(user, seen, monkeypatch):
    monkeypatch.setattr(coded_track, "LARGE_PIXELS", 0)
    picture = VideoReader.picture
    monkeypatch.setattr(VideoReader, "picture", lambda *given: time.sleep(0.06) or picture(*given))
    user.player.seek(user.player.span.start)
    user.press("Space")
    user.until(lambda: user.player.picture.end - user.player.picture.start > user.player.video.track.ticks(0.06))
    user.press("K")
    paused = user.frame()
    user.press("Right")
    user.until(lambda: user.frame() != paused)
    assert user.frame() == paused + 1
