from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_studies import TICKS, machine, person, segmentation, span, video

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group
from shotseek.engine.progress import Progress
from shotseek.engine.study.budget import budget_table

PLAIN = [Group("", ("groom", "rear"))]


def budget(segments, *columns, seconds=60, bins=None, unknown=(), groups=PLAIN, label="groom"):
    table = budget_table(segmentation([video(seconds)], groups, segments, unknown), bins, {}, Progress())
    return [tuple(row[name] for name in columns) for row in table if row["label"] == label]


def test_a_worked_example_with_its_zero_rows_and_own_names():
    behaviours = [Behaviour("Groom", "Mouse A"), Behaviour("Rear", "Mouse A")]
    groom, groups = behaviours[0].label, [Group("Mouse A", tuple(each.label for each in behaviours))]
    found = segmentation(
        [video(120), video(30, 2)], groups, [person(groom, 6, 10), machine(groom, 50, 58)], (), behaviours
    )
    first, *others = budget_table(found, None, {}, Progress())
    assert first == {
        "video": "/study/take1.mp4",
        "label": groom,
        "subject": "Mouse A",
        "behaviour": "Groom",
        "group": "Mouse A",
        "start": 0,
        "end": 120,
        "observed": 120,
        "count": 2,
        "seconds": 12,
        "mean_seconds": 6,
        "share": 0.1,
        "latency": 6,
        "per_minute": 1,
        "person_count": 1,
        "machine_count": 1,
        "person_seconds": 4,
        "machine_seconds": 8,
        "kappa": None,
        "f1": None,
        "count_error": None,
        "duration_error": None,
    }
    names = ("count", "seconds", "share", "per_minute", "mean_seconds", "latency")
    assert [[row[name] for name in names] for row in others] == [[0, 0, 0, 0, None, None]] * 3


@pytest.mark.parametrize(
    ("touching", "persons", "machines"),
    [
        ("pp", 2, 0),
        ("pm", 1, 0),
        ("mp", 1, 0),
        ("mpm", 1, 0),
        ("pmp", 2, 0),
        ("mm", 0, 2),
        ("mmp", 1, 1),
        ("pmm", 1, 1),
    ],
)
def test_only_the_machine_carrying_on_a_persons_bout_is_no_new_one(touching, persons, machines):
    segments = [{"p": person, "m": machine}[who]("groom", at, at + 1) for at, who in enumerate(touching)]
    assert budget(segments, "person_count", "machine_count", "seconds") == [(persons, machines, len(touching))]


def test_a_bout_counts_in_the_bin_where_it_begins_and_gives_each_its_time():
    segments = [person("groom", 15, 45), person("groom", 47, 49)]
    assert budget(
        segments, "end", "count", "seconds", "mean_seconds", "latency", "per_minute", seconds=50, bins=20
    ) == [
        (20, 1, 5, 30, 15, 3),
        (40, 0, 20, None, None, 0),
        (50, 1, 7, 2, 7, 6),
    ]


def test_time_that_nobody_judged_is_not_a_zero():
    segments, unknown = [person("groom", 0, 5), person("groom", 41, 42)], [span(10, 41), span(42, 60)]
    assert budget(segments, "observed", "count", "seconds", "share", "per_minute", bins=20, unknown=unknown) == [
        (10, 1, 5, 0.5, 6),
        (0, None, None, None, None),
        (1, 1, 1, None, None),
    ]


def test_point_events_have_a_count_a_latency_and_a_rate_but_no_duration():
    events, groups = [person("bite", 3, 3.1), machine("bite", 9, 9.1)], [Group("Bite", ("bite",), point=True)]
    columns = ("count", "latency", "per_minute", "seconds", "mean_seconds", "share")
    assert budget(events, *columns, groups=groups, label="bite") == [(2, 3, 2, None, None, None)]


@given(st.lists(st.sampled_from("ggr-?"), min_size=1, max_size=60), st.integers(1, 25))
def test_bins_agree_with_counting_tick_by_tick(ticks, width):
    runs, at = {kind: [] for kind in "gr-?"}, 0
    for kind, run in groupby(ticks):
        runs[kind].append((at / TICKS, (at := at + len(list(run))) / TICKS))
    segments = [machine(label, *times) for label in ("groom", "rear") for times in runs[label[0]]]
    unknown, expected = [span(*times) for times in runs["?"]], []
    for first in range(0, len(ticks), width):
        own = ticks[first : first + width]
        onsets = [n for n, kind in enumerate(own) if kind == "g" and (not first + n or ticks[first + n - 1] != "g")]
        seen = len(own) - own.count("?")
        figures = (len(onsets), own.count("g") / TICKS, onsets[0] / TICKS if onsets else None) if seen else [None] * 3
        expected.append((first / TICKS, seen / TICKS, *figures))
    columns = ("start", "observed", "count", "seconds", "latency")
    found = budget(segments, *columns, seconds=len(ticks) / TICKS, bins=width / TICKS, unknown=unknown)
    np.testing.assert_allclose(np.array(found, float), np.array(expected, float))


@pytest.mark.parametrize("bins", [0, -1, float("nan"), float("inf"), 0.1])
def test_senseless_bins_and_too_many_are_refused(bins):
    with pytest.raises(ShotseekError, match=r"0\.1 s or more|2,000,000 rows"):
        budget([], seconds=100_000, bins=bins)
