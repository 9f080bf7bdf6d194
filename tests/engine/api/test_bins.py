import csv
import json
import shutil

import pytest
from footage import numbered, write_video
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.library.ratings import Ratings
from shotseek.engine.timeline import Span


def contents(chosen):
    return [(clip.video.stem, clip.start, clip.end, clip.note) for clip in chosen]


def test_a_bin_is_filled_ordered_and_trimmed_and_each_step_can_be_undone(opened):
    reel = opened.create_bin("Reel", ["rise0.mp4", "a-reel.mp4@1.2-2"])
    states, changes = [contents(reel)], []
    for step in (
        lambda: reel.add(["sink0.mp4", "rise0.mp4"], note=" =wide <b> "),
        lambda: reel.move(reel[2], 0),
        lambda: reel.trim(2, start=0.4),
        lambda: reel.set_note(-1, "across a cut"),
        lambda: reel.move([0], -1),
        lambda: reel.remove(0),
    ):
        changes.append(step())
        states.append(contents(reel))
    with Library(opened.folder) as again:
        assert contents(again.bin("REEL")) == [("a-reel", 0.4, 2.0, "across a cut"), ("sink0", 0, 1.44, "=wide <b>")]
    with pytest.raises(ShotseekError, match="changed again"):
        changes[2].undo()
    gone = reel.delete()
    assert opened.bins() == []
    gone.undo()
    while changes:
        assert contents(reel) == states.pop()
        changes.pop().undo()
    assert contents(reel) == states.pop()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda library, reel: library.create_bin("reel"), "already has a bin"),
        (lambda library, reel: library.create_bin("Other", ["nothing.mp4"]), "nothing.mp4"),
        (lambda library, reel: library.bin("Rell"), 'Did you mean "Reel"'),
        (lambda library, reel: reel.rename(" "), "1 to 120"),
        (lambda library, reel: reel.remove(1), "it holds 1"),
        (lambda library, reel: reel.trim(0, 1, 0.5), "start before it ends"),
        (lambda library, reel: reel.trim(0, end=float("nan")), "start before it ends"),
        (lambda library, reel: reel.trim(0, end=9), "1.44 s"),
        (lambda library, reel: reel.set_note(0, "x" * 10_001), "10,000"),
        (lambda library, reel: library.rate("rise0.mp4", 2.5), "1 to 5"),
        (lambda library, reel: library.remove("rise0.mp4"), "1 clip"),
    ],
)
def test_a_refusal_changes_nothing(opened, call, message):
    reel = opened.create_bin("Reel", "rise0.mp4")
    with pytest.raises(ShotseekError, match=message):
        call(opened, reel)
    assert (opened.bins(), contents(reel), opened.ratings()) == ([reel], [("rise0", 0, 1.44, "")], [])


def test_a_rating_is_of_the_footage_and_outlasts_a_trim(opened):
    reel = opened.create_bin("Reel", "a-reel.mp4@0")
    opened.rate("a-reel.mp4@0", 3)
    change = opened.rate("a-reel.mp4@0.4-0.8", 5)
    assert [(row["start"], row["end"], row["rating"]) for row in opened.ratings()] == [
        (0, 0.4, 3),
        (0.4, 0.8, 5),
        (0.8, 1.2, 3),
    ]
    assert reel[0].rating == 5
    reel.trim(0, 0.84)
    assert reel[0].rating == 3
    change.undo()
    assert [row["rating"] for row in opened.ratings()] == [3]


_RANGES = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8)), max_size=3)


@given(st.lists(st.tuples(_RANGES, st.integers(0, 5)), max_size=6))
def test_every_tick_has_the_rating_that_it_was_last_given(steps):
    ratings, ticks = Ratings({}), {}
    for ranges, stars in steps:
        ratings = ratings.changed(ratings.changes_for([Span(1, at, at + length) for at, length in ranges], stars))
        ticks |= {tick: stars for at, length in ranges for tick in range(at, at + length)}
    covered = sorted((tick, stars) for span, stars in ratings.stars.items() for tick in range(span.start, span.end))
    assert covered == sorted(pair for pair in ticks.items() if pair[1])


def test_clips_and_ratings_wait_for_pictures_that_have_gone(clips, opened, tmp_path):
    take = shutil.copy(write_video(tmp_path / "kept" / "take.mp4", numbered(50)), tmp_path)
    opened.index(take, workers=1)
    reel = opened.create_bin("Reel", ["take.mp4@0.4-1.2", "rise0.mp4"])
    reel.set_note(0, "mine")
    opened.rate(reel[0], 4)
    write_video(tmp_path / "take.mp4", list(numbered(40, cuts=(0,))))
    opened.index(take, workers=1)
    assert [clip.video.stem for clip in reel] == ["rise0"]
    shutil.copy(tmp_path / "kept" / "take.mp4", take)
    opened.index(take, workers=1)
    assert (contents(reel)[0], reel[0].rating) == (("take", 0.4, 1.2, "mine"), 4)


def test_the_command_line_makes_a_reel(library, shotseek, tmp_path):
    folder = library.folder
    assert shotseek("bins", "add", folder, "Reel", "a-reel.mp4@1.2", "--note", "first")[0] == 0
    assert "Put 2 shots" in shotseek("bins", "add", folder, "reel", "--like", "rise0.mp4", "rise1.mp4", "--top", 2)[2]
    for arguments in (("move", 1, "--to", 3), ("trim", 3, "--start", "00:00:01:10", "--end", 2), ("remove", 1)):
        assert shotseek("bins", arguments[0], folder, "Reel", *arguments[1:])[0] == 0
    assert shotseek("rate", folder, 4, "a-reel.mp4@1.2")[0] == 0
    first, second = map(json.loads, shotseek("bins", "show", folder, "Reel", "--json")[1].splitlines())
    assert "rise" in first["video"]
    assert [second[each] for each in ("number", "start", "timecode_out", "rating", "note")] == [
        2,
        1.4,
        "00:00:02:00",
        4,
        "first",
    ]
    assert shotseek("export", folder, "--bin", "reel", "-o", tmp_path / "reel.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "reel.csv").read_text("utf-8-sig").splitlines()))
    assert [row["timecode_in"] for row in rows] == ["00:00:00:00", "00:00:01:10"]
    for which, start in (("--bin=reel", "1.4"), ("--all", "1.2")):
        assert (
            shotseek("export", folder, which, "--where", "rating>=4", "-o", best := tmp_path / f"{start}.csv")[0] == 0
        )
        assert [row["start"] for row in csv.DictReader(best.read_text("utf-8-sig").splitlines())] == [start]
    for arguments, message in (
        (("remove", folder, "Reel", 0), "no number 0"),
        (("add", folder, "New", "nothing.mp4"), "nothing.mp4"),
        (("add", folder, "New", "rise0.mp4", "--top", 3), "either shots"),
    ):
        status, _, said = shotseek("bins", *arguments)
        assert status == 2 and message in said
    assert [json.loads(line)["name"] for line in shotseek("bins", "list", folder, "--json")[1].splitlines()] == ["Reel"]
