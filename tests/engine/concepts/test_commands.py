"""Concepts from the command line, and the manual's examples."""

import csv
import json
import re
import shlex
from pathlib import Path

import pytest
from concept_footage import LABELLED, UNLABELLED, with_concept

DOCS = Path(__file__).parents[3] / "docs"
SUNNY = with_concept("sun", [*LABELLED, *UNLABELLED])


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_train_then_list(shotseek, labelled):
    flags = ["--system", "Rows", "--features", "t,c", "--gaussians", 2]
    status, output, messages = shotseek("concepts", "train", labelled.folder, *flags, "--json")
    assert status == 0
    assert [list(each) for each in records(output)] == [
        ["name", "labels", "checked", "average_precision", "system"]
    ] * 4
    assert "Trained 4 concepts with rows in" in messages
    assert (labelled.concepts().settings.features, labelled.concepts().settings.gaussians) == ("CT", 2)
    assert shotseek("concepts", "list", labelled.folder, "--json") == (0, output, messages)
    rows = [line.split() for line in shotseek("concepts", "list", labelled.folder)[1].splitlines()[1:]]
    assert [(row[0], *row[3:]) for row in rows] == [("12", "rows", each["name"]) for each in records(output)]


def test_new_labels_are_noticed_until_the_next_training(shotseek, trained):
    trained.label("still40.png", "Map")
    assert "The labels have changed since this training." in shotseek("concepts", "list", trained.folder)[2]
    assert '"map" was labelled after the last training' in shotseek("search", trained.folder, "--concept", "MAP")[2]


def test_search_prints_only_json(shotseek, trained_folder):
    status, output, messages = shotseek("search", trained_folder, "--concept", " SUN ", "--top", 10, "--json")
    hits = records(output)
    assert (status, messages) == (0, "")
    assert [list(hit) for hit in hits] == [
        ["topic", "rank", "id", "video", "start", "end", "score", "opens_at", "mark", "match"]
    ] * 10
    assert {(Path(hit["video"]).name, hit["start"]) for hit in hits} <= {(name, 0) for name in [*SUNNY, "reel.mp4"]}


def test_each_topic_is_ranked_as_it_would_be_alone(shotseek, trained_folder, tmp_path):
    topics = {
        "--concept sun": {"concept": "sun"},
        "--said bank profit": {"said": "bank profit"},
        "--concept water --unlike still00.png": {"concept": "water", "unlike": ["still00.png"]},
        "--concept sun --said bank --like still03.png": {"concept": "sun", "said": "bank", "like": ["still03.png"]},
    }
    (tmp_path / "topics").write_text("\n".join(json.dumps({"topic": name} | each) for name, each in topics.items()))
    search = ["search", trained_folder, "--top", 0, "--json"]
    together = records(shotseek(*search, "--topics", tmp_path / "topics")[1])
    assert {hit["topic"] for hit in together} == set(topics)
    assert together == [
        hit | {"topic": name} for name in topics for hit in records(shotseek(*search, *name.split())[1])
    ]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [({"concept": "moon"}, 'No concept called "moon"'), ({"said": "?"}, "Give at least one word")],
)
def test_a_mistake_in_a_later_topic_is_refused_before_any_output(shotseek, trained_folder, tmp_path, mistake, message):
    (tmp_path / "topics").write_text(
        json.dumps([{"topic": 1, "concept": "sun"}]) + "\n" + json.dumps({"topic": 2} | mistake)
    )
    status, output, messages = shotseek("search", trained_folder, "--topics", tmp_path / "topics")
    assert (status, output) == (2, "")
    assert f"line 2: {message}" in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("concepts train bare", "No shot has a concept yet"),
        ("concepts list labelled", "No concepts are trained yet"),
        ("concepts train labelled --features X", "some of C (colour), E (edges) and T (texture)"),
        ("concepts train labelled --gaussians 0", "1 to 256 Gaussians"),
        ("concepts train labelled --system best", "invalid choice"),
        ("search labelled --concept sun", "No concepts are trained yet"),
        ("search bare --said bank", "The library has no transcripts"),
        ("search trained --concept watr", 'Did you mean "water"?'),
        ("search trained --concept xyz", "These were:\n  fence\n  finance\n  sun\n  water"),
        ("search trained --concept sun --concept water", "Give --concept once"),
        ("search trained --like 1 --concept ''", "--concept is empty"),
        ("search trained --concept sun --said ' '", "--said is empty"),
        ("search trained --concept sun --topics file", "not both"),
    ],
)
def test_refusals(shotseek, trained_folder, monkeypatch, arguments, message):
    monkeypatch.chdir(trained_folder.parent)
    status, output, messages = shotseek(*shlex.split(arguments))
    assert (status, output) == (2, "")
    assert message in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--said zebra", "No shot has those words."),
        ("--said bank --min-seconds 9", "No shot that passes the filters has those words."),
        ("--concept sun --min-seconds 9", "No shot passes the filters."),
    ],
)
def test_an_empty_ranking_says_why(shotseek, trained_folder, arguments, message):
    assert shotseek("search", trained_folder, *arguments.split()) == (0, "", f"{message}\n")


def test_odd_concept_names_stay_text(shotseek, bare, tmp_path):
    names = ["=1+1", "<b>map</b>", "[red]{0}%s", "x'); drop table labels;--", '"a", b', "東京 🗼", "-5", "007", "none"]
    with (tmp_path / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        quoted = ['"' + name.replace('"', '""') + '"' for name in names]  # or a cell is split at , and ;
        csv.writer(file).writerows([("shot", "concept"), *zip(SUNNY, quoted, strict=False)])
    shotseek("import", bare.folder, "--labels", tmp_path / "labels.csv")
    table = shotseek("concepts", "train", bare.folder, "--system", "maxent")[1]
    assert [line.split("maxent  ")[1] for line in table.splitlines()[1:]] == sorted(names)
    assert [each["name"] for each in records(shotseek("concepts", "list", bare.folder, "--json")[1])] == sorted(names)
    best = [records(shotseek("search", bare.folder, f"--concept={name}", "--json")[1])[0] for name in names]
    assert [Path(hit["video"]).name for hit in best] == SUNNY[: len(names)]


def test_the_documented_commands_run(shotseek, bare, scenes, monkeypatch):
    monkeypatch.chdir(scenes)
    example = re.search(r"## concepts\n.*?```sh\n(.*?)```", (DOCS / "command-line.md").read_text(), re.DOTALL)[1]
    results = [
        shotseek(*(bare.folder if word == "LIB" else word for word in shlex.split(line)[1:]))
        for line in example.splitlines()
    ]
    assert {status for status, _, _ in results} == {0}
    assert Path(results[-1][1].splitlines()[1].split()[-1]).name in [*SUNNY, "reel.mp4"]


def test_the_documented_python_runs(bare, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"## Concepts\n.*?```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)[1], {})
    first, second = capsys.readouterr().out.splitlines()[:2]
    assert first.startswith("sun 4 ")
    assert second in [*SUNNY, "reel.mp4"]
