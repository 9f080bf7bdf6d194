from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from footage import SIZE, number_of, numbered, pitch, scenery, write_video

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.sound import sound


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "libx264"), ("a.ts", "libx264"), ("a.mkv", "libx264"), ("a.mpg", "mpeg2video"), ("a.avi", "mpeg4")],
)
def test_a_seek_returns_the_frame_asked_for(tmp_path, name, codec):
    with VideoReader(write_video(tmp_path / name, numbered(100), codec=codec, g="24", bf="2")) as reader:
        frames = [(frame.start, frame.end) for frame in reader.frames()]
        assert len(frames) == 100
        assert (frames[0][0], frames[-1][1] * reader.time_base) == (0, 4)
        for number in (99, 0, 47, 48, 49, 1, 72, 23):
            for time in (frames[number][0], frames[number][1] - 1):
                frame = next(reader.frames(time))
                assert (number_of(reader.picture(frame, SIZE)), frame.start) == (number, frames[number][0])


def test_times_come_from_timestamps_and_start_at_zero(tmp_path):
    times = [5000, 5040, 5050, 5500, 5520, 7000]
    with VideoReader(write_video(tmp_path / "a.mkv", numbered(6), times=times)) as reader:
        assert [frame.start * reader.time_base * 1000 for frame in reader.frames()] == [time - 5000 for time in times]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_pictures_stand_upright(tmp_path, degrees, mirrored):
    def turn(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    expected = np.rot90(scenery(0), degrees // 90)[:, :: -1 if mirrored else 1]
    with VideoReader(write_video(tmp_path / "a.mp4", [scenery(0)] * 2, prepare=turn)) as reader:
        size = reader.geometry.width, reader.geometry.height
        assert size == expected.shape[1::-1]
        assert np.abs(reader.picture(next(reader.frames()), size) - expected.astype(int)).mean() < 8


def test_the_size_is_the_displayed_one(tmp_path):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    with VideoReader(write_video(tmp_path / "a.mp4", numbered(2), prepare=stretch)) as reader:
        assert (reader.geometry.width, reader.geometry.height) == (240, 120)


def test_a_still_with_a_percent_sign_in_its_name_is_one_frame(tmp_path):
    cv2.imwrite(str(tmp_path / "100%d.png"), scenery(0))
    with VideoReader(tmp_path / "100%d.png") as reader:
        assert [np.array_equal(reader.picture(frame, SIZE), scenery(0)) for frame in reader.frames()] == [True]


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"not a video" * 99, "damaged"), (None, "no such")])
def test_an_unreadable_file_gives_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(UnreadableVideoError, match=cause):
        VideoReader(tmp_path / "a.mp4")


def test_sound_is_exactly_that_of_the_range(clips):
    samples = np.concatenate(list(sound(clips / "a-reel.mp4", 1.2, 2.2)))
    assert samples.shape == (48_000, 2)
    assert [round(pitch(part), -2) for part in (samples[:2400, 0], samples[-2400:, 1])] == [800, 800]


def test_a_silent_video_has_no_sound(clips):
    with av.open(str(clips / "rise0.mp4")) as container:
        assert not container.streams.audio
    assert list(sound(clips / "rise0.mp4", 0, 1)) == []


@pytest.mark.parametrize(
    ("name", "options"), [("a.avi", ""), ("a.avi", "open-gop=1"), ("a.asf", ""), ("a.mxf", ""), ("a.h264", "")]
)
def test_b_frames_keep_their_order_where_the_file_does_not_time_them(tmp_path, name, options):
    with VideoReader(write_video(tmp_path / name, numbered(30), g="12", **{"x264-params": options})) as reader:

        def seen(frame):
            return number_of(reader.picture(frame, SIZE)), *(
                t * reader.time_base * 25 for t in (frame.start, frame.end)
            )

        assert list(map(seen, reader.frames())) == [(number, number, number + 1) for number in range(30)]
        for number in (29, 0, 11, 12, 13, 28, 24):
            assert seen(next(reader.frames(int(number / reader.time_base / 25)))) == (number, number, number + 1)


@pytest.mark.parametrize("name", ["a.mkv", "a.mov"])
def test_timecode_is_read_in_either_case(tmp_path, name):
    path = write_video(tmp_path / name, numbered(2), prepare=lambda s: s.metadata.update(timecode="10:00:00:05"))
    with VideoReader(path) as reader:
        assert reader.timecode == "10:00:00:05"
