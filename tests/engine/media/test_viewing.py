"""Large pictures, as the player reads them. The limit is lowered, so that a small one will do."""

from itertools import islice
from types import SimpleNamespace

import pytest
from footage import number_of, numbered, write_video

from shotseek.engine.errors import CancelledError
from shotseek.engine.media import coded_track, hardware
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.viewing import Viewing
from shotseek.engine.progress import Progress

FRAMES = 60
CODECS = {
    "libx264": {"x264-params": "bframes=3:b-adapt=0:scenecut=0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=error:scenecut=0"},
}


@pytest.fixture(scope="module", params=CODECS)
def video(request, tmp_path_factory):
    """Frame 21 is held for two seconds."""
    times = [40 * number + 2000 * (number > 21) for number in range(FRAMES)]
    path = tmp_path_factory.mktemp("viewing") / "long-gop.mp4"
    return write_video(path, numbered(FRAMES), times=times, codec=request.param, **CODECS[request.param])


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch):
    monkeypatch.setattr(coded_track, "LARGE_PIXELS", 0)
    monkeypatch.setattr(hardware, "_failed", set())


def shown(reader, start, count=None):
    frames = islice(reader.frames(start), count)
    return [(number_of(reader.picture(frame, (160, 120))), frame.start, frame.end) for frame in frames]


def test_a_seek_decodes_less_and_lands_on_the_very_frame(video, monkeypatch):
    with VideoReader(video) as plain:
        every = shown(plain, 0)
    decoded, decode = [], coded_track.CodedTrack._decode_packet
    monkeypatch.setattr(
        coded_track.CodedTrack, "_decode_packet", lambda *given: (found := decode(*given), decoded.extend(found))[0]
    )
    with VideoReader(video, threads=2, viewing=Viewing(lambda: False, lambda: None)) as reader:
        for number, _, end in every:
            decoded.clear()
            assert shown(reader, end - 1, 3) == every[number : number + 3]
    assert len(decoded) < 0.7 * FRAMES


def test_a_late_player_gets_fewer_frames_that_still_fill_the_time(video):
    with VideoReader(video) as plain:
        every = shown(plain, 0)
    with VideoReader(video, end=every[-1][2], viewing=Viewing(lambda: True, lambda: None)) as reader:
        numbers, starts, ends = zip(*shown(reader, every[5][1]), strict=True)
    assert numbers[0] == 5 and len(numbers) < 0.7 * FRAMES
    assert starts == tuple(every[number][1] for number in numbers)
    assert ends == (*starts[1:], every[-1][2])


def test_a_seek_can_be_given_up_and_another_made(video):
    wanted = [Progress()]
    with VideoReader(video, viewing=Viewing(lambda: False, lambda: wanted[0].check())) as reader:
        wanted[0].cancel()
        with pytest.raises(CancelledError):
            shown(reader, 1000)
        wanted[0] = Progress()
        assert [each[0] for each in shown(reader, 0)] == list(range(FRAMES))


def test_a_device_that_is_not_there_is_asked_once_and_done_without(video, monkeypatch):
    asked, make = [], hardware.HWAccel
    monkeypatch.setattr(hardware, "HWAccel", lambda kind: asked.append(kind) or make(kind, device="99"))
    for _ in range(2):
        with VideoReader(video, viewing=Viewing(lambda: False, lambda: None)) as reader:
            assert [each[0] for each in shown(reader, 0)] == list(range(FRAMES))
    assert len(asked) == len(set(asked))


def test_a_device_that_gives_a_frame_is_kept_and_only_for_viewing(video, monkeypatch):
    opened, open_container, device = [], coded_track.open_container, SimpleNamespace()
    monkeypatch.setattr(coded_track, "devices_for", lambda _: [device])
    monkeypatch.setattr(coded_track, "open_container", lambda path, own: opened.append(own) or open_container(path))
    VideoReader(video, for_analysis=True).close()
    assert opened == [None]
    with VideoReader(video, viewing=Viewing(lambda: False, lambda: None)) as reader:
        assert shown(reader, 0, 1)[0][0] == 0 and opened[-1] is device
