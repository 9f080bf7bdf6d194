import json
import shutil
import zipfile

import pytest

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.search.saved import find_search

QUERY = ("--like", "rise0.mp4", "rise1.mp4@0-1.4", "--unlike", "sink0.mp4", "--states", 2, "--no-moments")


def found(shotseek, *arguments):
    status, output, _ = shotseek("search", *arguments, "--json", "--top", 0)
    assert status == 0
    return [(hit["video"].rpartition("/")[2], hit["score"]) for hit in map(json.loads, output.splitlines())]


@pytest.fixture
def saved(shotseek, library):
    assert shotseek("searches", "save", library.folder, "Going up", *QUERY)[0] == 0
    return library.folder


def test_a_saved_search_ranks_as_its_flags_did_and_finds_new_footage(shotseek, saved, library, clips, tmp_path):
    assert found(shotseek, saved, "--saved", "going UP") == found(shotseek, saved, *QUERY)
    assert found(shotseek, saved, "--saved", "Going up", "--states", 4) != found(shotseek, saved, *QUERY)
    index_footage(library, [shutil.copy(clips / "rise3.mp4", tmp_path / "new.mp4")])
    assert "new.mp4" in [name for name, _ in found(shotseek, saved, "--saved", "Going up")[:6]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("search", "LIB", "--saved", "Going on"), 'Did you mean "Going up"'),
        (("search", "LIB", "--saved", "Search 1"), "no wanted example"),
        (("searches", "save", "LIB", "going up", "--like", "sink0.mp4"), "already has"),
        (("searches", "save", "LIB", " ", "--like", "sink0.mp4"), "1 to 120"),
        (("remove", "LIB", "sink0.mp4"), "1 mark"),
    ],
)
def test_mistakes_are_refused(shotseek, saved, arguments, message):
    status, _, said = shotseek(*(saved if each == "LIB" else each for each in arguments))
    assert status == 2 and message in said


def test_removing_every_search_leaves_an_empty_one(shotseek, saved):
    for name in ("Search 1", "Going up"):
        shotseek("searches", "remove", saved, name)
    listed = json.loads(shotseek("searches", "list", saved, "--json")[1])
    assert (listed["name"], listed["like"]) == ("Search 1", 0)


def test_a_search_works_in_a_library_that_has_only_some_of_its_videos(shotseek, saved, empty_library, clips, tmp_path):
    file, other = tmp_path / "up.shotseek-search", empty_library.folder
    assert shotseek("searches", "export", saved, "Going up", file)[0] == 0
    assert "--overwrite" in shotseek("searches", "export", saved, "Going up", file)[2]
    index_footage(empty_library, [*clips.glob("*[234].mp4"), clips / "sink0.mp4"])
    assert "clips of 2 are kept as examples" in shotseek("searches", "import", other, file)[2]
    assert "Nothing changed" in shotseek("searches", "import", other, file)[2]
    best = [name for name, _ in found(shotseek, other, "--saved", "Going up")][:3]
    assert sorted(best) == ["rise2.mp4", "rise3.mp4", "rise4.mp4"]
    assert find_search(empty_library, "Going up").settings["states"] == 2


@pytest.mark.parametrize(
    "contents",
    [
        "[",
        "[]",
        '{"version": 1}',
        "[" * 100_000,
        '{"version": 1, "name": 3, "concept": "", "said": "", "examples": []}',
    ],
    ids=len,
)
def test_a_damaged_file_changes_nothing(shotseek, library, tmp_path, contents):
    with zipfile.ZipFile(tmp_path / "bad", "w") as file:
        file.writestr("search.json", contents)
    status, _, said = shotseek("searches", "import", library.folder, tmp_path / "bad")
    assert status == 2 and "damaged" in said
    assert len(shotseek("searches", "list", library.folder, "--json")[1].splitlines()) == 1


def test_marks_are_imported_into_a_new_search_which_a_refused_file_does_not_leave_behind(shotseek, library, tmp_path):
    def names():
        return [
            json.loads(line)["name"] for line in shotseek("searches", "list", library.folder, "--json")[1].splitlines()
        ]

    def imported(shot, name):
        (tmp_path / "marks.csv").write_text(f"shot,mark\n{shot},wanted\n")
        return shotseek("import", library.folder, "--marks", tmp_path / "marks.csv", "--saved", name)

    before = names()
    assert imported("missing.mp4", "Up")[0] == 2 and names() == before
    assert 'a new search, "Up"' in imported("rise0.mp4", "Up")[2]
    assert imported("rise1.mp4", " up")[0] == 0 and names() == [*before, "Up"]
    assert json.loads(shotseek("searches", "list", library.folder, "--json")[1].splitlines()[-1])["like"] == 2
