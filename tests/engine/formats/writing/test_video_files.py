"""Copies, ProRes and joined reels, as FFmpeg reads them."""

from fractions import Fraction
from itertools import groupby

import av
import numpy as np
import pytest
from footage import number_of, numbered, pitch, write_video

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.formats.writing.clips import write_clip
from shotseek.engine.formats.writing.copies import copy_clip
from shotseek.engine.formats.writing.encoding import PRORES
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

NTSC = Fraction(30000, 1001)


def watched(path):
    """As a library would hold it, with the edges of its frames and their upright pictures."""
    with VideoReader(path) as reader:
        size, frames = (reader.geometry.width, reader.geometry.height), list(reader.frames())
        track = Track(reader.time_base, reader.origin, frames[-1].end, *size, reader.rate, reader.timecode)
        pictures = [reader.picture(frame, size) for frame in frames]
    return Video(1, SourceFile.of(path), track), [0, *(frame.end for frame in frames)], pictures


def numbers_in(path):
    return list(map(number_of, watched(path)[2]))


def heard(path, stream=0):
    """(channels, samples)"""
    with av.open(path) as file:
        resampler = av.AudioResampler("fltp")
        return np.hstack(
            [each.to_ndarray() for frame in file.decode(audio=stream) for each in resampler.resample(frame)]
        )


def test_a_copy_begins_on_a_keyframe_and_says_so(deliver):
    clips = ("camera.mov", 13, 22, "Good\nlight"), ("camera.mov", 20, 27), ("phone.mp4", 0, 12), ("black.png", 0, 1)
    folder, notes = deliver("copy", *clips, to="copies")
    widened, exact, phone, still = sorted(folder.iterdir())
    assert notes == ["Keyframes widened camera.mov at 0.52 s by 3 frames before."]
    assert [numbers_in(each) for each in (widened, exact, phone)] == [[*range(10, 22)], [*range(20, 27)], [*range(12)]]
    assert still.read_bytes()[1:4] == b"PNG" and still.suffix == ".png"
    assert watched(widened)[0].track.timecode == "10:00:00:10"
    sound = heard(widened, 1)[0]
    assert len(sound) == pytest.approx(12 * 1920, abs=1024)
    assert [pitch(sound[8160:8640]), pitch(sound[9600:10_080])] == [800, 1600]
    with av.open(widened) as file:
        assert len(file.streams.audio) == 3 and file.metadata["comment"].startswith("Good\nlight\n4 of 5 stars")
    with pytest.raises(ShotseekError, match=r"must be a \.mov file"):
        deliver("copy", clips[0], to="one.mp4")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mkv", {}),
        ("a.avi", {}),
        ("a.ts", {}),
        ("open.ts", {"codec": "mpeg2video", "bf": "2"}),
        ("open.mpg", {"codec": "mpeg2video", "bf": "2"}),
    ],
)
def test_a_copy_of_reordered_frames_has_no_holes_and_holds_what_it_says(tmp_path, name, options):
    video, edges, pictures = watched(write_video(tmp_path / name, numbered(40), rate=NTSC, g="12", **options))
    for first, end in [(0, 2), (11, 14), (15, 22), (26, 40)]:
        held, _ = copy_clip(video, Span(1, edges[first], edges[end]), tmp_path / "copy", Progress(), {})
        copied = watched(tmp_path / "copy")[2]
        numbers = list(map(number_of, copied))
        assert numbers == list(range(first // 12 * 12, numbers[-1] + 1)) and end - 1 <= numbers[-1] < end + 12
        assert np.array_equal(copied, [pictures[number] for number in numbers])
        seconds = [video.track.seconds(edge) for edge in (held.start, held.end)]
        assert [round(each * NTSC) for each in seconds] == [numbers[0], numbers[-1] + 1]


def test_prores_clips_have_the_exact_frames_and_every_sound_track(deliver):
    clips = ("camera.mov", 13, 22), ("phone.mp4", 3, 6), ("clip é.mov", 1, 3), ("clip é.mkv", 20, 26)
    camera, phone, wide, ntsc = sorted(deliver("prores", *clips, to="clips")[0].iterdir())
    assert [numbers_in(each) for each in (camera, phone, wide, ntsc)] == [[*range(*clip[1:])] for clip in clips]
    sound = np.vstack([heard(camera, stream) for stream in range(3)])
    assert sound.shape == (4, 9 * 1920) and pitch(heard(ntsc)[0, :4800]) == 3000
    time = 0.52 + np.arange(9 * 1920) / 48_000
    assert sound == pytest.approx(
        9000 / 2**15 * np.sin(2 * np.pi * 400 * np.outer([1, 2, 3, 4], time * (1 + (time > 0.59999)))), abs=0.001
    )
    with av.open(camera) as file:
        assert [each.codec_context.name for each in (*file.streams.video, *file.streams.audio)] == [
            "prores",
            *["pcm_s24le"] * 3,
        ]
    with VideoReader(phone) as upright, VideoReader(wide) as fields:
        assert (upright.facts().stored_width, upright.facts().rotation) == (80, 0)
        assert (fields.facts().stored_width, fields.facts().field_order) == (228, "bottom first")


@pytest.mark.parametrize("transfer", [1, 18])
def test_prores_keeps_ten_bits_and_what_they_mean(tmp_path, transfer):
    ramp = np.full((64, 160, 3), 512, np.uint16)
    ramp[..., 0] = 400 + np.arange(160) // 8  # five levels of 8 bits
    with av.open(tmp_path / "deep.mkv", "w") as file:
        stream = file.add_stream("ffv1", 25, width=160, height=64, pix_fmt="yuv444p16le")
        stream.codec_context.color_trc = transfer
        for _ in range(2):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(ramp << 6, "yuv444p16le")))
        file.mux(stream.encode())
    video, edges, _ = watched(tmp_path / "deep.mkv")
    write_clip(video, Span(1, 0, edges[-1]), tmp_path / "clip", Progress(), codec=PRORES)
    with av.open(tmp_path / "clip") as file:
        frame = next(file.decode(video=0))
    assert (frame.format.name, frame.color_trc) == ("yuv422p10le", transfer)
    assert np.array_equal(np.frombuffer(frame.planes[0], np.uint16)[:160], ramp[0, :, 0])


@pytest.mark.parametrize("name", ["reel", "prores-reel"])
def test_a_reel_joins_unlike_shots_with_their_sound_in_step(deliver, name):
    clips = ("camera.mov", 10, 20, "First\t東京"), ("phone.mp4", 2, 7), ("clip é.mkv", 6, 18), ("black.png", 0, 1)
    path, notes = deliver(name, *clips, ("clip é.mov", 4, 6), ("camera.mov", 12, 18))
    video, edges, pictures = watched(path)
    with av.open(path) as file:
        chapters = [(each["metadata"]["title"], float(each["start"] * each["time_base"])) for each in file.chapters()]
    titles, starts = zip(*chapters, strict=True)
    assert titles == ("First 東京", "phone.mp4", "clip é.mkv", "black.png", "clip é.mov", "camera.mov")
    times = np.array([video.track.seconds(edge) for edge in edges])
    assert np.diff([*starts, times[-1]]) == pytest.approx([0.4, 0.2, 0.4004, 3, 0.08, 0.24], abs=0.0167)
    shots = np.split(np.array(pictures), np.searchsorted(times, np.array(starts[1:]) - 0.002))
    parts = shots[0], shots[1][:, :, 50:110], shots[2], shots[4][:, 18:102], shots[5]
    numbers = [number_of(picture) for part in parts for picture in part]
    if name == "prores-reel":
        assert len(set(np.diff(edges))) == 1 and "29.97" in notes[0]
        numbers = [number for part in parts for number, _ in groupby(map(number_of, part))]
    assert numbers == [*range(10, 20), *range(2, 7), *range(6, 18), 4, 5, *range(12, 18)]
    assert shots[1][:, :, :48].max() < 12 and shots[3].std() > 30 and pictures[0].shape == (120, 160, 3)
    colour = watched(deliver("clips", clips[1], to="phone.mp4")[0])[2][0][40:].mean((0, 1))
    assert shots[1][0, 30:, 50:110].mean((0, 1)) == pytest.approx(colour, abs=3)

    def sound_at(seconds):
        samples = sound[round(seconds * 48_000) :][:480]
        return pitch(samples) if samples.std() > 0.01 else None

    sound = heard(path)[0]
    assert len(sound) == pytest.approx(times[-1] * 48_000, abs=1024)
    low = sound_at(0.185)
    around = [0.205, starts[1] + 0.005, starts[2] - 0.015, starts[2] + 0.005, starts[3] + 0.005]
    around += [starts[5] + 0.105, starts[5] + 0.125]
    assert list(map(sound_at, around)) == [2 * low, None, None, 3000, None, low, 2 * low]


def test_a_reel_of_one_rate_is_steady_and_one_of_silent_shots_has_no_sound(deliver):
    path, notes = deliver("reel", ("clip é.mkv", 1, 8), ("clip é.mkv", 20, 30))
    video, edges, _ = watched(path)
    assert {length * video.track.time_base for length in np.diff(edges).tolist()} == {1 / NTSC} and not notes
    with av.open(deliver("reel", ("phone.mp4", 0, 2), to="silent.mp4")[0]) as file:
        assert not file.streams.audio


@pytest.mark.parametrize("name", ["reel", "prores", "copy"])
def test_a_cancelled_export_leaves_nothing(deliver, tmp_path, name):
    progress = Progress(lambda _, share: (share or 0) >= 0.5 and progress.cancel())
    with pytest.raises(CancelledError):
        deliver(name, ("camera.mov", 0, 5), ("camera.mov", 5, 15), progress=progress)
    assert not list(tmp_path.iterdir())
