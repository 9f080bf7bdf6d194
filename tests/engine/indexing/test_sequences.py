import json
import shutil

import cv2
import numpy as np
import opentimelineio as otio
import pytest
import tifffile
from camera_files import write_sequence
from footage import SIZE, number_of, numbered

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.cli.app import run
from shotseek.engine.indexing.watching import Watcher
from shotseek.engine.media.reader import VideoReader


def _make(folder):
    write_sequence(folder / "in", numbers=range(1, 31), cuts=(15,))
    tifffile.imwrite(folder / "in" / "cells.tif", np.uint16([each[..., 1] for each in numbered(12)]) * 8)
    arguments = ["index", folder / "library", folder / "in", "--sequence-rate", "10", "--workers", "1"]
    assert run(list(map(str, arguments)), open_window=print) == 0


@pytest.fixture
def lab(made_once, tmp_path):
    """A sequence of two shots and a stack, at 10 frames a second."""
    made = made_once("sequences", _make)
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    with Library(tmp_path / "library") as library:
        with library._stored.database.writing() as connection:
            for video_id, path in connection.execute("SELECT id, path FROM videos").fetchall():
                own = tmp_path / "in" / path.decode().rpartition("/")[2]
                connection.execute("UPDATE videos SET path = ? WHERE id = ?", (bytes(own), video_id))
            connection.execute("UPDATE state SET revision = revision + 1")
        yield library


def shots(library):
    return [(each.video.name, each.start, each.end) for each in library.shots()]


def frames(path):
    with VideoReader(path) as reader:
        return [number_of(reader.picture(frame, SIZE)) for frame in reader.frames()], reader.rate


SHOTS = [("cells.tif", 0, 1.2), ("run_0001.png", 0, 1.5), ("run_0001.png", 1.5, 3)]


def test_they_are_cut_shown_edited_and_checked_and_keep_their_rate(lab, tmp_path):
    assert shots(lab) == SHOTS
    assert [number_of(lab.picture(name, at=0.9)) for name in ("cells.tif", "run_0001.png@0")] == [9, 9]
    again = lab.index(tmp_path / "in", workers=1)
    assert (again.added, len(again.unchanged), again.problems()) == ([], 2, [])
    lab.split_shot("run_0001.png", 2.2)
    (next((tmp_path / "library" / "stores").glob("motion-*"))).unlink()
    checked = lab.check()
    assert len(checked.mended) == 2 and not checked.remaining
    assert shots(lab)[-1] == ("run_0001.png", 2.2, 3)
    (tmp_path / "in" / "run_0020.png").unlink()
    assert "run_0001.png has changed" in lab.check().remaining[0]


@pytest.mark.parametrize(("name", "flags"), [("a.mp4", []), ("a.mov", []), ("a.mov", ["--format", "copy"])])
def test_they_export_as_clips(lab, tmp_path, shotseek, name, flags):
    for shot, wanted in (("run_0001.png@2", range(15, 30)), ("cells.tif@0.2-0.7", range(2, 7))):
        status, _, said = shotseek("export", lab.folder, "--shots", shot, "-o", tmp_path / name, "--overwrite", *flags)
        assert status == 0, said
        assert frames(tmp_path / name) == (list(wanted), 10)


def test_a_timeline_refers_to_the_whole_sequence_and_no_frame_is_overwritten(lab, tmp_path, shotseek):
    said = shotseek("export", lab.folder, "--shots", "run_0001.png@2", "-o", tmp_path / "a.otio")[2]
    (clip,) = otio.adapters.read_from_file(str(tmp_path / "a.otio")).find_clips()
    first = clip.media_reference.frame_for_time(clip.source_range.start_time)
    assert clip.media_reference.target_url_for_image_number(first - 1) == (tmp_path / "in" / "run_0016.png").as_uri()
    assert "image sequence" in said
    frame = tmp_path / "in" / "run_0007.png"
    assert "is a frame of" in shotseek("export", lab.folder, "--all", "--format", "csv", "-o", frame, "--overwrite")[2]


@pytest.mark.parametrize("finding", ["relink", "index"])
def test_they_are_found_again_when_moved_and_renamed(lab, tmp_path, finding):
    moved = (tmp_path / "in").rename(tmp_path / "moved")
    for path in list(moved.iterdir()):
        path.rename(path.with_name(f"new-{path.name}"))
    report = getattr(lab, finding)(moved)
    assert ([each.name for each in report.relinked], report.added) == (["new-cells.tif", "new-run_0001.png"], [])
    assert number_of(lab.picture("new-run_0001.png@0", at=0.5)) == 5


def test_a_corrected_rate_and_a_lost_first_frame_keep_the_work(lab, tmp_path):
    lab.rate("run_0001.png@2", 4)
    lab.index(tmp_path / "in" / "run_0009.png", sequence_rate=5, workers=1)
    assert [(each.start, each.end) for each in lab.shots("rating=4")] == [(3, 6)]
    (tmp_path / "in" / "run_0001.png").unlink()
    assert lab.index(tmp_path / "in", workers=1).missing == []
    assert [(each.video.name, each.start, each.end) for each in lab.shots("rating=4")] == [("run_0002.png", 2.8, 5.8)]


def test_with_no_rate_they_are_stills_which_a_sequence_then_replaces(lab, tmp_path):
    paths = write_sequence(tmp_path / "more", "b{}.jpg", range(4))
    tifffile.imwrite(tmp_path / "more" / "stack.tif", np.uint8([each[..., 1] for each in numbered(5)]))
    cv2.imwrite(str(tmp_path / "more" / "c1.pgm"), np.zeros((8, 8), np.uint8))
    report = lab.index(tmp_path / "more", workers=1)
    assert len(report.added) == 5 and "1 .pgm file" in report.notes[0] and "stack.tif holds 5" in report.notes[1]
    lab.rate("b2.jpg", 3)
    lab.index(paths[0], sequence_rate="2", workers=1)
    assert shots(lab)[3:] == [("b0.jpg", 0, 2), ("b2.jpg", 0, 0.04), ("stack.tif", 0, 0.04)]


def test_watching_neither_splits_a_sequence_nor_brings_back_a_removed_one(lab, tmp_path):
    lab.archive.watch(tmp_path / "in")
    lab.index()
    watcher = Watcher(lab._stored, 0)
    assert watcher.look() == watcher.look() == [] and shots(lab) == SHOTS
    lab.remove("run_0001.png")
    lab.index()
    assert shots(lab) == SHOTS[:1]


def test_a_bad_rate_is_refused_before_a_library_is_made(lab, tmp_path, shotseek):
    for flags in (["0"], ["25", "--watch"]):
        assert shotseek("index", tmp_path / "new", tmp_path / "in", "--sequence-rate", *flags)[0] == 2
    assert not (tmp_path / "new").exists()
    with pytest.raises(ShotseekError, match="frames a second"):
        lab.index(tmp_path / "in", sequence_rate=-1)
    assert {json.loads(line)["rate"] for line in shotseek("videos", lab.folder, "--json")[1].splitlines()} == {10}
