import csv
import json
import sys

import pytest

from shotseek.engine.api import Library, Settings, ShotseekError

QUICK = Settings(method="linear")


@pytest.fixture(scope="module")
def shared(indexed):
    """For tests that change nothing."""
    with Library(indexed) as library:
        yield library


@pytest.fixture(scope="module")
def ranking(shared):
    return shared.search(["rise0.mp4", "rise1.mp4"], settings=QUICK)


@pytest.fixture
def exported(shared, tmp_path):
    def export(results, **options):
        shared.export(results, tmp_path / "out.csv", overwrite=True, **options)
        with (tmp_path / "out.csv").open() as file:
            return [(row["topic"], row["rank"], int(row["id"]), float(row["end"])) for row in csv.DictReader(file)]

    return export


def row_of(hit, topic=""):
    return topic, str(hit.rank), hit.shot.id, hit.shot.end


def test_a_ranking_several_or_some_hits_are_exported_with_their_ranks(exported, ranking):
    assert exported(ranking, top=3) == list(map(row_of, ranking[:3]))
    assert exported({"a": ranking, 2: ranking}, top=1) == [row_of(ranking[0], "a"), row_of(ranking[0], "2")]
    assert exported([ranking[4], 1, ranking[4]]) == [row_of(ranking[4]), ("", "", 1, 1.2)]


def test_chosen_ranges_keep_their_times_and_rank_as_the_hit_that_they_overlap_most(exported, shared):
    long_ones = shared.search("rise0.mp4", settings=Settings(method="linear", min_seconds=1.1))
    ranks = {hit.shot.id: str(hit.rank) for hit in long_ones}
    rows = exported(long_ones, only=["a-reel.mp4@1-3.4", 2, "a-reel.mp4@0-0.4"])
    assert rows == [("", ranks[3], 1, 3.4), ("", "", 2, 2.2), ("", ranks[1], 1, 0.4)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "already exists"),
        ({"top": -1}, "0 or more"),
        ({"top": 2, "only": [1]}, "not both"),
        ({"handles": 1}, "Handles go with"),
        ({"format": "pdf"}, "no format called"),
    ],
)
def test_a_refused_export_replaces_nothing(shared, ranking, tmp_path, options, message):
    (file := tmp_path / "out.csv").write_text("mine")
    with pytest.raises(ShotseekError, match=message):
        shared.export(ranking, file, overwrite=bool(options), **options)
    assert file.read_text() == "mine"


def test_counts_add_up_the_hits_from_a_threshold(ranking):
    counts = ranking.per_video(ranking[-1].score)
    assert [(row["count"], row["seconds"]) for row in counts if "a-reel" in row["video"]] == [(3, pytest.approx(3.6))]
    counts = ranking.per_video(ranking[2].score)
    assert [row["video"] for row in counts[:3]] == [str(hit.shot.video) for hit in ranking[:3]]
    assert [row["count"] for row in counts] == [1] * 3 + [0] * 13


def test_results_become_frames_that_have_their_columns_even_when_empty(shared, ranking):
    assert list(shared.shots().to_pandas()["end"][:3]) == [1.2, 2.2, 3.6]
    assert list(ranking.to_pandas(2)["id"]) == [hit.shot.id for hit in ranking[:2]]
    assert shared.videos().to_pandas()["shots"].sum() == 18
    assert list(shared.labels().to_pandas()) == ["id", "video", "start", "end", "concept"]


def test_without_pandas_the_error_says_how_to_get_it(ranking, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ShotseekError, match="pip install pandas"):
        ranking.to_pandas()


def test_topics_are_measured_against_labels_and_one_with_nothing_to_find_is_skipped(opened, tmp_path):
    opened.label([f"rise{take}.mp4" for take in range(5)], "up")
    opened.label("sink0.mp4", "down")
    topics = [{"topic": "up", "like": ["rise0.mp4", "rise1.mp4"]}, {"topic": "down", "like": "sink0.mp4"}]
    (tmp_path / "topics").write_text(json.dumps(topics))
    evaluation = opened.evaluate(opened.read_topics(tmp_path / "topics"), labels=True, compare="linear/colour")
    auto, colour = evaluation.topics
    assert (auto["topic"], auto["relevant"], auto["ap"], list(evaluation.skipped)) == ("up", 3, 1, ["down"])
    assert colour["ap"] < 1
    assert any(move["relevant"] and move["to"] > move["from"] for move in evaluation.moves())


@pytest.mark.parametrize(
    "options", [{"labels": True, "qrels": "qrels"}, {"relevant": "up"}, {"folds": 1}, {"top": -1}, {"overlap": 2}]
)
def test_a_mistaken_evaluation_is_refused(shared, options):
    with pytest.raises(ShotseekError, match=r"not both|Only labels|must be"):
        shared.evaluate(shared.query(["rise0.mp4", "rise1.mp4"]), QUICK, **options)
