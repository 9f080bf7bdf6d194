import json
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from footage import numbered, pitch, write_video
from PySide6.QtCore import QObject
from PySide6.QtMultimedia import QAudioFormat

from shotseek.engine.media.sound import SAMPLE_RATE
from shotseek.gui.state.playback import sound_output, speaker

SECONDS = 40  # of a tone: longer than the process can take to start


class Device:
    """See sound_device.py."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        monkeypatch.setattr(speaker, "_ARGUMENTS", [str(Path(__file__).parents[1] / "sound_device.py"), str(folder)])
        monkeypatch.setattr(speaker, "_REST_MILLISECONDS", 10)

    def played(self):
        return sorted(self.folder.glob("*-*"))

    def hang(self, put_up_with):
        (self.folder / "hang").write_text(str(put_up_with))

    def has_hung(self):
        return (self.folder / "hung").exists()


def samples(file):
    data = file.read_bytes()
    return np.frombuffer(data[: len(data) // 4 * 4], np.int16)[::2]


def process_of(file):
    return int(file.stem.split("-")[1])


@pytest.fixture
def device(tmp_path_factory, monkeypatch):
    return Device(tmp_path_factory.mktemp("device"), monkeypatch)


@pytest.fixture(scope="module")
def tone(tmp_path_factory):
    """It rises in its last second."""
    path = tmp_path_factory.mktemp("tone") / "tone.mp4"
    return write_video(path, numbered(SECONDS), rate=1, tone=lambda time: 400 + 400 * (time > SECONDS - 1))


@pytest.fixture
def playing(qtbot, device, tone):
    """Plays the tone, and gives a way to wait until so many outputs have had its end."""
    parent = QObject()
    made = speaker.Speaker(parent)

    def has_ended(file):
        heard = samples(file)[-SAMPLE_RATE:]
        return len(heard) == SAMPLE_RATE and pitch(heard[: SAMPLE_RATE // 50]) == 800

    def wait(count):
        qtbot.waitUntil(lambda: len(files := device.played()) == count and has_ended(files[-1]), timeout=60_000)
        return device.played()[-1]

    yield lambda: made.play(tone, 0, SECONDS), wait
    made.close()


def test_the_shots_own_sound_reaches_the_output_unless_muted_and_stops_with_it(device, user):
    frames = []
    user.press("Down")
    user.player.picture_changed.connect(lambda: frames.append(user.frame()))
    user.press("M", "Space")
    user.until(lambda: len(frames) > 3)
    unmuted = time.monotonic()
    user.press("M")
    user.until(lambda: any(len(samples(file)) > 0.5 * SAMPLE_RATE for file in device.folder.glob("*.done")))
    user.press("K")
    user.until(lambda: not list(device.folder.glob("*.raw")))
    longest = max(map(samples, device.played()), key=len)
    assert len(longest) <= SAMPLE_RATE  # the shot lasts a second, between a lower tone and a higher
    assert [pitch(part) for part in (longest[:2400], longest[-2400:])] == [800, 800]
    assert float(device.played()[0].name.split("-")[0]) > unmuted


def test_sound_that_starts_late_joins_the_picture_where_it_is(device, playing):
    play, wait = playing
    (device.folder / "slow").touch()
    before = time.monotonic()
    play()
    asked = time.monotonic()
    file = wait(1)
    opened, skipped = float(file.name.split("-")[0]), SECONDS - len(samples(file)) / SAMPLE_RATE
    assert 0.3 < opened - asked - 0.1 < skipped < time.monotonic() - before


def test_sound_comes_back_after_its_device_hangs_and_after_its_process_is_killed(device, playing, caplog):
    play, wait = playing
    device.hang(put_up_with=0.5)
    play()
    second = wait(2)
    psutil.Process(process_of(second)).kill()
    wait(3)
    assert device.has_hung() and len(set(map(process_of, device.played()))) == 3
    assert "The sound stopped" in caplog.text


def test_the_window_plays_on_and_closes_while_the_device_hangs(device, user):
    device.hang(put_up_with=600)
    user.press("Space")
    user.until(device.has_hung)
    for _ in range(2000):  # more cues than a pipe holds
        user.player._start_sound()
    user.press("Down")
    user.until(lambda: (user.frame() or 0) > 35)
    user.window.close()
    assert not psutil.pid_exists(process_of(device.played()[-1]))


def test_the_real_process_takes_a_cue_and_ends_with_the_window(tone):
    cue = json.dumps(speaker.SoundCue(str(tone), 0, 0, 0))
    done = subprocess.run([sys.executable, *speaker._ARGUMENTS], input=f"{cue}\n", text=True, timeout=60)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("kind", "stored", "zero", "unit", "channels"),
    [
        ("Float", "f4", 0, 1, 6),
        ("Int32", "i4", 0, 2**31, 2),
        ("Int16", "i2", 0, 2**15, 1),
        ("UInt8", "u1", 128, 128, 2),
    ],
)
def test_a_device_that_refuses_our_format_is_given_its_own(tone, kind, stored, zero, unit, channels):
    own = QAudioFormat()
    own.setSampleRate(22_050)
    own.setChannelCount(channels)
    own.setSampleFormat(getattr(QAudioFormat.SampleFormat, kind))
    device = SimpleNamespace(isFormatSupported=lambda layout: layout == own, preferredFormat=lambda: own)
    cue = speaker.SoundCue(str(tone), 1, 2, time.monotonic() + 3600)
    data = b"".join(sound_output._in_step(cue, sound_output.format_for(device)))
    heard = (np.frombuffer(data, stored).reshape(22_050, channels).astype(float) - zero) / unit
    assert pitch(heard[:, 0] - heard[:, 0].mean(), 22_050) == 400
    assert 0.2 < heard[:, 0].max() < 0.5 and not heard[:, 2:].any()
