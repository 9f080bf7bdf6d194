"""What a release saved opens whole, and scripts that were written for it still run. See record.py.

An answer may gain fields. Nothing in a release's folder may be changed to make these pass.
"""

import json
import runpy
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from promises.questions import marks, ranking, records, run, table, thumbnails

from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.sources import load_sources

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/answers.json"))
SEARCH = "Rises.shotseek-search"

pytestmark = pytest.mark.usefixtures("models")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    """Works in a copy of its folder. The library's footage is not where it was."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "release"))
    return json.loads(Path("answers.json").read_text("utf-8"))


def with_fields_of(old, new):
    return [{field: record.get(field) for field in old[0]} for record in new]


def assert_whole(answers, footage):
    """`footage` is where the library should now believe its videos to be."""
    for command, old in answers["lists"].items():
        old = [each | {"video": str(footage / Path(each["video"]).name)} if "video" in each else each for each in old]
        assert with_fields_of(old, records(command, "library")) == old
    found = marks("library")
    assert {name: with_fields_of(answers["marks"][name], rows) for name, rows in found.items()} == answers["marks"]
    assert with_fields_of(answers["labels"], table("--labels", "library")) == answers["labels"]
    assert thumbnails("library") == answers["thumbnails"]
    for words, hits in answers["said"].items():
        assert [hit[0] for hit in ranking(f"--said {shlex.quote(words)}", "library")] == [hit[0] for hit in hits]
    with StoredLibrary("library") as library:
        videos = library.catalogue().videos
        sources = {videos[video].path.name: name for video, name in load_sources(library).items()}
    assert sources == answers["sources"]


def assert_words_rank_alike(answers):
    for flags, hits in answers["by words"].items():  # their order counts, ties apart, and their scale does not
        old = {tuple(hit[:3]): hit[3] for hit in hits}
        in_new_order = [old[tuple(hit[:3])] for hit in ranking(f"{flags} --no-moments", "library")]
        assert in_new_order == pytest.approx(list(old.values()), abs=0.02), flags


def assert_ranks_alike(answers):
    for flags, hits in answers["by example"].items():
        old, new = ({tuple(hit[:3]): hit[3] for hit in each} for each in (hits, ranking(flags, "library")))
        assert new == pytest.approx(old, rel=0.02, abs=0.02), flags
    assert_words_rank_alike(answers)
    old, new = (sorted(hits[:4]) for hits in (answers["moments"], ranking("--saved 'In the take'", "library")))
    assert [hit[:3] for hit in new] == [pytest.approx(hit[:3], abs=0.5) for hit in old]  # the take's four rises


def test_a_library_is_whole_and_ranks_alike_with_its_footage_offline(release):
    assert_whole(release, Path("/footage"))
    assert_ranks_alike(release)


def test_it_is_whole_and_sound_and_ranks_alike_once_its_footage_is_found(release):
    run("index LIB footage", "library")
    run("check LIB", "library")
    assert_whole(release, Path("footage").absolute())
    assert_ranks_alike(release)


def test_its_concepts_still_score_footage_that_they_have_not_seen(release):
    with StoredLibrary("library") as library, library.database.writing() as connection:
        assert connection.execute("DELETE FROM detections").rowcount
    assert_words_rank_alike(release)


def test_what_was_set_aside_comes_back_with_its_footage(release):
    run("index LIB changed-before.mp4", "library")
    shot = "changed-before.mp4@0-1.2"
    assert (shot, "wanted") in [(row["shot"], row["mark"]) for row in marks("library")["Shelved"]]
    assert (shot, "blue") in [(row["shot"], row["concept"]) for row in table("--labels", "library")]


def test_an_exported_search_finds_its_videos_and_keeps_its_settings(release):
    run("index LIB footage", "library")
    run("searches remove LIB Rises", "library")
    run(f"searches import LIB {SEARCH}", "library")
    run("searches export LIB Rises again.zip", "library")
    old, new = (json.loads(zipfile.Path(name, "search.json").read_bytes()) for name in (SEARCH, "again.zip"))
    assert new["settings"].items() >= old["settings"].items()
    assert with_fields_of(old["examples"], new["examples"]) == old["examples"]
    assert not list(Path("library").glob("examples/*"))


def test_an_exported_search_brings_its_clips_to_a_library_that_lacks_them(release, library):
    run(f"searches import LIB {SEARCH}", library.folder)
    assert [row["mark"] for row in marks(library.folder)["Rises"]] == ["wanted", "wanted", "unwanted"]
    found = [Path(hit["video"]) for hit in records("search LIB --saved Rises --top 0", library.folder)]
    assert next(video for video in found if video.parent.name.startswith("clips")).stem.startswith("rise")


@pytest.mark.parametrize("script", ["python_api.py", "command_line.py"])
def test_a_script_for_that_release_still_runs(release, script):
    runpy.run_path(script, run_name="__main__")
