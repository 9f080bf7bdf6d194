import shutil

import pytest

from shotseek.engine.api import ShotseekError
from shotseek.engine.library.descriptions import load_descriptions


def described(library):
    videos = library._stored.catalogue().videos
    return {
        "/".join(videos[each].path.parts[-2:]).removeprefix("Day "): cells
        for each, cells in load_descriptions(library._stored).items()
    }


def test_rows_find_their_videos_by_path_name_or_identifier(archive, imported):
    outcome = imported(
        "Identifier,File name,Title\n"
        "X1,D:\\Masters\\DAY 1\\clip10.mp4,first\n"
        "X2,D:\\Masters\\Day 3\\clip10.mp4,another day's\n"
        "X3,file:///Volumes/Day%2010/clip10.mov,master\n"
        "X4,Day 3/CAFE\u0301,no suffix\n"
        "A0118,,by identifier\n"
        "42,lost.mov,zeros dropped\n"
        "X7,never digitised.mov,lacking\n"
    )
    assert {name: cells["Title"] for name, cells in described(archive).items()} == {
        "1/clip10.mp4": "first",
        "10/clip10.mp4": "master",
        "10/Café.mov": "no suffix",
        "1/A0118.mxf": "by identifier",
        "1/0042.mp4": "zeros dropped",
    }
    assert outcome.summary == "Described 5 of 6 videos, with Identifier, Title."
    assert outcome.unmatched == ["D:\\Masters\\Day 3\\clip10.mp4", "never digitised.mov"]
    assert outcome.notes[0] == "The library has no video for 1 row:\n  never digitised.mov"
    assert outcome.notes[2].endswith("in another folder:\n  Day 3/CAFE\u0301")


def test_a_table_as_a_spreadsheet_saves_it(archive, imported):
    imported(
        "Video files;;;;\r\n\r\nNo.;dc:identifier;Subject;Subject;Rights;\r\n"
        "1;clip2;Zürich;\"a; b\";'=CC BY;\r\n;;;;;\r\n2;clip2;Bern;;'=CC BY;\r\n",
        "cp1252",
    )
    [(name, cells)] = described(archive).items()
    assert (name, list(cells)) == ("10/clip2.mp4", ["No.", "dc:identifier", "Subject", "Rights"])
    assert (cells["Subject"], cells["Rights"]) == ("Zürich; Bern; a; b", "=CC BY")


def test_a_second_table_adds_to_the_first_and_each_can_be_undone(archive, imported):
    first = imported("file,Title,Rights\nclip2.mp4,Old,CC0\n")
    second = imported("file,title,Codec\nclip2.mp4,New,mine\n")
    assert described(archive) == {"10/clip2.mp4": {"title": "New", "Rights": "CC0", "Codec": "mine"}}
    [row] = archive.videos("new")
    assert (row["codec"], row["catalogue Codec"], row["Rights"]) == ("h264", "mine", "CC0")
    with pytest.raises(ShotseekError, match="changed again"):
        first.undo()
    second.undo()
    assert described(archive) == {"10/clip2.mp4": {"Title": "Old", "Rights": "CC0"}}
    first.undo()
    assert described(archive) == {}


def test_a_bad_table_changes_nothing(archive, imported):
    for text, cause in {"title,rights\na,b\n": "no header row", 'file,title\nclip2,a\nA0118,"b\n': "quote"}.items():
        with pytest.raises(ShotseekError, match=cause):
            imported(text)
    assert imported("file,title\nelse.mp4,a\n").summary.startswith("Nothing changed")
    assert described(archive) == {}


def test_a_description_follows_a_move_and_new_content(archive, shoot, tmp_path, shotseek):
    own = shutil.copy(shoot / "Day 1" / "0042.mp4", tmp_path / "own.mp4")
    archive.index(own, workers=1)
    (tmp_path / "list.csv").write_text("file,title\nown,Mine\n")
    assert shotseek("import", archive.folder, "--catalogue", tmp_path / "list.csv")[0] == 0
    moved = own.rename(tmp_path / "moved.mp4")
    assert archive.archive.offline() == [own]
    assert shotseek("videos", archive.folder, "--offline")[1].splitlines()[1].endswith(f"yes  {own}")
    assert shotseek("relink", archive.folder, moved) == (0, "", "1 moved file relinked.\n")
    assert archive.archive.offline() == []
    archive.index(shutil.copy(shoot / "Day 10" / "Café.mov", moved), workers=1)
    assert [(row["video"], row["camera"]) for row in archive.videos("mine")] == [(str(moved), "Apple iPhone 12")]
    assert shotseek("remove", archive.folder, moved, "--catalogue")[0] == 0
    assert (described(archive), len(archive.videos())) == ({}, 7)
