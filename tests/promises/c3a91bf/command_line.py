"""Uses every command and flag in this release's docs/command-line.md, export.md and evaluation.md.

Run it in a copy of this folder.
"""

import io
import json
import os
import shlex
import signal
import threading
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

from distributed import LocalCluster

(PROGRAM,) = entry_points(group="console_scripts", name="shotseek")
CLUSTER = {"n_workers": 1, "processes": False, "host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
RISES = "--like red-rise0.mp4 blue-rise0.mp4"


def shotseek(command, status=0):
    """Gives the output, or the messages of a command that should not end with 0."""
    output, messages = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["shotseek", *shlex.split(command)]),
        redirect_stdout(output),
        redirect_stderr(messages),
    ):
        ended = PROGRAM.load()()
    assert ended == status and "usage:" not in messages.getvalue(), (command, ended, messages.getvalue())
    return (messages if status else output).getvalue()


def records(command, fields=""):
    found = [json.loads(line) for line in shotseek(f"{command} --json").splitlines()]
    assert all(set(record) >= set(fields.split()) for record in found), command
    return found


def hits(flags):
    return records(f"search library {flags}", "topic rank id video start end score")


def names(flags):
    return [Path(hit["video"]).stem for hit in hits(flags)]


def ends():
    return [shot["end"] for shot in records("shots new", "id video start end width height")]


def written(name, text):
    Path(name).write_text(text)
    return name


def open_the_window():
    with mock.patch.dict(os.environ, DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=""):
        assert "no display" in shotseek("", 2) and "no display" in shotseek("library", 2)
    assert "evaluate" in shotseek("--help") and shotseek("--version").startswith("shotseek ")


def start_the_demo():
    """It takes long to render, so Ctrl+C is pressed once it has begun."""

    def press():
        while not ended.wait(0.01):
            if list(Path("demo").glob("*/*")):
                return os.kill(os.getpid(), signal.SIGINT)
        return None

    ended, before = threading.Event(), signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press).start()
    try:
        shotseek("demo --folder demo --no-window", 130)
    finally:
        ended.set()
        signal.signal(signal.SIGINT, before)


def index_and_edit():
    assert "empty.mp4" in shotseek(
        f"index new footage/reel.mp4 {written('empty.mp4', '')} --whole-files --workers 1", 1
    )
    assert ends() == [3.6] and "reel.mp4" in shotseek("shots new")
    with LocalCluster(**CLUSTER) as cluster:
        shotseek(f"index new footage/reel.mp4 --sensitivity 0.6 --scheduler {cluster.scheduler_address}")
    assert ends() == [1.2, 2.4, 3.6]
    for edit in ("--split reel.mp4@0.6", "--merge reel.mp4@1.2", "--move reel.mp4@2.4 2.7"):
        shotseek(f"edit new {edit}")
    assert ends() == [0.6, 2.7, 3.6]
    shotseek("import new --video reel.mp4 --shots " + written("cuts.csv", "start,end\n0,2\n"))
    assert ends() == [2, 3.6]
    shotseek("check new")


def use_the_neural_extra():
    shotseek("index new --neural --image-model google/siglip-base-patch16-224 --speech-model none")
    assert records("search new --text red")[0]["end"] == 2
    shotseek("index new --no-neural")
    shotseek("search new --text red", 2)


def search():
    assert all("rise" in name for name in names(f"{RISES} --unlike red-back0.mp4 --no-moments")[:4])
    assert names("--said kite") == names("--text red --concept red --said kite") == ["red-rise0"]
    assert "red-rise0.mp4" in shotseek("search library --said kite")
    assert names("--concept red --unlike red-back0.mp4 --no-moments")[-1] != names("--concept red")[-1]
    shotseek("search library --unlike red-back0.mp4", 2)
    assert len(names("--saved rises --top 3")) == 3 and len(names("--saved Rises --top 0")) == 18
    assert not {"red-rise0", "blue-rise0"} & set(names("--saved Rises --teach"))
    assert names("--concept red --only-faces") == ["face"] and "face" not in names("--concept red --no-faces")
    assert names("--concept red --min-seconds 1.3 --max-seconds 2") == ["reel"]
    for shot in ("21", "reel.mp4@1.5", "footage/reel.mp4@0:01.5", "reel.mp4@1.2-2.7"):
        assert hits(f"--like {shot} --method rbf --stream colour")[0]["id"] == 21

    moments = "--like take.mp4@0-2 take.mp4@6-8 --unlike take.mp4@2-4 --moments"
    counts = records(f"search library {moments} --per-video --threshold -100", "topic video count seconds")
    assert len(counts) == 16 and max(each["count"] for each in counts) > 4

    topics = [
        {"topic": "rises", "like": ["red-rise0.mp4@0", 3], "unlike": ["red-back0.mp4"]},
        {"topic": "kites", "concept": "red", "said": "kite"},
        {"topic": "greens", "text": "green"},
    ]
    written("topics.jsonl", "\n".join(map(json.dumps, topics)))
    found = hits("--topics topics.jsonl --top 1 --no-moments")
    assert [hit["topic"] for hit in found] == ["rises", "kites", "greens"]


def choose_settings():
    """Each flag changes the ranking."""
    for usual, flags in {
        "--method auto --no-moments": [
            "--weights order=0 camera=50%",
            "--stream camera",
            "--states 7",
            "--c 0.01",
            "--dimensions 3",
            "--candidates 6",
        ],
        "--stream motion": ["--method modified", "--method fisher", "--method linear", "--method rbf"],
        "--method modified --stream colour": [
            "--gaussians 1",
            "--negative-gaussians 1",
            "--covariance-gradients",
            "--diagonal-information",
        ],
    }.items():
        rankings = [json.dumps(hits(f"{RISES} {usual} {each}")) for each in ["", *flags]]
        assert len(set(rankings)) == len(rankings), usual


def keep_searches():
    shotseek(f"searches save library Mine {RISES} --min-seconds 1")
    shotseek("import library --saved Mine --marks " + written("marks.csv", "shot,mark\nred-back0.mp4,unwanted\n"))
    shotseek(f"searches export library Mine {written('mine.shotseek-search', '')} --overwrite")
    shotseek("searches remove library Mine")
    assert "Mine" not in shotseek("searches list library")
    shotseek("searches import library mine.shotseek-search")
    mine = records("searches list library", "name like unlike concept said text")[-1]
    assert (mine["name"], mine["like"], mine["unlike"]) == ("Mine", 2, 1)


def export():
    for name, suffix, sign in [
        ("csv", "csv", "topic,rank,id,video,start,end,score,timecode_in,timecode_out"),
        ("otio", "otio", "OTIO_SCHEMA"),
        ("xml", "xml", "<xmeml"),
        ("edl", "edl", "FCM:"),
        ("sheet", "html", "<img"),
        ("trec", "run", "1 Q0 11 1 "),
        ("elan", "eaf", "<ANNOTATION_DOCUMENT"),
    ]:
        shotseek(f"export library --said kite --top 1 -o kite.{suffix}")
        shotseek(f"export library --said kite --format {name} --output as-{name}")
        named = Path(f"as-{name}")
        for file in (Path(f"kite.{suffix}"), *(named.iterdir() if named.is_dir() else [named])):
            assert sign in file.read_text("utf-8-sig"), file
    shotseek("export library --shots 11 reel.mp4@1-2 --handles 0.2 --format clips -o clips")
    assert len(list(Path("clips").glob("*.mp4"))) == 2
    for flags, rows in {"--all": 19, "--marks --saved Rises": 3, "--labels": 12}.items():
        shotseek(f"export library {flags} -o kite.csv --overwrite")
        assert len(Path("kite.csv").read_bytes().splitlines()) == 1 + rows


def evaluate():
    linear, measures = f"evaluate library {RISES} --method linear", "kind method ap p10 p20 p30 p60 p100 relevant found"
    qrels = written("qrels.txt", "up 0 12 1\nup 0 4 1\nup 0 9 0\nup 0 green-back0.mp4 0\n")
    found = records(f"{linear} --qrels {qrels} --judged-only --overlap 0 --top 10 --compare rbf/colour --moved 1")
    assert {each["kind"] for each in found} == {"topic", "summary", "move"}
    summaries = [each for each in found if each["kind"] == "summary"]
    assert all(set(each) >= {*measures.split(), "curve", "topics", "p_value"} for each in summaries)
    assert (summaries[0]["ap"], summaries[0]["p_value"], len(summaries[1]["curve"])) == (1, None, 11)
    table = written("truth.csv", "shot,concept\nred-rise1.mp4,up\nred-back0.mp4,\n")
    for truth, relevant in {f"--labels {table}": 1, "--labels --relevant blue": 2, "--folds 2": 2}.items():
        assert records(f"{linear} {truth}", measures)[0]["relevant"] == relevant
    assert shotseek(f"{linear} --labels {table} --curves") != shotseek(f"{linear} --labels {table}")


def import_and_train():
    shotseek("import library --labels " + written("a.csv", "shot,concept\n5,green\n7,green\n8,green\n"))
    shotseek("import library --sources " + written("b.csv", "video,source\nred-rise0.mp4,News\n"))
    shotseek("import library --transcripts " + written("c.csv", "shot,text\ngreen-rise0.mp4,a lark\n"))
    subtitles = written("d.srt", "1\n00:00:00,100 --> 00:00:00,900\nA lark\n")
    shotseek(f"import library --subtitles {subtitles} --video green-rise1.mp4")
    assert sorted(names("--said lark")) == ["green-rise0", "green-rise1"]
    columns = "name labels checked average_precision system"
    trained = records("concepts train library --system rows --features CT --gaussians 2 --row-gaussians", columns)
    assert ("green", 3, "rows") in [(each["name"], each["labels"], each["system"]) for each in trained]
    assert records("concepts list library") == trained and "check AP" in shotseek("concepts list library")


def remove():
    shotseek("remove library green-rise1.mp4 --subtitles d.srt")
    assert names("--said lark") == ["green-rise0"]
    shotseek("remove library green-rise0.mp4 --imported-text")
    assert "green-rise0" not in names("--said 'lark kite'")
    shotseek("remove library red-back1.mp4 face.jpg")
    shotseek("remove library red-rise0.mp4", 2)
    shotseek("remove library red-rise0.mp4 --with-marks")
    assert len(records("shots library")) == 16


open_the_window()
start_the_demo()
index_and_edit()
use_the_neural_extra()
shotseek("index library footage")
for part in (search, choose_settings, keep_searches, export, evaluate, import_and_train, remove):
    part()
