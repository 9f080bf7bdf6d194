from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from camera_files import copied, tones, with_spatial_sound, with_tracks
from footage import SIZE, number_of, numbered, write_video

from shotseek.engine.media.rates import true_rate
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.sound import sound


def heard(path, start=0.0, end=1.0):
    samples = np.concatenate(list(sound(path, start, end)))
    return len(samples), tones(samples[:, 0]), tones(samples[:, 1])


def test_the_track_that_can_be_decoded_is_heard_beside_spatial_sound(tmp_path):
    phone = with_spatial_sound(tmp_path / "a.mov", {"pitch": 400, "codec": "aac", "layout": "stereo"})
    assert heard(phone) == (48_000, {400}, {400})
    with VideoReader(with_spatial_sound(tmp_path / "b.mov")) as reader:
        assert not reader.has_sound and "sound that cannot be decoded" in reader.notes()[0]


@pytest.mark.parametrize(
    ("name", "tracks", "left", "right"),
    [
        ("a.mxf", [{}, {}], {400}, {800}),
        ("a.mxf", [{"level": 0.9}] * 4, {400, 1200}, {800, 1600}),
        ("a.mov", [{}, {}, {}], {400, 1200}, {800, 1200}),
        ("a.mkv", [{"layout": "stereo"}, {}], {400, 800}, {400, 800}),
        ("a.mkv", [{"seconds": 0.1}, {}], set(), {800}),
        ("a.mkv", [{"language": "eng"}, {"language": "fra"}], {400}, {400}),
    ],
    ids=["a pair", "four that would clip", "three", "a microphone", "one ends early", "a dub"],
)
def test_mono_tracks_are_heard_together(tmp_path, name, tracks, left, right):
    path = with_tracks(tmp_path / name, [each | {"pitch": 400 * place} for place, each in enumerate(tracks, 1)])
    assert heard(path, 0.6, 0.9) == (14_400, left, right)


@pytest.mark.parametrize(("size", "matrix"), [((1280, 720), "ITU709"), ((1280, 536), "ITU709"), ((720, 576), "ITU601")])
def test_a_picture_with_no_colour_tag_has_the_matrix_of_its_size(tmp_path, size, matrix):
    green = av.VideoFrame.from_ndarray(np.full((*size[::-1], 3), (60, 180, 40), np.uint8), "bgr24")
    planes = green.reformat(format="yuv420p", dst_colorspace=matrix, dst_color_range="MPEG").to_ndarray()
    (path := tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W%d H%d F25:1 C420\nFRAME\n" % size + planes.tobytes())
    with VideoReader(path) as reader:
        frame = next(reader.frames())
        for picture in (reader.picture(frame, SIZE), reader.glimpse(frame, (16, 9))):
            assert np.abs(picture.mean(axis=(0, 1)) - (60, 180, 40)).max() < 4


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize(
    "options",
    [{}, {"x264-params": "open-gop=1:b-adapt=0"}, {"codec": "mpeg4", "bf": "2"}],
    ids=["H.264", "open", "MPEG-4"],
)
def test_a_track_copied_out_of_an_avi_keeps_every_frame_and_its_time(tmp_path, suffix, options):
    source = write_video(tmp_path / "a.avi", numbered(30), g="12", **options)
    with VideoReader(copied(source, tmp_path / f"a{suffix}", as_stored=True)) as reader:

        def seen(frame):
            return number_of(reader.picture(frame, SIZE)), frame.start * reader.time_base * 25

        assert list(map(seen, reader.frames())) == [(number, number) for number in range(30)]
        for number in (29, 0, 10, 11, 12, 13, 22, 24):
            assert seen(next(reader.frames(int(number / reader.time_base / 25)))) == (number, number)


@pytest.mark.parametrize(("stated", "real"), [(25, 10), (1000, 30), (25, 24), (60, 25)])
def test_a_false_rate_gives_way_to_that_of_the_frames(tmp_path, stated, real):
    times = [round(1000 * number / real) for number in range(30)]
    with VideoReader(write_video(tmp_path / "a.mkv", numbered(30), rate=stated, times=times)) as reader:
        end = list(reader.frames())[-1].end * reader.time_base
        assert (reader.rate, round(end * real)) == (real, 30)


@pytest.mark.parametrize(
    ("stated", "times", "rate"),
    [
        (1000, np.arange(900) * 1001 / 30, Fraction(30_000, 1001)),
        (25, np.arange(90) * 80, Fraction(25, 2)),
        (30, np.arange(90) * 33.9, 30),  # a phone's clock
        (60, np.cumsum([1, 30, 2, 90, 1, 7] * 9) * 1000 / 60, 60),  # a screen recording
        (25, np.arange(9) * 5000, 25),  # a slide show
        (Fraction(30_000, 1001), np.cumsum([2, 3] * 20) * 1001 / 60, Fraction(30_000, 1001)),  # pulldown
    ],
)
def test_rates(stated, times, rate):
    assert true_rate(Fraction(stated), np.diff(np.round(times)).tolist(), Fraction(1, 1000)) == rate


def timecode_of(path):
    with VideoReader(path) as reader:
        return reader.timecode, reader.notes()


def test_timecode_in_the_first_frames_side_data(tmp_path):
    for name, options, label in (("a.ts", {"gop_timecode": "10:11:12:13"}, "10:11:12:13"), ("b.ts", {}, None)):
        assert timecode_of(write_video(tmp_path / name, numbered(3), codec="mpeg2video", **options)) == (label, [])


@pytest.mark.parametrize(
    ("lines", "rate", "pixels", "label"),
    [(576, 25, "yuv420p", "10:11:12:13"), (480, Fraction(30_000, 1001), "yuv411p", "10:11:12;13")],
)
def test_timecode_in_dv_frames(tmp_path, lines, rate, pixels, label):
    pictures = [cv2.resize(each, (720, lines)) for each in numbered(2)]
    options = {"codec": "dvvideo", "pix_fmt": pixels, "prepare": lambda stream: stream.metadata.update(timecode=label)}
    tape = write_video(tmp_path / "a.dv", pictures, rate=rate, **options)
    assert timecode_of(copied(tape, tmp_path / "a.avi")) == (label, [])


@pytest.mark.parametrize("fault", ["drops frames at 24", "counts no frames", "is lost"])
def test_a_timecode_track_that_ffmpeg_gives_up_on(tmp_path, fault):
    path = tmp_path / "a.mov"
    write_video(path, numbered(3), rate=24, prepare=lambda stream: stream.metadata.update(timecode="19:36:01:05"))
    data = bytearray(path.read_bytes())
    entry = data.rindex(b"tmcd")
    data[entry + (19 if fault == "drops frames at 24" else 28)] = fault == "drops frames at 24"
    if fault == "is lost":
        data[data.rindex(b"stco") + 12] = 0x7F
    path.write_bytes(data)
    label, notes = timecode_of(path)
    assert (label, len(notes)) == ((None, 1) if fault == "is lost" else ("19:36:01:05", 0))


@pytest.mark.parametrize("order", ["top first", "bottom first"])
def test_interlaced_mpeg2_in_mp4_has_its_field_order(tmp_path, order):
    fields = av.filter.Graph()
    fields.link_nodes(
        fields.add("buffer", "video_size=160x120:pix_fmt=yuv420p:time_base=1/25"),
        fields.add("setfield", f"{order[0]}ff"),
        fields.add("buffersink"),
    ).configure()
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("mpeg2video", 25, {"flags": "+ildct+ilme"}, width=160, height=120)
        for number, picture in enumerate(numbered(3)):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format="yuv420p")
            frame.pts = number
            fields.vpush(frame)
            container.mux(stream.encode(fields.vpull()))
        container.mux(stream.encode())
    with VideoReader(tmp_path / "a.mp4") as reader:
        assert reader.facts().field_order == order
        assert [number_of(reader.picture(frame, SIZE)) for frame in reader.frames()] == [0, 1, 2]
