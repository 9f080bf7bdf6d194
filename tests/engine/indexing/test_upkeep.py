import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from footage import action, numbered, scenery, write_video
from permissions import bound_by_permissions, make_read_only

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.timeline import Span


def shots(shotseek, library):
    return [json.loads(line) for line in shotseek("shots", library.folder, "--json")[1].splitlines()]


def test_marks_follow_their_pictures_into_a_new_edit_or_are_reported(empty_library, tmp_path):
    rise, sink, back = (list(action(kind, seed)) for seed, kind in enumerate(("rise", "sink", "back")))
    path = write_video(tmp_path / "edit.mp4", rise + sink)
    index_footage(empty_library, [path])
    save_marks(empty_library, {empty_library.catalogue().span(0): True, empty_library.catalogue().span(1): False})
    original = path.read_bytes()
    write_video(path, back + [scenery(9)] * 17 + [frame // 2 for frame in rise])
    (note,) = index_footage(empty_library, [path]).notes
    assert load_marks(empty_library) == {empty_library.catalogue().span(2): True}
    assert "Carried over 1 mark" in note and "0:01.6 to 0:03.2" in note
    path.write_bytes(original)
    index_footage(empty_library, [path])
    assert load_marks(empty_library) == {
        empty_library.catalogue().span(0): True,
        empty_library.catalogue().span(1): False,
    }


def test_a_new_tag_keeps_a_mark_on_black_and_a_whole_file_whole(empty_library, tmp_path):
    path = write_video(tmp_path / "a.mp4", [scenery(0) * 0] * 50 + list(numbered(40, cuts=[20])))
    index_footage(empty_library, [path], whole_files=True)
    mark = {Span(1, 0, empty_library.catalogue().videos[1].track.ticks(1.5)): True}
    save_marks(empty_library, mark)
    path.write_bytes(path.read_bytes() + b"\0\0\0\x08free")
    assert index_footage(empty_library, [path]).shots == 1
    assert load_marks(empty_library) == mark


def test_a_file_moved_over_another_is_relinked_and_the_others_marks_wait_for_it(empty_library, clips, tmp_path):
    first, second = (Path(shutil.copy(clips / name, tmp_path)) for name in ("rise0.mp4", "sink0.mp4"))
    index_footage(empty_library, [first, second], workers=1)
    save_marks(empty_library, {empty_library.catalogue().span(0): True, empty_library.catalogue().span(1): False})
    assert index_footage(empty_library, [first.replace(second)]).relinked == [second]
    assert load_marks(empty_library) == {empty_library.catalogue().span(0): True}
    index_footage(empty_library, [clips / "sink0.mp4"])
    assert list(load_marks(empty_library).values()) == [True, False]


def test_damaged_steps_of_a_video_that_is_away_do_not_stop_searches(shotseek, library, tmp_path):
    path = write_video(tmp_path / "away.mp4", action("rise", 77))
    index_footage(library, [path])
    path.unlink()
    with (library.folder / "stores" / "steps-v1-1").open("r+b") as file:
        file.seek(-64, os.SEEK_END)
        file.write(b"\xff" * 64)
    assert shotseek("search", library.folder, "--like", "rise0.mp4")[0] == 0
    assert "cannot be rebuilt without it" in shotseek("check", library.folder)[2]
    assert shotseek("search", library.folder, "--like", "rise0.mp4")[1].endswith("away.mp4\n")


@pytest.mark.parametrize("store", ["motion-v1", "vectors-v1-1", "keyframes-v1", "vocabulary-v1-1"])
def test_check_rebuilds_damage_and_keeps_marks_and_ids(shotseek, library, store):
    save_marks(library, {library.catalogue().span(1): True})
    search = ("search", library.folder, "--like", "rise0.mp4", "--json")
    before = shots(shotseek, library), shotseek(*search), load_marks(library)
    assert shotseek("check", library.folder) == (0, "", "Checked 16 videos. The library is sound.\n")
    path = library.folder / "stores" / store
    data = path.read_bytes()
    path.unlink()
    path.write_bytes(bytes(99) + data[99:-500])
    status, _, messages = shotseek("check", library.folder)
    assert status == 0 and ("Rebuilt the features of" in messages or "vocabulary was damaged" in messages)
    assert (shots(shotseek, library), shotseek(*search), load_marks(library)) == before


def test_check_refuses_a_damaged_database(shotseek, library):
    with closing(sqlite3.connect(library.folder / "library.sqlite")) as connection, connection:
        connection.execute("DELETE FROM videos WHERE id = 1")
    status, _, messages = shotseek("check", library.folder)
    assert status == 2 and "Restore it from a copy" in messages


def test_an_unplugged_drives_shots_can_be_searched_seen_and_removed(shotseek, library, clips, tmp_path):
    drive = tmp_path / "drive"
    write_video(drive / "away.mp4", action("rise", 77))
    index_footage(library, [drive])
    shutil.rmtree(drive)
    assert "away.mp4" in shotseek("search", library.folder, "--like", "rise0.mp4", "rise1.mp4", "--top", 6)[1]
    span = library.catalogue().span(library.catalogue().rows_of(17)[0])
    assert len(library.keyframes(span, 5)) == 5
    status, _, messages = shotseek("check", library.folder)
    assert status == 1 and "away.mp4 is missing" in messages

    save_marks(library, {span: True})
    assert "would lose 1 mark" in shotseek("remove", library.folder, drive)[2]
    assert shotseek("remove", library.folder, drive, "back0.mp4", "--with-marks") == (0, "", "Removed 2 videos.\n")
    assert (load_marks(library), len(shots(shotseek, library))) == ({}, 17)
    assert len(shotseek("search", library.folder, "--like", "rise0.mp4", "--json")[1].splitlines()) == 17


def test_imported_cuts_replace_found_ones_once_and_outlast_other_flags(shotseek, library, clips, tmp_path):
    mark = {library.catalogue().span(0): True}
    save_marks(library, mark)
    (tmp_path / "list.csv").write_text("Video;Start;End\na-reel.mp4;0;1,2\na-reel.mp4;1,2;2,99\n")
    assert shotseek("import", library.folder, "--shots", tmp_path / "list.csv")[0] == 0
    assert "already" in shotseek("import", library.folder, "--shots", tmp_path / "list.csv")[2]
    shotseek("index", library.folder, clips / "a-reel.mp4", "--whole-files")
    assert [shot["end"] for shot in shots(shotseek, library)[:3]] == [1.2, 3.0, 3.6]
    assert load_marks(library) == mark
    assert np.diff(Pieces.of(library.catalogue()).bounds).tolist() == [1] * 18


def test_asking_for_another_cutting_cuts_again(shotseek, library, clips):
    for flags, count in ((["--whole-files"], 16), ([], 16), (["--sensitivity", 0.5], 18)):
        shotseek("index", library.folder, clips / "a-reel.mp4", *flags)
        assert len(shots(shotseek, library)) == count


def test_a_full_disk_gets_a_message_and_damages_nothing(shotseek, library, tmp_path):
    path = write_video(tmp_path / "new.mp4", numbered(30))
    limit = (library.folder / "stores" / "keyframes-v1").stat().st_size + 100
    done = subprocess.run(
        [sys.executable, "-m", "shotseek.main", "index", library.folder, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "Cannot write to the library" in done.stderr and "Traceback" not in done.stderr
    assert shotseek("check", library.folder)[2] == "Checked 16 videos. The library is sound.\n"
    assert index_footage(library, [path]).added == [path]


def test_a_read_only_library_can_be_read_and_refuses_changes(shotseek, indexed, tmp_path):
    folder = make_read_only(shutil.copytree(indexed, tmp_path / "library"))
    expected = shotseek("shots", indexed)
    with pytest.raises(PermissionError):
        bound_by_permissions((folder / "note").touch)
    assert bound_by_permissions(shotseek, "shots", folder) == expected
    status, _, messages = bound_by_permissions(shotseek, "index", folder, tmp_path)
    assert status == 2 and "Cannot write to the library" in messages
