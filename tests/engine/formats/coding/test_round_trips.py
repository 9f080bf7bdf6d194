import csv
import json
from dataclasses import replace

import pytest
from pympi import Eaf

from shotseek.engine.api import ShotseekError
from shotseek.engine.library.coding import CodingChanges, load_coding, save_coding
from shotseek.engine.segmenting.segments import LabelledSpan

ODD = '=Préen, "<b>"'


@pytest.fixture
def coded(coder):
    coding = coder.library.coding
    coding.define("Walk", subject="Hen", group="Legs", key="w")
    coding.define("Rest", subject="Hen", group="Legs")
    coding.define("Peck", subject="Hen", point=True, key="p")
    coding.label(["a-reel.mp4@0-1", "a-reel.mp4@1-1.5004", "rise0.mp4@0.5-1.44"], "hen: walk")
    coding.label("a-reel.mp4@1.5004-3", "hen: rest")
    coding.label(["a-reel.mp4@0.4", "rise0.mp4@1.4"], "hen: peck")
    coding.label("a-reel.mp4@0.708-2.501", ODD)
    return coder


def clear(library):
    coding = load_coding(library)
    nothing = CodingChanges(*map(dict.fromkeys, (coding.labels, coding.absences, coding.ethogram)))
    save_coding(library, nothing)
    return coding


@pytest.mark.parametrize(
    ("name", "kind"), [("a.boris", None), ("a.tsv", "aggregated"), ("a.csv", "aggregated"), ("a", "elan")]
)
def test_labels_come_back_from_boris_and_elan(coded, library, name, kind):
    labels, ethogram, path = coded.labels(), coded.ethogram(), coded.folder / name
    assert coded.library.export_labels(path, format=kind).summary.startswith("Exported 7 events of 2 videos")
    assert coded.library.import_labels(path).summary.startswith("Nothing changed")
    with pytest.raises(ShotseekError, match="already exist"):
        coded.library.export_labels(path, format=kind)
    clear(library)
    coded.library.import_labels(path)
    assert coded.labels() == [tuple(1.501 if cell == 1.5 else cell for cell in each) for each in labels]
    assert coded.ethogram() == [(*each[:4], "" if kind else each[4]) for each in ethogram]


def test_the_table_keeps_everything_and_its_first_two_columns_stand_alone(coded, library):
    coded.library.coding.set_fully_coded(["rise0", "rise1"])
    coded.library.label("sink0.mp4", "sky")
    coded.library.label("sink1.mp4")
    wrong = replace(coded.library.segment(machine=False)[0], by="machine", **vars(coded.library.shot("sink2.mp4@0-1")))
    coded.library.coding.reject([wrong, replace(wrong, label="all others"), replace(wrong, label=ODD)])
    coded.library.export_labels(path := coded.folder / "labels.csv")
    before = clear(library)
    coded.library.import_labels(path)
    assert load_coding(library) == before and coded.library.import_labels(path).summary.startswith("Nothing changed")
    clear(library)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    with (coded.folder / "two.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(row[:2] for row in rows)
    coded.library.import_labels(coded.folder / "two.csv")
    labelled = [{span: own for span, own in each.labels.pairs() if own} for each in (load_coding(library), before)]
    assert labelled[0] == labelled[1]


def test_a_typed_table_may_name_behaviours_but_older_columns_mean_nothing(coder):
    coder.bring("old.csv", "clip,start,end,label,group,subject,behavior\nrise0.mp4,0,1,Walk,treated,7,calm\n")
    assert coder.labels() == [("rise0", 0, 1, "walk")] and coder.ethogram() == [("walk", "", "", False, "")]
    rows = "rise1;0,2;0,6;Hen;Walk;;person\nrise1;0,4;;Hen;Peck;Yes;\nrise2@0.8;;;Hen;Peck;yes;"
    rows += "\nrise1;1;1,4;Hen;Walk;;machine"
    outcome = coder.bring("new.csv", f"Video;Start;End;Subject;Behavior;Point;By\n{rows}")
    assert coder.labels()[1:] == [
        ("rise1", 0.2, 0.6, "hen: walk"),
        ("rise1", 0.4, 0.44, "hen: peck"),
        ("rise2", 0.8, 0.84, "hen: peck"),
    ]
    assert "1 row that the machine made" in str(outcome)
    with pytest.raises(ShotseekError, match='line 3: "Sit" has two groups'):
        coder.bring("bad.csv", "shot,behaviour,exclusion group\n1,Sit,a\n2,Sit,b\n")
    with pytest.raises(ShotseekError, match="line 2: The concept is not its subject and behaviour"):
        coder.bring("bad.csv", "shot,concept,behaviour,exclusion group\n1,sit,Lie,a\n")
    coder.bring("old.csv", "shot,concept,subject,subject\nsink0.mp4@0-1,walk,farm,birds\n", fully_coded=True)
    assert coder.absences() == [("sink0", 0, 1.44, None)]


@pytest.fixture
def segments(coded):
    found = coded.library.segment(["rise0.mp4", "rise1.mp4"], machine=False)
    span = coded.library.shot("rise0.mp4@0-0.5").span
    found.found.in_videos[span.video_id].insert(0, LabelledSpan(span, "hen: rest", 0.75, by_person=False))
    return found


@pytest.mark.parametrize("name", ["a.boris", "a.csv", "a.eaf"])
def test_the_machines_segments_come_back_only_when_asked_for(coded, library, segments, name):
    kind = "aggregated" if name == "a.csv" else None
    outcome = coded.library.export_segments(segments, path := coded.folder / name, format=kind)
    assert "3 events (2 yours, 1 the machine's) of 2 videos" in outcome.summary
    clear(library)
    path = path.with_suffix("") if name == "a.eaf" else path
    assert "--with-machine" in str(coded.library.import_labels(path))
    assert [each[3] for each in coded.labels()] == ["hen: walk", "hen: peck"]
    coded.library.import_labels(path, fully_coded=True)
    assert coded.absences() == []
    coded.library.import_labels(path, with_machine=True)
    assert coded.labels()[0] == ("rise0", 0, 0.5, "hen: rest")


def test_a_table_of_segments_says_whose_each_is(coded, library, segments):
    coded.library.export_segments(segments, path := coded.folder / "a.csv")
    heading, first, *_ = path.read_text().splitlines()
    assert heading == "video,start,end,label,confidence,by,group"
    assert first.endswith("rise0.mp4,0.0,0.5,hen: rest,0.75,machine,Hen: Legs")
    clear(library)
    assert "--with-machine" in str(coded.library.import_labels(path))
    assert [each[3] for each in coded.labels()] == ["hen: walk", "hen: peck"]


def test_other_readers_find_the_behaviours_own_names(coded, segments, shotseek):
    coded.library.export_segments(segments, coded.folder / "elan", format="elan")
    eaf = Eaf(str(coded.folder / "elan" / "rise0.eaf"))
    assert {name: own for name in eaf.tiers if (own := eaf.get_annotation_data_for_tier(name))} == {
        "Hen: Legs": [(500, 1440, "Walk")],
        "Hen: Legs [machine]": [(0, 500, "Rest")],
        "Hen: Peck (point)": [(1400, 1440, "Peck")],
    }
    assert eaf.get_parameters_for_tier("Hen: Legs")["PARTICIPANT"] == "Hen"

    arguments = "--segments", "--no-machine", "--video", "a-reel.mp4", "--only", "hen: walk", "hen: peck"
    path = coded.folder / "a.boris"
    assert shotseek("export", coded.library.folder, *arguments, "-o", path)[0] == 0
    project = json.loads(path.read_text("ascii"))
    assert [event[:3] for event in project["observations"]["a-reel"]["events"]] == [
        [time, "Hen", name] for time, name in ((0, "Walk"), (0.4, "Peck"), (1, "Walk"), (1, "Walk"), (1.501, "Walk"))
    ]
    assert [(each["code"], each["type"], each["excluded"]) for each in project["behaviors_conf"].values()][1:] == [
        ("Peck", "Point event", ""),
        ("Rest", "State event", "Walk"),
        ("Walk", "State event", "Rest"),
    ]
