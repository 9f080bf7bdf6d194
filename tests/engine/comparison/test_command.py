import json
from pathlib import Path

import ir_measures
import pytest
from ir_measures import AP, P

KINDS = ("rise", "sink", "back")
LIKE = ("--like", "rise0.mp4", "rise1.mp4")


@pytest.fixture
def records(shotseek, indexed):
    def records(command, *flags, kind=None):
        status, output, messages = shotseek(command, indexed, *flags, "--json")
        assert status == 0, messages
        return [each for each in map(json.loads, output.splitlines()) if each.get("kind") == kind]

    return records


@pytest.fixture
def labels(tmp_path):
    rows = [f"{kind}{take}.mp4,{kind}" for kind in KINDS for take in range(5)]
    (tmp_path / "labels.csv").write_text("\n".join(["shot,concept", *rows]))
    return tmp_path / "labels.csv"


@pytest.mark.parametrize(
    ("flags", "measure"), [((), AP), (("--top", 5), AP @ 5), (("--judged-only",), AP(judged_only=True))]
)
def test_the_figures_are_trec_evals_for_the_same_search_without_its_examples(records, tmp_path, flags, measure):
    ids = {Path(shot["video"]).stem: str(shot["id"]) for shot in records("shots")}
    qrels = {kind: {ids[f"{each}{take}"]: int(each == kind) for each in KINDS for take in range(4)} for kind in KINDS}
    lines = (f"{kind} 0 {shot} {grade}\n" for kind in KINDS for shot, grade in qrels[kind].items())
    (tmp_path / "qrels").write_text("".join(lines))
    (tmp_path / "topics").write_text(json.dumps([{"topic": kind, "like": f"{kind}0.mp4"} for kind in KINDS]))
    search = ("--topics", tmp_path / "topics", "--method", "linear", "--stream", "colour")
    run = {kind: {} for kind in KINDS}
    for hit in records("search", *search, "--top", 0):
        run[hit["topic"]][str(hit["id"])] = hit["score"]
    for kind in KINDS:
        del run[kind][ids[f"{kind}0"]], qrels[kind][ids[f"{kind}0"]]

    (ours,) = records("evaluate", *search, "--qrels", tmp_path / "qrels", *flags, kind="summary")
    theirs = ir_measures.pytrec_eval.calc_aggregate([measure, P @ 10], qrels, run)
    assert (ours["ap"], ours["topics"], ours["relevant"]) == (pytest.approx(theirs[measure]), 3, 9)
    assert flags or ours["p10"] == pytest.approx(theirs[P @ 10])


def test_methods_side_by_side_with_the_shots_that_moved(shotseek, records, indexed, labels):
    flags = (*LIKE, "--labels", labels, "--compare", "linear/colour")
    auto, colour = records("evaluate", *flags, kind="summary")
    assert (auto["method"], auto["relevant"], auto["p_value"]) == ("auto", 3, None)
    assert auto["ap"] > colour["ap"]
    assert 0 < colour["p_value"] < 1
    moves = records("evaluate", *flags, "--moved", 99, kind="move")
    assert any(move["relevant"] and move["to"] > move["from"] for move in moves)
    assert not {"rise0", "rise1"} & {Path(move["video"]).stem for move in moves}

    _, output, messages = shotseek("evaluate", indexed, *flags, "--curves")
    assert output.splitlines()[0].split() == ["AP", "P@10", "P@20", "P@30", "P@60", "P@100", "p", "method"]
    assert "Moved from auto to linear/colour:" in output
    assert '3 relevant shots, from "rise"' in messages


def test_the_librarys_own_labels_and_held_out_marks(shotseek, library, labels):
    shotseek("import", library.folder, "--labels", labels)
    command = ("evaluate", library.folder, *LIKE, "--method", "linear")
    assert shotseek(*command, "--labels")[:2] == shotseek(*command, "--labels", labels, "--relevant", "RISE")[:2]
    assert "2 relevant shots, from the marks, held out in 2 folds" in shotseek(*command)[2]


def test_a_topic_with_no_truth_is_skipped_and_named(shotseek, indexed, tmp_path):
    (tmp_path / "topics").write_text('{"topic": "go up", "like": [9]}\n{"topic": "down", "like": [14]}')
    (tmp_path / "qrels").write_text("go_up 0 10 1")
    flags = ("--topics", tmp_path / "topics", "--qrels", tmp_path / "qrels", "--method", "linear")
    status, _, messages = shotseek("evaluate", indexed, *flags)
    assert status == 1
    assert 'line 2: skipped. There is no topic "down"' in messages


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--like", 4), "at least two separate examples"),
        ((*LIKE, "--labels"), "No concept is named in the library's labels"),
        ((*LIKE, "--qrels", "absent.txt"), "Cannot read absent.txt"),
        ((*LIKE, "--folds", 1), "--folds must be 2 or more"),
        ((*LIKE, "--overlap", 50), "--overlap must be a share"),
    ],
)
def test_refusals(shotseek, indexed, flags, cause):
    status, output, messages = shotseek("evaluate", indexed, *flags)
    assert (status, output) == (2, "")
    assert cause in messages
