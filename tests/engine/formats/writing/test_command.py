import csv
import json
from itertools import pairwise

import ir_measures
import pympi
import pytest
from footage import numbered, write_video

from shotseek.engine.library.marks import load_marks
from shotseek.engine.search.saved import SavedSearch, add_search

QUERY = ("--like", "rise0.mp4", "rise1.mp4", "--method", "modified")


@pytest.fixture
def export(shotseek, library, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return lambda *arguments: shotseek("export", library.folder, *arguments)


def rows(name):
    with open(name, newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def test_the_top_results_are_those_that_search_lists(export, shotseek, library):
    assert export(*QUERY, "--top", 3, "-o", "top.CSV") == (0, "", "Exported 3 shots to top.CSV.\n")
    found = list(map(json.loads, shotseek("search", library.folder, *QUERY, "--top", 3, "--json")[1].splitlines()))
    for row, hit in zip(rows("top.CSV"), found, strict=True):
        assert hit["opens_at"] == hit["start"]
        assert {key: row[key] for key in hit} == {
            key: "" if value is None else str(value) for key, value in hit.items()
        }


def test_elan_has_the_states_under_each_hit(export, tmp_path):
    assert export(*QUERY, "--top", 0, "--format", "elan", "-o", "elan")[0] == 0
    document = pympi.Eaf("elan/a-reel.eaf")
    hits, states = (document.get_annotation_data_for_tier(tier) for tier in ("hits", "states"))
    assert [hit[:2] for hit in hits] == [(0, 1200), (1200, 2200), (2200, 3600)] and "rank" in hits[0][2]
    assert all(one[1] == other[0] for one, other in pairwise(states))
    assert {0, 1200, 2200, 3600} <= {time for state in states for time in state[:2]}
    assert document.get_child_tiers_for("hits") == ["states"] and all(state[2].isdigit() for state in states)


def test_topics_share_one_run(export, tmp_path):
    (tmp_path / "t").write_text('{"topic": "going up", "like": "rise0.mp4"}\n{"topic": 7, "like": "sink0.mp4"}')
    assert (
        export("--topics", tmp_path / "t", "--method", "linear", "--top", 2, "--format", "trec", "-o", "a.txt")[0] == 0
    )
    assert [each.query_id for each in ir_measures.read_trec_run("a.txt")] == ["going_up", "going_up", "7", "7"]


def test_nothing_is_overwritten_unasked_and_footage_never(export, library, clips):
    assert export("--shots", "sink0.mp4", "a-reel.mp4@2", "sink0.mp4", "-o", "a.csv")[0] == 0
    status, _, message = export("--all", "-o", "a.csv")
    assert status == 2 and "--overwrite" in message and [row["start"] for row in rows("a.csv")] == ["0.0", "1.2"]
    assert export("--all", "-o", "a.csv", "--overwrite")[0] == 0 and len(rows("a.csv")) == 18
    for own in (clips / "rise0.mp4", library.folder / "library.sqlite"):
        status, _, message = export("--shots", 1, "-o", own, "--format", "csv", "--overwrite")
        assert status == 2 and "library" in message


def test_marks_go_from_one_search_to_another(export, shotseek, library, tmp_path):
    other, table = add_search(library, SavedSearch("Other")), tmp_path / "typed.csv"
    table.write_text("Shot;Mark\nrise0.mp4;Yes\n2;-\na-reel.mp4@0.5-1;wanted\n")
    assert shotseek("import", library.folder, "--marks", table, "--saved", "other") == (0, "", "Imported 3 marks.\n")
    assert not load_marks(library) and export("--marks", "--saved", "Other", "-o", "m.csv")[0] == 0
    assert rows("m.csv")[2] == {"shot": "a-reel.mp4@0.5-1", "mark": "wanted"}
    assert shotseek("import", library.folder, "--marks", "m.csv")[0] == 0
    assert load_marks(library) == load_marks(library, other.id)
    for text, cause in [("3,+\n4,maybe", 'not "maybe"'), ("3,+\n3,no", "both wanted and unwanted"), ("3,", "missing")]:
        table.write_text(f"shot,mark\n{text}")
        status, _, message = shotseek("import", library.folder, "--marks", table)
        assert status == 2 and cause in message and len(load_marks(library)) == 3


def test_mistakes_are_explained_and_write_nothing(export, tmp_path):
    for arguments, cause in [
        ("-o a.csv", "Say what to export"),
        ("--shots 1 -o a.pdf", "give --format"),
        ("--shots 1 --like 2 -o a.csv", "--like does not go with --shots"),
        ("--all --top 3 -o a.csv", "--top does not go with --all"),
        ("--like 1 --top -1 -o a.csv", "0 or more"),
        ("--shots 1 --handles 1 -o a.csv", "these formats only"),
        ("--shots 1 --handles nan -o a.edl", "Handles must be"),
        ("--shots 1 --handles -1 -o a.edl", "Handles must be"),
        ("--shots 999 -o a.csv", "no shot with id"),
        ("--shots 1 -o no/a.csv", "no folder"),
        ("--shots 1 --format clips -o no/such", "Cannot make the folder"),
        ("--like 1 --min-seconds 99 --method linear -o a.csv", "no shots to export"),
        ("--marks -o a.csv", "no marks"),
        ("--labels -o a.csv", "no labels"),
        ("--marks -o a.edl", "CSV tables only"),
        ("--labels -o a.edl", "these only: csv, boris, aggregated, elan"),
        ("--shots 1 --format boris -o a.boris", "goes with --labels or --segments"),
        ("--labels --video rise0 -o a.boris", "go with --segments"),
    ]:
        status, _, message = export(*arguments.split())
        assert status == 2 and cause in message, arguments
    assert not list((tmp_path / "out").iterdir())


def test_an_edl_that_cannot_count_a_videos_frames_is_not_imported(shotseek, tmp_path):
    library, edl = tmp_path / "slow", tmp_path / "slow.edl"
    assert shotseek("index", library, write_video(tmp_path / "slow.mp4", numbered(60), rate=120))[0] == 0
    assert shotseek("export", library, "--shots", "slow.mp4@0.25-0.5", "-o", edl)[0] == 0
    status, _, message = shotseek("import", library, "--shots", edl)
    assert status == 2 and "counts 60 frames a second, and slow.mp4 has 120" in message
