import json
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio.opentime import RationalTime, TimeRange

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.library.records import SourceFile, Track, Video

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)


def catalogue(*paths, rate=25, timecode=None, frames=40_000):
    """A tick is a frame."""
    track = Track(1 / Fraction(rate), 0, frames, 64, 48, Fraction(rate), timecode)
    videos = {id: Video(id, SourceFile(Path("/footage", path), "", 0, 0), track) for id, path in enumerate(paths)}
    return SimpleNamespace(videos=videos, footage=videos, derived=lambda key, compute: compute())


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def call(text, library=None, video=None, name="list.csv", encoding="utf-8"):
        (folder / name).write_text(text, encoding)
        found = read_shot_list(folder / name, library or catalogue("a.mp4", "b.mov"), video)
        return {each.path.relative_to("/footage").as_posix(): ticks for each, ticks in found.items()}

    return call


def event(number, start, end, reel="a", channel="V", edit="C"):
    return f"{number:03}  {reel} {channel} {edit} {start} {end} 10:00:00:00 10:00:01:00\n"


def clip(name, start, length, url=None, first=0, rate=25, **more):
    whole = TimeRange(RationalTime(first, rate), RationalTime(40_000, rate))
    media = otio.schema.ExternalReference(url, whole) if url else None
    return otio.schema.Clip(name, media, TimeRange(RationalTime(start, rate), RationalTime(length, rate)), **more)


def timeline(*clips, sound=()):
    tracks = [otio.schema.Track(children=list(clips)), otio.schema.Track(children=list(sound), kind="Audio")]
    return otio.core.serialize_json_to_string(otio.schema.Timeline(tracks=tracks))


@pytest.mark.parametrize("top", ["", "Timecode List:,00:00:02.000\n", "\n"])
def test_pyscenedetect_list_finds_its_video(read, top):
    text = (
        f"{top}Scene Number,Start Frame,Start Timecode,Start Time (seconds),End Frame,End Timecode,End Time (seconds)\n"
        "1,1,00:00:00.000,0.000,50,00:00:02.000,2.000\n2,51,00:00:02.000,2.000,40000,00:26:40.000,1600.000\n"
    )
    assert read(text, name="b-Scenes.csv") == {"b.mov": [50]}
    assert read(text, name="b-Scenes.csv", video="a") == {"a.mp4": [50]}
    assert read(text, catalogue("c.mp4")) == {"c.mp4": [50]}
    with pytest.raises(ShotseekError, match="Name one with --video"):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "video,start,end\na.mp4,0,2.4\na.mp4,2.4,61\n",
        "My shots\n\nEnd;Note;VIDEO;Start\n61;x;A.MP4;2,4\n;;;\n2,36;y;a;0\n",
        "File\tIn\tOut\na.mp4\t0:00\t0:00:02.400\na.mp4\t00:00:02,4\t1:01\n",
        "video,start,end\nD:\\old\\a.mp4,00:00:00:00,00:00:02:09\na.mp4,00:00:02:10,00:01:01:00\n",
    ],
)
def test_tables(read, text, encoding):
    assert read(text, encoding=encoding) == {"a.mp4": [60, 1525]}


def test_gaps_and_single_frames_are_shots(read):
    assert read("video,start,end\na,1,1.04\na,2,3\na,3.08,1599.96\n") == {"a.mp4": [25, 26, 50, 75, 77]}


def test_the_video_option_selects_or_renames(read):
    assert read("video,start,end\na,0,1\nb,0,2\nlost,0,3\n", video="b.mov") == {"b.mov": [50]}
    assert read("video,start,end\ntape 7,0,1\n", video="b.mov") == {"b.mov": [25]}
    with pytest.raises(ShotseekError, match=r"has no shots of b\.mov"):
        read("video,start,end\na,0,1\n", video="b.mov")


def test_videos_with_one_name(read):
    text = "video,start,end\n/old/one/a.mp4,0,1\n/old/two/a.mp4,0,2\n"
    assert read(text, catalogue("one/a.mp4", "two/a.mp4")) == {"one/a.mp4": [25], "two/a.mp4": [50]}
    with pytest.raises(ShotseekError, match="line 3: the library has no video"):
        read(text, catalogue("one/a.mp4"))
    with pytest.raises(ShotseekError, match="line 2: a could be any"):
        read("video,start,end\na,0,1\n", catalogue("a.mp4", "a.mov"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("c.mp4,0,1", "the library has no video called c.mp4"),
        (",0,1", "no video is named here"),
        ("a,0,1601", "1601 s is past the end of a.mp4, which lasts 1600 s"),
        ("a,2,1", r"the end \(1 s\) is before the start \(2 s\)"),
        ("a,soon,1", 'cannot read the start "soon"'),
        ("a,-1,1", 'cannot read the start "-1"'),
        ("a,1", "the end is missing"),
        ("a,00:00:00:00,00:00:01:27", "00:00:01:27 is not a timecode at 25 frames"),
    ],
)
def test_wrong_rows(read, row, message):
    with pytest.raises(ShotseekError, match=f"list.csv, line 3: {message}"):
        read(f"video,start,end\na,0,1\n{row}\n")


@pytest.mark.parametrize(
    ("rate", "timecode", "head", "start", "end", "frames"),
    [
        (25, None, "", "00:00:01:05", "00:10:00:00", [30, 15000]),
        (FILM, "01:00:00:00", "", "01:00:01:05", "01:10:00:00", [29, 14400]),
        (FILM, "01:00:00:00", "", "00:00:01:05", "00:10:00:00", [29, 14400]),
        (NTSC, None, "FCM: NON-DROP FRAME", "00:01:00:02", "00:10:00:00", [1802, 18000]),
        (NTSC, None, "FCM: DROP FRAME", "00:01:00:02", "00:10:00:00", [1800, 17982]),
        (NTSC, None, "", "00:01:00;02", "00:10:00;00", [1800, 17982]),
        (NTSC, "01:00:00;00", "", "01:01:00:02", "01:10:00:00", [1800, 17982]),
        (25, "23:59:50:00", "", "23:59:59:00", "00:00:01:00", [225, 275]),
        (FILM, None, "* CREATED WITH PYSCENEDETECT 0.7", "00:00:01:00", "00:16:41:00", [24, 24000]),
        (FILM, None, "* CREATED WITH PYSCENEDETECT 0.7.3", "00:00:01:00", "00:16:40:00", [24, 24000]),
    ],
)
def test_edl_timecodes(read, rate, timecode, head, start, end, frames):
    library = catalogue("a.mp4", rate=rate, timecode=timecode)
    assert read(f"{head}\n{event(1, start, end)}", library, name="cut.edl") == {"a.mp4": frames}


def test_edl_names_channels_and_dissolves(read):
    text = (
        "TITLE: Cut\n"
        + event(1, "00:00:01:00", "00:00:02:00", "AX")
        + "M2 AX 050.0 00:00:01:00\n* FROM CLIP NAME: a.mp4\n"
        + event(2, "00:00:07:00", "00:00:08:00", "AX", channel="A")
        + "* FROM CLIP NAME: music.wav\n"
        + event(3, "00:00:02:00", "00:00:02:00", "AX")
        + event(3, "00:00:03:00", "00:00:04:00", "AX", edit="D 010")
        + "* FROM CLIP NAME: a.mp4\n* TO CLIP NAME: b.mov\n"
        + event(4, "00:00:00:00", "00:00:09:00", "BL")
        + event(5, "00:00:05:00", "00:00:06:00", "B", channel="AA/V")
    )
    assert read(text, name="cut.txt") == {"a.mp4": [25, 50], "b.mov": [75, 100, 125, 150]}
    assert read("TITLE: b\n" + event(1, "00:00:00:00", "00:00:01:00", "AX"), name="cut.edl") == {"b.mov": [25]}


@pytest.mark.parametrize(
    ("start", "end", "message"),
    [
        ("01:00:02:00", "01:00:01:00", "the end .* is before the start"),
        ("01:00:02:00", "02:00:00:00", "02:00:00:00 is past the end .* starts at 01:00:00:00"),
        ("00:59:59:00", "01:00:01:00", "00:59:59:00 is before the start"),
        ("01:00:02", "01:00:03:00", "cannot read the event"),
        ("01:00:02:75", "01:00:03:00", "cannot read the event"),
    ],
)
def test_wrong_events(read, start, end, message):
    with pytest.raises(ShotseekError, match=f"cut.edl, line 2: {message}"):
        read("TITLE: x\n" + event(1, start, end), catalogue("a.mp4", timecode="01:00:00:00"), name="cut.edl")


def test_otio_uses_source_ranges_of_pictures(read):
    text = timeline(
        clip("Opening", 90_010, 19.99999, "file:///old/my%20film.mp4", first=90_000),
        otio.schema.Gap(),
        otio.schema.Stack(children=[clip("b", 90_100, 10, effects=[otio.schema.LinearTimeWarp(time_scalar=2)])]),
        sound=[clip("music", 0, 5)],
    )
    library = catalogue("my film.mp4", "b.mov", timecode="01:00:00:00")
    assert read(text, library, name="cut.otio") == {"my film.mp4": [10, 30], "b.mov": [100, 120]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a":' * 100_000, "nested more than"),
        ("[" * 200 + "]" * 200, "nested more than"),
        ('{\n"a"', "line 2: not valid JSON"),
        (json.dumps({"OTIO_SCHEMA": "Clip.99"}), "not a valid OpenTimelineIO file"),
        ("{}", "lists no shots"),
        (timeline(clip("c", 0, 5)), r"clip 1 \(c\): the library has no video called c"),
        (timeline(clip("a", 0, 5, rate=0)), "cannot read the time"),
        (timeline(otio.schema.Clip("a")), "no source range"),
    ],
    ids=range(8),
)
def test_wrong_otio(read, text, message):
    with pytest.raises(ShotseekError, match=message):
        read(text, name="cut.otio")


@given(
    cuts=st.lists(st.integers(1, 39_999), max_size=6, unique=True).map(sorted),
    mode=st.sampled_from([(FILM, False), (25, False), (NTSC, False), (NTSC, True), (2 * NTSC, True)]),
    first=st.integers(0, 2_000_000),
)
def test_every_format_gives_back_the_cuts(read, cuts, mode, first):
    rate, drop = mode

    def label(frame):
        return RationalTime(first + frame, float(rate)).to_timecode(float(rate), drop)

    shots = list(zip([0, *cuts], [*cuts, 40_000], strict=True))
    texts = {
        "s.csv": "start,end\n" + "".join(f"{float(a / rate):.3f},{float(b / rate):.3f}\n" for a, b in shots),
        "inclusive.csv": "start,end\n" + "".join(f"{label(a)},{label(b - 1)}\n" for a, b in shots),
        "s.edl": "".join(event(number, label(a), label(b)) for number, (a, b) in enumerate(shots, 1)),
        "s.otio": timeline(*(clip("a", first + a, b - a, rate=round(float(rate), 2)) for a, b in shots)),
    }
    for name, text in texts.items():
        assert read(text, catalogue("a.mp4", rate=rate, timecode=label(0)), name=name) == {"a.mp4": cuts}


def test_an_edl_cannot_count_the_frames_of_slow_motion(read):
    with pytest.raises(ShotseekError, match=r"60 frames a second at most, and a\.mp4 has 120"):
        read(event(1, "00:00:00:00", "00:00:01:30"), catalogue("a.mp4", rate=120), name="cut.edl")
    assert read("start,end\n00:00:00:00,00:00:01:90\n", catalogue("a.mp4", rate=120)) == {"a.mp4": [210]}


def test_cards_that_all_hold_one_name(read):
    cards = catalogue(*(f"card{number}/CLIP/C0001.MP4" for number in range(50)))
    rows = "".join(f"E:\\card{number}\\clip\\C0001.MP4,0,{number + 1}\n" for number in range(50))
    expected = {f"card{number}/CLIP/C0001.MP4": [25 * (number + 1)] for number in range(50)}
    assert read(f"video,TC In,TC Out\n{rows}", cards) == expected
    with pytest.raises(ShotseekError, match="no video called"):
        read("video,start,end\n/x/one/a.mp4,0,1\n/x/two/a.mp4,0,2\n", catalogue("a.mp4"))
