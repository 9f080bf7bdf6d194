import numpy as np
import pytest
from footage import numbered, pitch, write_video
from PySide6.QtCore import QObject

from shotseek.engine.indexing.indexer import index_footage
from shotseek.gui.state.playback import speaker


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


def test_the_shots_own_sound_reaches_the_output_unless_muted(user, seen, monkeypatch):
    sinks = []

    class Sink(QObject):
        data = b""

        def start(self):
            sinks.append(self)
            return self

        def reset(self):
            pass

        def bytesFree(self):
            return 4096

        def write(self, data):
            self.data += data[:1000]
            return len(data[:1000])

    monkeypatch.setattr(speaker, "open_sink", Sink)
    user.press("M", "Space")
    user.until(lambda: len(seen) > 3)
    assert sinks == []
    user.press("M")
    user.until(lambda: any(len(sink.data) == 48_000 * 4 for sink in sinks))
    user.press("K")
    whole = next(sink.data for sink in sinks if len(sink.data) == 48_000 * 4)
    assert pitch(np.frombuffer(whole, np.int16)[::2]) == 800


def test_a_missing_video_is_named_and_can_still_be_marked(blank, empty_library, tmp_path):
    path = write_video(tmp_path / "gone.mp4", numbered(20))
    index_footage(empty_library, [path])
    path.unlink()
    blank.session.open(empty_library.folder)
    blank.until(lambda: "gone.mp4: no such file" in blank.player.problem)
    blank.press("Space", "Right", "Minus")
    assert (blank.player.rate, list(blank.session.search.current.marks.values())) == (0, [False])
