import json
import shutil
from pathlib import Path

import pytest


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_index_then_shots(shotseek, clips, tmp_path):
    reel = clips / "a-reel.mp4"
    assert shotseek("index", tmp_path / "new", reel) == (0, "", "Indexed 1 file into 3 shots.\n")
    assert records(shotseek("shots", tmp_path / "new", "--json")[1]) == [
        {"id": number, "video": str(reel), "start": start, "end": end, "width": 160, "height": 120}
        for number, start, end in ((1, 0, 1.2), (2, 1.2, 2.2), (3, 2.2, 3.6))
    ]
    assert shotseek("shots", tmp_path / "new")[1].splitlines()[2].split() == ["2", "0:01.2", "0:02.2", str(reel)]


def test_a_skipped_file_is_named_safely_and_gives_status_1(shotseek, clips, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "[red]\x1b[2J.mp4").touch()
    shutil.copy(clips / "a-reel.mp4", tmp_path / "in")
    status, _, messages = shotseek("index", tmp_path / "new", tmp_path / "in", "--whole-files")
    assert status == 1
    assert "[red]\\x1b[2J.mp4: the file is empty.\nIndexed 1 file into 1 shot. 1 file skipped." in messages


def test_search_prints_only_json(shotseek, indexed):
    status, output, _ = shotseek("search", indexed, "--like", "rise0.mp4", "rise1.mp4", "--top", 3, "--json")
    hits = records(output)
    assert status == 0
    assert [list(hit) for hit in hits] == [
        ["topic", "rank", "id", "video", "start", "end", "score", "opens_at", "mark", "match"]
    ] * 3
    assert [(hit["rank"], Path(hit["video"]).name[:4]) for hit in hits] == [(1, "rise"), (2, "rise"), (3, "rise")]


def test_topics_are_independent(shotseek, indexed, tmp_path):
    topics = [{"topic": "up", "like": ["rise0.mp4"]}, {"topic": "down", "like": ["sink0.mp4"], "unlike": [1]}]
    (tmp_path / "topics").write_text("\n".join(map(json.dumps, topics)))
    both = records(shotseek("search", indexed, "--topics", tmp_path / "topics", "--top", 0, "--json")[1])
    alone = records(shotseek("search", indexed, "--like", "sink0.mp4", "--unlike", 1, "--top", 0, "--json")[1])
    assert len(alone) == 18
    assert both[18:] == [hit | {"topic": "down"} for hit in alone]


def test_a_mistake_in_a_later_topic_is_refused_before_any_output(shotseek, indexed, tmp_path):
    (tmp_path / "topics").write_text('{"topic": "a", "like": [1]}\n{"topic": "b", "like": ["lost.mp4"]}')
    status, output, messages = shotseek("search", indexed, "--topics", tmp_path / "topics")
    assert (status, output) == (2, "")
    assert "line 2: The library has no video called lost.mp4" in messages


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search LIB", "--like SHOT"),
        ("search LIB --like 1 --top -1", "--top must"),
        ("search LIB --like 1 --states 99", "1 to 8 states"),
        ("search LIB --topics missing", "Cannot read missing"),
        ("shots missing", "no library at"),
        ("index new missing", "no file or folder at"),
        ("index LIB . --workers 0", "at least one worker"),
        ("serach LIB", "Did you mean search?"),
        ("missing", "no library at"),
    ],
)
def test_refusals(shotseek, indexed, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    status, output, messages = shotseek(*(indexed if word == "LIB" else word for word in arguments.split()))
    assert (status, output, list(tmp_path.iterdir())) == (2, "", [])
    assert message in messages


def test_no_command_opens_the_window(shotseek, indexed):
    assert [shotseek()[1], shotseek(indexed)[1]] == ["window None\n", f"window {indexed}\n"]


def test_auto_says_what_it_chose_and_can_be_overruled(shotseek, indexed):
    messages = shotseek("search", indexed, "--like", 4, 5, "--weights", "Order=40%", "--states", 2, "--gaussians", 3)[2]
    assert "2 phases; the HMM counts for 40%" in messages
    assert "--gaussians has no effect with --method auto" in messages


def test_teach_lists_unmarked_shots_with_their_ranks(shotseek, indexed):
    ranking, offered = (
        records(shotseek("search", indexed, "--like", 4, 5, "--json", *flags)[1])
        for flags in ([], ["--teach", "--top", 3])
    )
    assert [hit["id"] not in (4, 5) and hit == ranking[hit["rank"] - 1] for hit in offered] == [True] * 3
