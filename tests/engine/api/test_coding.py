import json
from dataclasses import replace

import pytest

from shotseek.engine.api import Segment, ShotseekError


def labels(library):
    return [(round(row["start"], 3), round(row["end"], 3), row["concept"]) for row in library.labels()]


def absences(library):
    return [
        (row["video"].rpartition("/")[2], row["start"], row["end"], row["label"]) for row in library.coding.absences()
    ]


def guess(library, name, label):
    return Segment(**vars(library.shot(name)), label=label, confidence=0.5, by="machine", group="")


def test_labels_follow_the_ethogram_and_each_change_can_be_undone(opened):
    coding = opened.coding
    changes = [
        coding.define("Peck", subject="Hen", point=True, key="p"),
        coding.define("peck", subject="hen", group="Feeding"),
        coding.label("a-reel.mp4@0-3", "hen: Walk"),
        coding.label(["a-reel.mp4@1-2"], "Hen: Rest"),
        coding.label("a-reel.mp4@1.6", "hen: peck"),
        coding.set_fully_coded(["rise0", "a-reel.mp4@0-3"]),
    ]
    assert labels(opened) == [(0, 1, "hen: walk"), (1, 2, "hen: rest"), (1.6, 1.64, "hen: peck"), (2, 3, "hen: walk")]
    assert [tuple(row.values()) for row in coding.behaviours()] == [
        ("hen: rest", "Rest", "Hen", "", False, "", 1),
        ("hen: walk", "Walk", "Hen", "", False, "", 2),
        ("hen: peck", "Peck", "Hen", "Feeding", True, "p", 1),
    ]
    assert absences(opened) == [("a-reel.mp4", 0, 3, None), ("rise0.mp4", 0, 1.44, None)]
    with pytest.raises(ShotseekError, match="changed again since"):
        changes[0].undo()
    for change in reversed(changes):
        change.undo()
    assert labels(opened) == absences(opened) == coding.behaviours() == []


def test_accepting_never_overrules_what_the_person_has_said_since(opened):
    coding, segments = opened.coding, [guess(opened, "a-reel.mp4@0-3", "walk"), guess(opened, "rise0.mp4", "walk")]
    coding.label("a-reel.mp4@1-2", "rest")
    coding.reject(segments[1])
    coding.reject(replace(segments[0], by="person"))
    coding.accept(segments)
    assert labels(opened) == [(0, 1, "walk"), (1, 2, "rest"), (2, 3, "walk")]
    assert absences(opened) == [("rise0.mp4", 0, 1.44, "walk")]
    coding.unlabel(["rise0.mp4", "a-reel.mp4@0-2.5"], "Walk")
    assert labels(opened) == [(1, 2, "rest"), (2.5, 3, "walk")] and absences(opened) == []


def test_a_bout_keeps_its_edges_through_a_shot_edit_and_leaves_nothing_fully_coded_behind(opened):
    opened.coding.label("a-reel.mp4@0-1.2", "walk")
    opened.label(2, "sea")
    change = opened.merge_shots("a-reel.mp4", 1.2)
    assert labels(opened) == [(0, 1.2, "walk"), (0, 2.2, "sea")]
    change.undo()
    opened.unlabel("a-reel.mp4@0-1", "walk")
    assert labels(opened) == [(1, 1.2, "walk"), (1.2, 2.2, "sea")] and absences(opened) == []


def test_a_behaviour_that_was_never_coded_can_be_renamed_and_removed(opened):
    opened.coding.define("Groom", key="g")
    opened.rename_concept("groom", "Self-groom")
    assert [(row["name"], row["key"]) for row in opened.coding.behaviours()] == [("Self-groom", "g")]
    opened.remove_concept("self-groom").undo().undo()
    assert opened.coding.behaviours() == []


def test_the_command_line_codes_accepts_and_rejects(opened, shotseek):
    def coding(action, *arguments):
        return shotseek("coding", action, opened.folder, *arguments)

    def machines(**options):
        return [each for each in opened.segment(**options) if each.by == "machine"]

    assert coding("define", "Rise", "--key", "r")[0] == 0
    for label in ("rise", "Sink"):
        assert coding("label", label, *(f"{label.lower()}{take}.mp4@0-1.4" for take in range(3)))[0] == 0
    listed = [json.loads(line) for line in coding("list", "--json")[1].splitlines()]
    assert [(each["name"], each["key"], each["count"]) for each in listed] == [("Rise", "r", 3), ("Sink", "", 3)]

    accepted = machines(videos="rise3.mp4")
    assert accepted and coding("accept", "rise3")[2].startswith(f"Accepted {len(accepted)} segment")
    assert [(each.span, each.label) for each in opened.segment("rise3.mp4", machine=False)] == [
        (each.span, each.label) for each in accepted
    ]
    wrong = machines(videos="sink4.mp4")[0]
    assert coding("reject", f"sink4.mp4@{(wrong.start + wrong.end) / 2}")[2] == "Rejected 1 segment.\n"
    assert coding("fully-coded", "rise4.mp4")[0] == 0
    assert absences(opened) == [("rise4.mp4", 0, 1.92, None), ("sink4.mp4", wrong.start, wrong.end, wrong.label)]
    assert f"not {wrong.label}" in coding("absences")[1]
    assert coding("fully-coded", "rise4.mp4", "--clear")[0] == 0 and len(absences(opened)) == 1
    assert coding("label", "Rsie", "a-reel.mp4@0-1")[0] == coding("label", "Fly", "a-reel.mp4@1-2")[0] == 0
    assert coding("rename", "rsie", "rise")[0] == coding("remove", "fly")[0] == 0
    assert [each["name"] for each in opened.coding.behaviours()] == ["Rise", "Sink"] and (0, 1, "rise") in labels(
        opened
    )

    for arguments, cause in [
        (["accept"], "or give --all"),
        (["accept", "--all", "--min-confidence", "80"], "from 0 to 1"),
        (["unlabel", "fly", "rise0.mp4"], "no label called"),
        (["label", " ", "rise0.mp4"], "needs a name"),
        (["fully-coded", "nowhere.mp4"], "no video called"),
    ]:
        status, _, message = coding(*arguments)
        assert status == 2 and cause in message, arguments
