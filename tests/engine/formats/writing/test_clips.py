from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from footage import SIZE, number_of, numbered, pitch, scenery, write_video

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.clips import write_clip
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span


def described(path):
    """The video as a library would hold it, and the edges of its frames."""
    with VideoReader(path) as reader:
        edges = [0, *(frame.end for frame in reader.frames())]
        size = reader.geometry.width, reader.geometry.height
        track = Track(reader.time_base, reader.origin, edges[-1], *size, reader.rate, reader.timecode)
    return Video(1, SourceFile.of(path), track), edges


def cut(video, start, end, **options):
    """The clip's pictures, their times, and its length, as FFmpeg reads them."""
    path = video.path.with_name("clip.part")
    write_clip(video, Span(1, start, end), path, Progress(), **options)
    with av.open(path) as clip:
        frames, stream = list(clip.decode(video=0)), clip.streams.video[0]
        pictures = [frame.to_ndarray(format="bgr24") for frame in frames]
        return pictures, [frame.time for frame in frames], float(stream.duration * stream.time_base)


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [
        ("film.mkv", Fraction(24000, 1001), {}),
        ("pal.avi", 25, {"codec": "mpeg4"}),
        ("ntsc.ts", Fraction(30000, 1001), {"g": "12"}),
    ],
)
def test_a_clip_has_exactly_the_frames_of_its_range(tmp_path, name, rate, options):
    video, edges = described(write_video(tmp_path / name, numbered(40), rate=rate, **options))
    for first, end in [(0, 1), (17, 29), (31, 40)]:
        pictures, times, length = cut(video, edges[first], edges[end])
        assert list(map(number_of, pictures)) == list(range(first, end))
        assert [*times, length] == pytest.approx(np.arange(end - first + 1) / float(rate), abs=0.0015)


def test_a_range_between_frames_moves_to_the_nearest(tmp_path):
    video, _ = described(write_video(tmp_path / "a.mp4", numbered(12)))
    for start, end, numbers in [(0.05, 0.19, [1, 2, 3, 4]), (0.07, 0.17, [2, 3]), (0.075, 0.085, [2])]:
        assert list(map(number_of, cut(video, *map(video.track.ticks, (start, end)))[0])) == numbers


def test_variable_rate_keeps_its_times_and_a_held_frame_is_cut_short(tmp_path):
    stamps = [0, 40, 80, 90, 200, 240, 3000, 3040]
    video, edges = described(write_video(tmp_path / "a.mkv", numbered(8), times=stamps))
    pictures, times, length = cut(video, edges[2], edges[6])
    assert list(map(number_of, pictures)) == [2, 3, 4, 5]
    assert [*times, length] == pytest.approx([0, 0.01, 0.12, 0.16, 2.92])
    pictures, _, length = cut(video, 1000, 2000)
    assert (list(map(number_of, pictures)), length) == ([5], 1)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_the_sound_is_the_ranges_own(tmp_path, name):
    video, edges = described(
        write_video(tmp_path / name, numbered(40), tone=lambda t: 400 * (1 + (t >= 0.6) + (t >= 1)))
    )
    cut(video, edges[15], edges[25])
    with av.open(tmp_path / "clip.part") as clip:
        stream = clip.streams.audio[0]
        assert stream.duration * stream.time_base == pytest.approx(0.4, abs=0.002)
        samples = np.concatenate([frame.to_ndarray()[0] for frame in clip.decode(stream)])[:19_200]
    slack = 0 if name == "a.mp4" else 1200  # the source does not say how long its encoder took to start
    assert [pitch(samples[slack : slack + 480]), pitch(samples[-480:])] == [800, 800]


def test_a_clip_is_upright_and_keeps_its_colours(tmp_path):
    picture = np.full((120, 160, 3), (40, 60, 200), np.uint8)
    picture[:, 80:] = 30, 190, 50
    path = write_video(tmp_path / "a.mp4", [picture] * 3, prepare=lambda stream: stream.set_display_rotation(90))
    video, edges = described(path)
    (shown, *_), _, _ = cut(video, 0, edges[-1])
    assert shown.shape == (160, 120, 3)
    assert np.abs(shown.astype(int) - np.rot90(picture))[[20, 140]].max() < 8


def test_a_still_of_odd_size_can_be_held(tmp_path):
    cv2.imwrite(tmp_path / "a.png", picture := scenery(0, (161, 121)))
    video, edges = described(tmp_path / "a.png")
    assert len(cut(video, *edges)[0]) == 1
    pictures, _, length = cut(video, *edges, still_seconds=0.4)
    assert (len(pictures), length, pictures[0].shape) == (10, 0.4, (122, 162, 3))
    assert np.abs(pictures[-1][:121, :161].astype(int) - picture).mean() < 8


def test_a_clip_carries_its_place_in_the_sources_timecode(tmp_path):
    def stamp(stream):
        stream.metadata["timecode"] = "01:00:59;25"

    video, edges = described(write_video(tmp_path / "a.mov", numbered(12), rate=Fraction(30000, 1001), prepare=stamp))
    cut(video, edges[6], edges[9])
    assert described(tmp_path / "clip.part")[0].track.timecode == "01:01:00;03"


def test_footage_that_changed_or_left_is_refused(tmp_path):
    video, edges = described(write_video(tmp_path / "a.mp4", numbered(3)))
    write_video(video.path, [scenery(5, SIZE)] * 4)
    with pytest.raises(ShotseekError, match="has changed"):
        cut(video, 0, edges[-1])
    video.path.unlink()
    with pytest.raises(ShotseekError, match="If it has moved"):
        cut(video, 0, edges[-1])
