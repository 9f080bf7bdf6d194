import json
import struct
from fractions import Fraction

import cv2
import numpy as np
import pytest
from footage import numbered, write_video
from older_formats import as_format

from shotseek.engine.api import CancelledError, Library, Progress
from shotseek.engine.api.window import archive as window
from shotseek.engine.api.window.footage import catalogue_of
from shotseek.engine.library.schema import MIGRATIONS
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.tags import Tags


def test_a_cameras_and_a_phones_facts_are_recorded(archive):
    camera, phone = archive.videos("sound>0")
    assert camera == camera | {
        "recorded": "2020-03-04 06:06:07",
        "camera": "Sony ILME-FX6V",
        "codec": "mpeg2video",
        "rate": 25,
        "timecode": "10:00:00:00",
        "reel": "A001",
        "sound": 2,
        "sound_tracks": "2 × pcm_s24le mono",
        "width": 213,
        "stored_width": 160,
        "pixel_aspect": 4 / 3,
        "field_order": "bottom first",
        "offline": False,
    }
    assert phone == phone | {
        "recorded": "2021-12-31 23:30:00",
        "camera": "Apple iPhone 12",
        "codec": "h264",
        "timecode": None,
        "sound": 1,
        "channels": 2,
        "height": 160,
        "stored_height": 120,
        "rotation": 90,
        "field_order": "progressive",
    }


def test_the_window_is_given_details_and_choices(archive, imported):
    imported("file,Title,Camera\nA0118,<b>Dawn</b>,\n")
    catalogue, inventory = catalogue_of(archive), window.inventory_of(archive)
    [video_id] = window.videos_found(catalogue, inventory, "dawn a01")
    details = window.details(catalogue.videos[video_id], inventory)
    assert {("Pixel aspect", "4:3"), ("Stored size", "160×120"), ("Frame rate", "25 fps")} < set(details)
    assert details[-1] == ("Title", "<b>Dawn</b>")
    choices = {each.name: each for each in window.field_choices(catalogue, inventory)}
    assert (choices["rate"].values, choices["catalogue Camera"].values) == (("25", "29.97"), ())
    for each in choices.values():
        for value in () if each.name == "rating" else each.values:
            assert archive.videos(str(window.Condition(each.name, "=", value))), (each.name, value)


def test_a_stills_exif_gives_its_camera_and_date(tmp_path):
    texts = {0x10F: b"NIKON CORPORATION\0", 0x110: b"NIKON D850\0", 0x132: b"2019:01:02 03:04:05\0"}
    entries, offset = b"", 8 + 2 + 12 * len(texts) + 4
    for tag, text in texts.items():
        entries, offset = entries + struct.pack("<HHII", tag, 2, len(text), offset), offset + len(text)
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(texts)) + entries + bytes(4) + b"".join(texts.values())
    jpeg = cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes()
    (tmp_path / "a.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    with VideoReader(tmp_path / "a.jpg") as reader:
        facts = reader.facts()
    assert (facts.camera, facts.recorded, facts.pixel_aspect) == ("NIKON D850", "2019-01-02 03:04:05", Fraction(1))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("flipped", [False, True])
def test_the_rotation_and_mirroring_give_the_picture_on_show(tmp_path, degrees, flipped):
    def prepare(stream):
        stream.set_display_rotation(degrees, hflip=flipped)

    with VideoReader(write_video(tmp_path / "a.mp4", numbered(2), prepare=prepare)) as reader:
        frame, facts = next(reader.frames()), reader.facts()
        shown = reader.picture(frame, (reader.geometry.width, reader.geometry.height))
    turned = np.rot90(frame.coded.to_ndarray(format="bgr24"), -facts.rotation // 90)
    assert np.abs(turned[:, :: -1 if facts.mirrored else 1].astype(int) - shown).mean() < 2


def test_an_unset_clock_and_a_programs_name_are_no_facts(tmp_path):
    written = {"creation_time": "1970-01-01T00:00:00Z", "DateTime": "0000:00:00 00:00:00", "company_name": "FFmpeg"}
    tags = Tags(tmp_path / "a.mxf", [written])
    assert (tags.recorded, tags.camera) == ("", "")


def test_an_older_library_gains_its_facts_without_being_indexed_again(archive):
    before, shots = archive.videos(), archive.shots()
    as_format(archive._stored, list(MIGRATIONS).index("the archive"))
    with Library(archive.folder) as older:
        assert window.lacks_facts(catalogue_of(older))
        assert (older.videos()[0]["codec"], older.videos("sound=0"), older.videos("sound!=0")) == (None, [], [])
        assert older.archive.notice_for("codec=h264").startswith("Left out 6 videos")
        stopping = Progress(lambda _, share: stopping.cancel() if share else None)
        with pytest.raises(CancelledError):
            older.catch_up(progress=stopping)
        report = older.catch_up()
        assert (report.summary(), report.added) == ("Read the file details of 4 videos.", [])
        assert (older.videos(), older.shots(), window.lacks_facts(catalogue_of(older))) == (before, shots, False)


def test_videos_are_sorted_with_the_unknown_last(found):
    names = ["1/0042.mp4", "1/A0118.mxf", "10/Café.mov", "10/clip2.mp4", "1/clip10.mp4", "10/clip10.mp4"]
    assert found(sort="name") == names
    assert found(sort="recorded", reverse=True)[:2] == found(sort="camera")[:2] == ["10/Café.mov", "1/A0118.mxf"]


def test_the_command_lists_videos(archive, shotseek):
    def listed(*flags):
        return shotseek("videos", archive.folder, *flags)

    assert json.loads(listed("--where", "camera=FX6", "--json")[1])["reel"] == "A001"
    assert "2020-03-04 06:06:07" in listed("--sort", "size", "--reverse")[1].splitlines()[1]
    assert listed("--offline") == (0, "", "Every video is in reach.\n")
