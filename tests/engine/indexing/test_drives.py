"""What cameras and drives leave in a folder, from indexing to export."""

import shutil

import numpy as np
import pytest
from camera_files import copied, tones, with_spatial_sound, with_tracks
from footage import SIZE, number_of, numbered, write_video

from shotseek.engine.api import Library
from shotseek.engine.indexing.discovery import find_footage
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.sound import sound
from shotseek.engine.progress import Progress

BINS = ("@eaDir/a.mp4", "#recycle", "$RECYCLE.BIN/S-1-5", "@Recycle", "#snapshot/1", ".Trash-1000/files", "RECYCLER")


def _make(folder):
    with_tracks(folder / "in" / "card.mxf", [{"pitch": 400}, {"pitch": 3000}])
    with_spatial_sound(folder / "in" / "phone.mov", {"pitch": 700, "codec": "aac", "layout": "stereo"})
    write_video(folder / "in" / "slow.mkv", numbered(20), times=range(0, 2000, 100))
    copied(write_video(folder / "a.avi", numbered(30), g="12"), folder / "in" / "copy.mp4", as_stored=True)
    write_video(folder / "round.mp4", numbered(5)).rename(folder / "in" / "round.insv")
    (folder / "in" / "a.braw").write_bytes(b"raw")
    with Library(folder / "library", create=True) as library:
        report = library.index(folder / "in", whole_files=True, workers=1)
    assert len(report.added) == 5 and "1 .braw file" in report.problems()[0]


@pytest.fixture
def cards(made_once, tmp_path):
    with Library(shutil.copytree(made_once("cards", _make) / "library", tmp_path / "library")) as library:
        yield library


@pytest.mark.parametrize("form", ["clips", "reel"])
@pytest.mark.parametrize(("name", "pitches"), [("card.mxf", {400, 3000}), ("phone.mov", {700})])
def test_every_track_that_is_heard_is_exported(cards, tmp_path, shotseek, name, pitches, form):
    assert shotseek("export", cards.folder, "--shots", name, "--format", form, "-o", tmp_path / "a.mp4")[0] == 0
    assert tones(np.concatenate(list(sound(tmp_path / "a.mp4", 0.2, 0.8))).mean(axis=1)) == pitches


def test_a_timeline_has_the_rate_and_all_the_frames_that_are_really_there(cards, tmp_path, shotseek):
    said = shotseek("export", cards.folder, "--shots", "slow.mkv", "-o", tmp_path / "a.edl")[2]
    assert "at 10 frames a second" in said and "00:00:00:00 00:00:02:00" in (tmp_path / "a.edl").read_text()


def test_an_older_librarys_false_rate_is_mended_without_indexing_again(cards):
    with cards._stored.database.writing() as connection:
        connection.execute("UPDATE videos SET rate = '25'")
        connection.execute("DELETE FROM file_facts")
        connection.execute("UPDATE state SET revision = revision + 1")
    report = cards.catch_up()
    assert not report.added and [each["rate"] for each in cards.videos()] == [25, 25, 25, 25, 10]


def test_a_copy_of_a_track_that_is_stamped_as_stored_lacks_no_frame(cards, tmp_path, shotseek):
    shotseek("export", cards.folder, "--shots", "copy.mp4@0.5-0.7", "--format", "copy", "-o", tmp_path / "a.mp4")
    with VideoReader(tmp_path / "a.mp4") as reader:
        assert [number_of(reader.picture(frame, SIZE)) for frame in reader.frames()] == list(range(12, 24))


def test_bins_and_previews_are_not_footage_even_if_a_shell_names_them(tmp_path):
    for folder in (*BINS, "trip"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "b.mp4").touch()
    for roots in ([tmp_path], list(tmp_path.glob("[!.]*"))):
        assert find_footage(roots, Progress()).files == [tmp_path / "trip" / "b.mp4"]


def test_a_video_is_never_relinked_into_a_bin(cards, tmp_path):
    path = write_video(tmp_path / "nas" / "a.mp4", numbered(4))
    cards.index(path, workers=1)
    for folder in BINS:
        (tmp_path / "nas" / folder).mkdir(parents=True)
        path = path.rename(tmp_path / "nas" / folder / "a.mp4")
        report = cards.relink(tmp_path / "nas", path)
        assert (report.relinked, report.missing) == ([], [tmp_path / "nas" / "a.mp4"])
