"""`segment` and `study` on real footage, from Python and the command line."""

import csv
import json
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.library.coding import EVERY_LABEL, CodingChanges, save_coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.names import find_span


@pytest.fixture
def coded(library):
    with Library(library.folder) as public:
        public.label([f"rise{take}.mp4@0-1.2" for take in range(3)], "Rise")
        public.label([f"sink{take}.mp4@0-1.2" for take in range(3)], "=sink")
        yield public


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_segments_keep_a_persons_word_label_the_rest_and_change_nothing(coded, shotseek):
    labels = coded.labels()
    status, output, _ = shotseek("segment", coded.folder, "--json")
    found = records(output)
    assert status == 0 and coded.labels() == labels
    assert list(found[0]) == ["video", "start", "end", "label", "confidence", "by", "group"]
    assert [
        (Path(each["video"]).stem, each["start"], each["end"], each["confidence"])
        for each in found
        if each["by"] == "person"
    ] == [(f"{kind}{take}", 0, 1.2, 1) for kind in ("rise", "sink") for take in range(3)]
    assert all((one["video"], one["end"]) <= (other["video"], other["start"]) for one, other in pairwise(found))
    for name, label in (("rise4", "rise"), ("sink4", "=sink")):
        longest = max(coded.segment(f"{name}.mp4"), key=lambda each: each.end - each.start)
        assert (longest.video.stem, longest.label, longest.by) == (name, label, "machine")


def test_only_hides_labels_without_giving_their_time_to_others(coded, shotseek):
    whole = coded.segment()
    assert list(coded.segment(only="RISE")) == [each for each in whole if each.label == "rise"]
    assert list(coded.segment(machine=False)) == [each for each in whole if each.by == "person"]
    assert list(whole.to_pandas()["label"]) == [each.label for each in whole[:]]
    assert coded.shot(whole[-1]).end == whole[-1].end
    assert {place.video.name for place in coded.segment("rise4.mp4").least_certain()} <= {"rise4.mp4"}
    status, output, _ = shotseek("segment", coded.folder, "--video", "sink0", "rise0.mp4", "--no-machine")
    assert [line.split()[:5] for line in output.splitlines()[1:]] == [
        ["0:00.0", "0:01.2", label, "1.00", "person"] for label in ("rise", "=sink")
    ]
    status, _, said = shotseek("segment", coded.folder, "--only", "rize")
    assert status == 2 and "Did you mean rise?" in said


def test_with_no_labels_it_says_what_to_do(library, shotseek):
    status, output, said = shotseek("segment", library.folder)
    assert (status, output) == (2, "") and "No range is labelled yet" in said


def test_the_estimate_stands_beside_the_counts_and_every_part_is_exported(coded, shotseek, tmp_path):
    status, _, said = shotseek(
        "study", "all", coded.folder, "--bin", "1", "--video", "sink4.mp4", "-o", tmp_path / "out"
    )
    assert status == 0 and "Tested on 6 coded videos" in said and "false alarms in between go unseen" in said
    tables = {
        file.stem: list(csv.DictReader(file.read_text().splitlines())) for file in (tmp_path / "out").glob("*.csv")
    }
    assert [(row["label"], row["start"], row["end"]) for row in tables["budget"]] == [
        (label, *times) for label in ("'=sink", "rise") for times in (("0.0", "1.0"), ("1.0", "1.92"))
    ]
    of_labels = {row["label"]: row for row in tables["agreement"] if row["scope"] == "label"}
    assert all(row["f1"] == of_labels[row["label"]]["f1"] != "" for row in tables["budget"])
    assert sum(float(row["seconds"]) for row in tables["confusion"]) == pytest.approx(6 * 1.2)
    assert {row["by"] for row in tables["segments"]} == {"machine"}
    assert (tmp_path / "out" / "ethogram.png").read_bytes().startswith(b"\x89PNG")
    assert ">=sink<" in (tmp_path / "out" / "ethogram.svg").read_text()

    status, _, said = shotseek("study", "budget", coded.folder, "--no-machine", "-o", tmp_path / "out" / "budget.csv")
    assert status == 2 and "--overwrite" in said


@pytest.mark.parametrize(
    ("part", "heading", "last"),
    [("budget", "latency", "sink4.mp4"), ("agreement", "kappa", "sink2.mp4"), ("confusion", "3", "3 (none)")],
)
def test_the_tables_are_printed(coded, shotseek, part, heading, last):
    status, output, _ = shotseek("study", part, coded.folder, "--video", "sink4.mp4")
    assert status == 0 and heading in output.splitlines()[0] and output.endswith(f"{last}\n")


def test_subjects_point_events_and_fully_coded_videos(library, tmp_path):
    rise, sink, turn = Behaviour("Rise", "Ann"), Behaviour("Sink", "Bo"), Behaviour("Turn", "Ann", point=True)
    said = {"rise0.mp4@0-1": rise, "rise1.mp4@0.2-1": rise, "rise0.mp4@0.4-0.44": turn, "a-reel.mp4@1-2": sink}
    span = partial(find_span, library.catalogue())
    changes = CodingChanges(
        {span(name): frozenset([behaviour.label]) for name, behaviour in said.items()},
        {span(name): frozenset([EVERY_LABEL]) for name in ("rise0.mp4", "rise1.mp4")},
        {each.label: each for each in said.values()},
    )
    save_coding(library, changes)
    with Library(library.folder) as public:
        study, alone = public.study(["rise0.mp4", "rise1.mp4"]), public.study("sink0.mp4", machine=False)
    assert [(row["subject"], row["behaviour"], row["count"], row["seconds"]) for row in study.budget()] == [
        ("Ann", "Rise", 1, 1),
        ("Bo", "Sink", 0, 0),
        ("Ann", "Turn", 1, None),
        ("Ann", "Rise", 1, 0.8),
        ("Bo", "Sink", 0, 0),
        ("Ann", "Turn", 0, None),
    ]
    assert {row["count"] for row in alone.budget()} == {None} and "nobody judged" in alone.notices[-1]
    assert not any("false alarms" in notice or "nobody judged" in notice for notice in study.notices)
    assert sum(row["seconds"] for row in study.confusion() if row["group"] == "Ann") == pytest.approx(1.44 + 1.56)
    assert str(study.export("agreement", tmp_path / "agreement.csv")).startswith("Exported the agreement")


def test_one_coded_video_gives_counts_and_says_why_there_is_no_estimate(library, shotseek):
    with Library(library.folder) as public:
        public.label("a-reel.mp4@0-1", "walk")
        public.label("a-reel.mp4@1.5-3", "rest")
        with pytest.raises(ShotseekError, match="only one video is coded"):
            public.study().export("agreement", library.folder / "agreement.csv")
    status, output, said = shotseek("study", "budget", library.folder, "--json", "--video", "a-reel.mp4")
    assert status == 0 and "only one video is coded" in said
    assert [(row["person_count"], row["f1"]) for row in records(output)] == [(1, None)] * 2
    assert shotseek("study", "agreement", library.folder)[:2] == (2, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("budget", "--bin", "0"), "0.1 s or more"),
        (("budget", "--bin", "soon"), "not a length of time"),
        (("budget", "-o", "budget.xlsx"), "must end in .csv"),
        (("ethogram", "-o", "figure.jpg"), ".svg or .png"),
    ],
)
def test_mistakes_are_refused_before_the_library_is_opened(shotseek, tmp_path, arguments, cause):
    status, _, said = shotseek("study", arguments[0], tmp_path / "nowhere", *arguments[1:])
    assert status == 2 and cause in said


def test_a_correction_does_not_make_a_video_coded_and_what_has_no_example_is_not_counted_as_absent(coded):
    coded.coding.label("rise4.mp4@0-0.1", "rise")
    coded.coding.define("Hop")
    coded.coding.set_fully_coded("rise0.mp4")
    study = coded.study(["rise0.mp4", "sink4.mp4"])
    assert study.estimate.startswith("Tested on 6 coded videos")
    assert any(each.startswith("Not tested on 1 video") for each in study.notices)
    shares = {(Path(each["video"]).stem, each["label"]): each["share"] for each in study.budget()}
    assert shares["rise0", "hop"] == 0 and shares["sink4", "hop"] is None and shares["sink4", "=sink"] > 0


def test_the_machines_errors_do_not_stand_beside_what_a_person_coded_alone(coded):
    coded.coding.set_fully_coded("rise0.mp4")
    coded.coding.label("sink0.mp4@1.201-1.92", "rise")  # after a gap such as BORIS leaves
    study = coded.study(["rise0.mp4", "rise1.mp4", "sink0.mp4"])

    def with_errors(table):
        return {(Path(row["video"]).stem, row["start"]) for row in table if row["f1"] is not None}

    assert with_errors(study.budget()) == {("rise1", 0)}
    assert with_errors(study.budget(1)) == {("rise1", 1)}
