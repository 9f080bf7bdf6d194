import gzip
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from shotseek.engine.api import ShotseekError
from shotseek.engine.formats.coding import boris_project
from shotseek.engine.formats.coding.media import match_media
from shotseek.engine.formats.coding.observations import Medium
from shotseek.engine.library.records import SourceFile, Video

ETHOGRAM = [
    {"code": "Walk", "type": "State event", "key": "w"},
    {"code": "Rest", "type": "State event with coding map", "key": "r"},
    {"code": "Peck", "type": "Point event", "key": "p"},
]


def observation(files, *events, **more):
    """An event is a time, a behaviour, and perhaps a subject and modifiers."""
    rows = [[time, *(*rest, "", "")[:1], code, (*rest, "", "")[1], ""] for time, code, *rest in events]
    players = files if isinstance(files, dict) else {"1": files, "2": []}
    return {"file": players, "type": "MEDIA" if files else "LIVE", "time offset": 0.0, "events": rows, **more}


def project(ethogram=ETHOGRAM, **observations):
    return json.dumps({"behaviors_conf": dict(enumerate(ethogram)), "observations": observations})


WALK = (0.2, "Walk"), (0.6, "Walk")


@pytest.mark.parametrize(
    ("name", "pack"), [("a.boris", str.encode), ("a.BORIS.gz", lambda text: gzip.compress(text.encode()))]
)
def test_a_project_gives_subjects_points_and_keys_and_can_be_undone(coder, name, pack):
    events = [(0.2, "Walk", "Hen"), (0.3, "Walk", "Cock"), (0.4, "Peck", "Hen"), (0.6, "Walk", "Hen")]
    events += [(0.6, "walk ", "HEN"), (0.9, "Walk", "Cock"), (1.0, "Walk", "Hen")]
    content = pack(project(one=observation([r"C:\Users\Ann\RISE0.avi"], *events)))
    outcome = coder.bring(name, content)
    assert outcome.summary == "Imported 4 events of 3 behaviours in 1 video." and "--fully-coded" in str(outcome)
    assert coder.labels() == [
        ("rise0", 0.2, 0.6, "hen: walk"),
        ("rise0", 0.3, 0.9, "cock: walk"),
        ("rise0", 0.4, 0.44, "hen: peck"),
        ("rise0", 0.6, 1.0, "hen: walk"),
    ]
    assert coder.ethogram() == [
        ("Peck", "Hen", "", True, "p"),
        ("Rest", "", "", False, "r"),
        ("Walk", "Cock", "", False, "w"),
        ("Walk", "Hen", "", False, "w"),
    ]
    assert coder.absences() == [] and coder.bring(name, content).summary.startswith("Nothing changed")
    outcome.undo()
    assert coder.labels() == coder.ethogram() == []


def test_the_library_keeps_its_own_entries_keys_and_labels(coder):
    coder.library.coding.define("WALK", group="Legs")
    coder.library.coding.define("Run", key="r")
    coder.library.coding.label("rise0.mp4@0-1", "run")
    coder.bring("a.boris", project(one=observation(["rise0.mp4"], *WALK)))
    assert coder.ethogram()[1:] == [
        ("Rest", "", "", False, ""),
        ("Run", "", "", False, "r"),
        ("WALK", "", "Legs", False, ""),
    ]
    assert coder.labels() == [("rise0", 0, 1, "run"), ("rise0", 0.2, 0.6, "walk")]


def test_the_exclusion_matrix_makes_the_groups(coder):
    def state(code, excluded, category):
        return {"code": code, "type": "State event", "excluded": excluded, "category": category}

    ethogram = [state("Walk", "Rest", "Legs"), state("Rest", "Lie", "Legs"), state("Lie", "", "Legs")]
    ethogram += [state("Sing", "Call", "Voice"), state("Call", "Sing", "Social"), state("Wet", "", "")]
    coder.bring("a.boris", project(ethogram, one=observation(["rise0.mp4"], *WALK)))
    groups = {name: group for name, _, group, *_ in coder.ethogram()}
    assert groups == {"Walk": "Legs", "Rest": "Legs", "Lie": "Legs", "Sing": "", "Call": "", "Wet": "Wet"}


def test_files_in_a_row_are_timed_by_their_stated_lengths_and_the_offset(coder):
    about = {"length": {"rise0.mp4": 1.4, "gone.mp4": 10.1, "rise1.mp4": 1.56}}
    events = (101, "Walk"), (105, "Peck"), (112, "Walk"), (112.5, "Peck")
    stored = observation(list(about["length"]), *events, media_info=about) | {"time offset": 100}
    outcome = coder.bring("a.boris", project(one=stored), fully_coded=True)
    assert coder.labels() == [("rise0", 1, 1.44, "walk"), ("rise1", 0, 0.5, "walk"), ("rise1", 1, 1.04, "peck")]
    assert coder.absences() == [("rise0", 0, 1.44, None), ("rise1", 0, 1.56, None)]
    assert "the library has no gone.mp4" in str(outcome) and "1 event outside" in str(outcome)


def test_a_files_creation_time_can_be_its_offset(coder):
    about = {"media_creation_time": {"rise0.mp4": 1_700_000_000}}
    events = [(time + 1_700_000_000, code) for time, code in WALK]
    coder.bring(
        "a.boris",
        project(one=observation(["rise0.mp4"], *events, media_info=about, media_creation_date_as_offset=True)),
    )
    assert coder.labels() == [("rise0", 0.2, 0.6, "walk")]


@pytest.mark.parametrize(
    ("first", "video", "expected"),
    [
        ("rise0.mp4", None, ("rise0", 0.2, 0.6)),
        ("gone.mp4", None, ("rise1", 0.7, 1.1)),
        ("rise0.mp4", "rise1", ("rise1", 0.7, 1.1)),
    ],
)
def test_one_of_several_players_is_labelled_by_its_own_offset(coder, first, video, expected):
    stored = observation({"1": [first], "2": ["rise1.mp4"]}, *WALK, media_info={"offset": {"1": 0, "2": -0.5}})
    coder.bring("a.boris", project(one=stored), video)
    assert coder.labels() == [(*expected, "walk")]


def test_modifiers_pair_events_and_name_behaviours_only_if_asked(coder):
    events = [
        (time, "Walk", "", kind)
        for time, kind in ((0.1, "fast|None"), (0.3, "up|left"), (0.5, "fast|None"), (0.7, "up|left"))
    ]
    text = project(one=observation(["rise0.mp4"], *events))
    outcome = coder.bring("a.boris", text)
    assert coder.labels() == [("rise0", 0.1, 0.7, "walk")] and "--modifiers" in str(outcome)
    outcome.undo()
    coder.bring("a.boris", text, modifiers=True)
    assert coder.labels() == [("rise0", 0.1, 0.5, "walk (fast)"), ("rise0", 0.3, 0.7, "walk (up, left)")]


def test_only_time_that_was_really_observed_is_fully_coded(coder):
    text = project(
        unpaired=observation(["rise0.mp4"], *WALK, (1, "Rest")),
        part=observation(["rise1.mp4"], *WALK, **{"observation time interval": [0.1, 0.8]}),
        waiting=observation(["rise2.mp4"]),
    )
    outcome = coder.bring("a.boris", text, fully_coded=True)
    assert coder.absences() == [("rise0", 0, 1, None), ("rise1", 0.1, 0.8, None)]
    assert 'Rest at 0:01.0 in "unpaired"' in str(outcome) and '"waiting": it has no events' in str(outcome)
    coder.bring("a.boris", text, fully_coded=True, only="WAITING")
    assert coder.absences()[2] == ("rise2", 0, 1.68, None)


def test_a_second_coder_a_live_observation_and_a_missing_video_are_left_until_chosen(coder, shotseek):
    text = project(
        ann=observation(["rise0.mp4"], *WALK),
        ben=observation(["rise0.mp4"], (0.3, "Walk"), (0.9, "Walk")),
        other_subject=observation(["rise0.mp4"], (0.3, "Walk", "B"), (0.9, "Walk", "B")),
        live=observation([], *WALK),
        sink0=observation([], *WALK),
        away=observation(["/data/away.mp4"], *WALK),
    )
    said = str(coder.bring("a.boris", text))
    assert coder.labels() == [("rise0", 0.2, 0.6, "walk"), ("rise0", 0.3, 0.9, "b: walk"), ("sink0", 0.2, 0.6, "walk")]
    for cause in (
        '"ben": it codes the same video as "ann"',
        '"live": it names no video',
        '"away": the library has no away.mp4',
    ):
        assert cause in said
    command = "import", coder.library.folder, "--labels", coder.folder / "a.boris"
    status, _, message = shotseek(*command, "--video", "sink1")
    assert status == 2 and "Give --only" in message
    assert shotseek(*command, "--video", "sink1", "--only", "live", "--fully-coded")[0] == 0
    assert coder.labels()[-1] == ("sink1", 0.2, 0.6, "walk") and coder.absences() == [("sink1", 0, 1.56, None)]
    assert 'no observation called "cy"' in shotseek(*command, "--only", "cy")[2]


def test_another_computers_paths_are_matched_by_their_ends():
    def matched(held, *names):
        videos = {id: Video(id, SourceFile(Path(path), "", 0, 0), None) for id, path in enumerate(held)}
        catalogue = SimpleNamespace(videos=videos, footage=videos, derived=lambda _, compute: compute())
        found = match_media(catalogue, [Medium((name,)) for name in names], Path("/study/day2"))
        return [str(video.path) if (video := found[name,].video) else None for name in names]

    days = ["/study/day1/cam.mp4", "/study/day2/cam.mp4"]
    assert matched(days, r"D:\Day1\CAM.avi", "cam.mp4", "../day1/cam.mp4") == [days[0], days[1], days[0]]
    assert matched(days, "/old/day3/cam.mp4") == [None]
    assert matched(days[:1], "/old/day1/cam.mp4", "/old/day2/cam.mp4") == [days[0], None]
    assert matched(days[:1], "/old/a/cam.mp4", "/old/b/cam.mp4") == [None, None]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.boris", "", "not a BORIS project"),
        ("a.boris", "[" * 9000, "not a BORIS project"),
        ("a.boris", "[]", "no observations"),
        ("a.boris", project(one=observation(["rise0.mp4"], ("soon", "Walk"))), 'observation "one" is not as BORIS'),
        ("a.boris", project(one=observation(["rise0.mp4"], (float("nan"), "Walk"))), 'observation "one"'),
        ("a.boris", project([{"code": 7}]), "its ethogram"),
        ("a.boris", project(one=observation(["rise0.mp4"], (0.1, "Fly"))), "ethogram lacks: Fly"),
        ("a.boris", project(one=observation(["rise0.mp4"], (9, "Peck"))), "1 event outside"),
        ("a.boris", project(one=observation(["rise0.mp4"], (0.1, "Peck", "x" * 99))), "80 characters"),
        ("a.boris.gz", gzip.compress(b"{}")[:-9], "Cannot read"),
        ("a.boris.gz", gzip.compress(b" " * (2 << 20)), "limit of 1 MB"),
    ],
    ids=range(11),
)
def test_a_bad_project_is_refused_with_its_cause(coder, monkeypatch, name, content, cause):
    monkeypatch.setattr(boris_project, "LARGEST_BYTES", 1 << 20)
    with pytest.raises(ShotseekError, match=cause):
        coder.bring(name, content)
    assert coder.labels() == coder.ethogram() == []


SOURCE = "player #1:/x/rise0.mp4;/x/rise1.mp4|player #2:/x/sink0.mp4"
TABLES = {
    "older tabular": """Observation id,one,,,,,,,
Player #1,/x/rise0.mp4,,,,,,,
Player #1,/x/rise1.mp4,,,,,,,
Time offset (s),-1.0,,,,,,,
,,,,,,,,
Time,Media file path,Total length,FPS,Subject,Behavior,Behavioral category,Comment,Status
0.640,/x/rise1.mp4,3.000,25.0,Hen,Walk,,,START
0.840,/x/rise1.mp4,3.000,25.0,,Peck,,,POINT
1.040,/x/rise1.mp4,3.000,25.0,hen,WALK,,,Stop""",
    "tabular": f"""Observation id\tSource\tTime offset (s)\tMedia duration (s)\tSubject\tBehavior\tBehavior type\tTime
one\t{SOURCE}\t10\t1.440;1.560|9.000\tHen\tWalk\tSTART\t11.640
one\t{SOURCE}\t10\t1.440;1.560|9.000\t\tPeck\tPOINT\t11.840
one\t{SOURCE}\t10\t1.440;1.560|9.000\tHen\tWalk\tSTOP\t12.040""",
    "aggregated, from a spreadsheet": f"""
OBSERVATION ID;Source;Subject;Behavior;Modifier #1;Behavior type;Start (s);Stop (s)
one;"{SOURCE}";Hen;Walk;fast;STATE;1,64;2,04

one;"{SOURCE}";No focal subject;Peck;;POINT;1,84;1,84""",
    "older aggregated": """
Observation id,Media file,Total length,Subject,Behavior,Modifiers,Behavior type,Start (s),Stop (s)
one,rise1.mp4,1.56,Hen,Walk,,STATE,0.2,0.6
one,rise1.mp4,1.56,No focal subject,Peck,,POINT,0.4,0.4""",
    "with no header": """Hens, day 1
one\t2020-01-01 10:00:00\trise1.mp4\t1.56\t25.0\t7\tHen\tWalk\t\t\tSTATE\t0.200\t0.600\t0.400\t\t
one\t2020-01-01 10:00:00\trise1.mp4\t1.56\t25.0\t7\tNo focal subject\tPeck\t\t\tPOINT\t0.400\t0.400\tNA\t\t""",
}


@pytest.mark.parametrize("layout", TABLES)
def test_every_layout_of_an_export_gives_the_same(coder, layout):
    outcome = coder.bring("events.csv", TABLES[layout])
    assert coder.labels() == [("rise1", 0.2, 0.6, "hen: walk"), ("rise1", 0.4, 0.44, "peck")]
    assert coder.ethogram() == [("Peck", "", "", True, ""), ("Walk", "Hen", "", False, "")]
    assert "lasted" not in str(outcome)


def test_an_export_says_which_edges_are_unpaired_and_which_rows_are_wrong(coder):
    head = "Time,Media file path,Total length,Behavior,Status\n"
    rows = [(0.1, "STOP"), (0.2, "START"), (0.4, "START"), (0.6, "START"), (0.6, "STOP"), (0.8, "STOP")]
    outcome = coder.bring("a.csv", head + "".join(f"{time},rise0.mp4,90,Walk,{edge}\n" for time, edge in rows))
    assert coder.labels() == [("rise0", 0.4, 0.6, "walk"), ("rise0", 0.6, 0.8, "walk")]
    assert all(each in str(outcome) for each in ("Walk at 0:00.1", "Walk at 0:00.2", "lasted 1:30.0"))
    with pytest.raises(ShotseekError, match=r'(?s)line 2: Cannot read the time "x".*line 3: .*not "go"'):
        coder.bring("a.csv", head + "x,rise0.mp4,,Walk,START\n1,rise0.mp4,,Walk,GO\n")
    with pytest.raises(ShotseekError, match=r'line 2: .*not "stat"'):
        coder.bring("a.tsv", TABLES["with no header"].replace("STATE", "STAT"))


def test_a_lone_subject_is_not_in_the_labels_until_another_shares_its_video(coder):
    def bring(subject, video, *bouts):
        rows = "".join(f"\none,{video}.mp4,{subject},groom,STATE,{start},{end}" for start, end in bouts)
        return coder.bring(
            "a.csv", f"Observation id,Media file,Subject,Behavior,Behavior type,Start (s),Stop (s){rows}"
        )

    assert '"m1" is the only subject' in str(bring("m1", "rise0", (0, 0.4)))
    bring("m1", "rise0", (0, 0.4), (0.8, 1))
    bring("m2", "rise1", (0, 0.4))
    coder.library.export_labels(path := coder.folder / "out.csv")
    assert path.read_text("utf-8-sig").split()[1:] == [
        f"{each},groom" for each in ("rise0.mp4@0-0.4", "rise0.mp4@0.8-1", "rise1.mp4@0-0.4")
    ]
    bring("m3", "rise1", (0.2, 0.6))
    assert coder.labels()[-2:] == [("rise1", 0, 0.4, "groom"), ("rise1", 0.2, 0.6, "m3: groom")]
