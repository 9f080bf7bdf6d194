import socket
import struct
import zlib

import av
import cv2
import numpy as np
import pytest
from footage import SIZE, number_of, numbered, scenery, write_video

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.media.reader import VideoReader


def first_picture(path, size=SIZE):
    with VideoReader(path) as reader:
        return reader.picture(next(reader.frames()), size)


def numbers(path):
    with VideoReader(path) as reader:
        return [number_of(reader.picture(frame, SIZE)) for frame in reader.frames()], reader.damage


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ten-bit.mp4", {"pix_fmt": "yuv420p10le"}),
        ("av1.mkv", {"codec": "libsvtav1", "b": "0", "crf": "20"}),
        ("mpeg2.vob", {"codec": "mpeg2video"}),
        ("prores.mov", {"codec": "prores", "pix_fmt": "yuv422p10le"}),
    ],
)
def test_codecs(tmp_path, name, options):
    assert numbers(write_video(tmp_path / name, numbered(12), **options))[0] == list(range(12))


@pytest.mark.parametrize(("transfer", "white"), [(16, 0.58), (18, 0.75)], ids=["PQ", "HLG"])
def test_hdr_reference_white_is_shown_near_white(tmp_path, transfer, white):
    def tag(stream):
        stream.codec_context.color_trc = transfer

    picture = np.zeros((120, 160, 3), np.uint8)
    picture[:, 80:] = 255 * white
    shown = first_picture(write_video(tmp_path / "a.mp4", [picture] * 2, pix_fmt="yuv420p10le", prepare=tag))
    assert shown[:, :70].max() < 5 and 222 < shown[:, 90:].mean() < 240


def test_interlaced_fields_are_not_shown_as_combs(tmp_path):
    picture = np.full((120, 160, 3), 30, np.uint8)
    picture[::2] = 220
    path = write_video(tmp_path / "a.mp4", [picture] * 2, flags="+ildct", **{"x264-params": "tff=1"})
    assert first_picture(path)[10:-10].std() < 10


def test_a_still_follows_its_exif_orientation(tmp_path):
    jpeg = cv2.imencode(".jpg", scenery(0))[1].tobytes()
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    (tmp_path / "a.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    assert np.abs(first_picture(tmp_path / "a.jpg", (120, 160)) - np.rot90(scenery(0), -1).astype(int)).mean() < 8


def test_a_change_of_resolution_is_read_to_the_end(tmp_path):
    frames = list(numbered(20))
    larger = [cv2.resize(frame, (320, 240)) for frame in frames[10:]]
    parts = [write_video(tmp_path / "part.ts", each).read_bytes() for each in (frames[:10], larger)]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    assert numbers(tmp_path / "a.ts")[0] == list(range(20))


def test_tags_that_are_not_utf8(tmp_path):
    path = write_video(tmp_path / "é.mkv", numbered(5), prepare=lambda stream: stream.metadata.update(title="cafX"))
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert numbers(path)[0] == list(range(5))


def test_damaged_and_truncated_files_are_indexed_as_far_as_they_go_with_a_warning(empty_library, tmp_path):
    data = write_video(tmp_path / "whole.ts", numbered(100), g="10").read_bytes()
    (tmp_path / "hole.ts").write_bytes(data[: 188 * 200] + data[188 * 203 :])
    with (
        av.open(str(tmp_path / "whole.ts")) as source,
        av.open(str(tmp_path / "cut.mp4"), "w", options={"movflags": "faststart"}) as out,
    ):
        track = out.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.size:
                packet.stream = track
                out.mux(packet)
    (tmp_path / "cut.mp4").write_bytes((tmp_path / "cut.mp4").read_bytes()[: len(data) // 2])
    report = index_footage(
        empty_library, [tmp_path / name for name in ("cut.mp4", "hole.ts", "whole.ts")], whole_files=True
    )
    assert [path.name for path in report.damaged] == ["cut.mp4", "hole.ts"]
    cut, hole, whole = (empty_library.catalogue().shot(row).end for row in range(3))
    assert 1.5 < cut < 3 and hole == whole == 4


def test_cover_art_is_not_a_video(tmp_path):
    with av.open(str(tmp_path / "song.m4a"), "w", format="mp4") as container:
        sound, art = container.add_stream("aac", rate=8000, layout="mono"), container.add_stream("mjpeg")
        art.width, art.height, art.pix_fmt = 160, 120, "yuvj420p"
        art.disposition = av.stream.Disposition.attached_pic.value
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), "f4"), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux([*art.encode(av.VideoFrame.from_ndarray(scenery(0), "bgr24")), *art.encode()])
        container.mux([*sound.encode(silence), *sound.encode()])
    with pytest.raises(UnreadableVideoError, match="no video track"):
        VideoReader(tmp_path / "song.m4a")


def test_pictures_over_the_limit_are_refused_from_their_headers(tmp_path):
    png = bytearray(cv2.imencode(".png", scenery(0))[1])
    png[16:24] = struct.pack(">II", 16_000, 16_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W9000 H9000 F25:1 C420\nFRAME\n")
    for name, limit in (("huge.png", 220), ("huge.y4m", 40)):
        with pytest.raises(UnreadableVideoError, match=f"limit of {limit} megapixels"):
            VideoReader(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}/a.ts\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile '{}/a.mp4'\n"),
    ],
)
def test_a_playlist_opens_no_connection(tmp_path, name, text):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        (tmp_path / name).write_text(text.format(f"http://127.0.0.1:{server.getsockname()[1]}"))
        with pytest.raises(UnreadableVideoError):
            VideoReader(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(("name", "seconds"), [("splice.ts", 0.24), ("screen.mkv", 3600.12)])
def test_a_long_gap_is_a_splice_in_a_broadcast_and_a_held_frame_elsewhere(tmp_path, name, seconds):
    times = [0, 40, 80, 3_600_000, 3_600_040, 3_600_080]
    with VideoReader(write_video(tmp_path / name, numbered(6), times=times, bf="0")) as reader:
        assert float(list(reader.frames())[-1].end * reader.time_base) == pytest.approx(seconds, abs=0.041)
