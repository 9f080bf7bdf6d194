from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_studies import TICKS, machine, person, span, video
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import accuracy_score, cohen_kappa_score

from shotseek.engine.library.groups import Group
from shotseek.engine.study.agreement import of_label, overall
from shotseek.engine.study.comparing import compare
from shotseek.engine.study.estimate import Estimate

GROUP, BITES = Group("", ("a", "b")), Group("Bite", ("bite",), point=True)


def runs(ticks, kind):
    """Each as the set of its ticks."""
    return [set(run) for each, run in groupby(range(len(ticks)), ticks.__getitem__) if each == kind]


def seconds(run):
    return min(run) / TICKS, (max(run) + 1) / TICKS


def most_pairs(one, other, fits):
    table = np.reshape([fits(*pair) for pair in product(one, other)], (len(one), len(other))).astype(int)
    return table[linear_sum_assignment(table, maximize=True)].sum()


def stretched(kinds):
    parts = st.lists(st.tuples(st.sampled_from(kinds), st.integers(1, 8)), min_size=1, max_size=12)
    return parts.map(lambda runs: ("".join(kind * length for kind, length in runs) * 40)[:40])


@given(stretched("ab-?"), stretched("ab-"))
def test_measures_agree_with_scikit_learn_and_the_best_matching_on_coded_ticks(true, found):
    true, found = "ab" + true, "b-" + found
    coded = {tick for tick, kind in enumerate(true) if kind != "?"}
    persons, machines = (
        [make(label, *seconds(run)) for label in "ab" for run in runs(side, label)]
        for make, side in ((person, true), (machine, found))
    )
    time = [span(*seconds(run)) for run in runs([kind != "?" for kind in true], True)]
    compared = [compare(video(len(true) / TICKS), GROUP, persons, machines, time)]
    whole, answers = overall(compared), [np.array(list(side))[sorted(coded)] for side in (true, found)]
    assert whole.accuracy == pytest.approx(accuracy_score(*answers))
    assert whole.kappa == pytest.approx(cohen_kappa_score(*answers), abs=1e-9)
    for label in "ab":
        own, (mine, its) = of_label(compared, label), (side == label for side in answers)
        one, other = ([run & coded for run in runs(side, label) if run & coded] for side in (true, found))
        pairs = most_pairs(one, other, lambda first, second: 2 * len(first & second) >= len(first | second))
        assert own.f1 == pytest.approx(2 * pairs / (len(one) + len(other)))
        assert own.count_error == pytest.approx(abs(len(other) - len(one)) / len(one))
        assert own.duration_error == pytest.approx(abs(its.sum() - mine.sum()) / mine.sum())
        assert own.accuracy == pytest.approx(its[mine].mean())
        assert own.kappa == pytest.approx(cohen_kappa_score(mine, its), abs=1e-9)


@given(st.sets(st.integers(0, 99), min_size=1), st.sets(st.integers(0, 99)))
def test_point_events_are_paired_as_well_as_they_can_be_within_a_second(true, found):
    persons, machines = (
        [make("bite", *seconds({tick})) for tick in sorted(side)] for make, side in ((person, true), (machine, found))
    )
    whole = overall([compare(video(10), BITES, persons, machines, [span(0, 10)])])
    pairs = most_pairs(true, found, lambda one, other: abs(one - other) <= TICKS)
    assert whole.f1 == pytest.approx(2 * pairs / (len(true) + len(found)))
    assert (whole.accuracy, whole.kappa, whole.duration_error) == (None, None, None)


def test_an_event_in_uncoded_time_is_no_false_alarm():
    found = [machine("bite", 2.5, 2.6), machine("bite", 8, 8.1)]
    whole = overall([compare(video(10), BITES, [person("bite", 2, 2.1)], found, [span(2, 2.1)])])
    assert (whole.machine_count, whole.f1) == (1, 1)


def test_missing_a_rare_behaviour_is_not_flattered():
    compared = [
        compare(video(1000, take), GROUP, [person("a", 10, 12, take)], [], [span(0, 1000, take)]) for take in (1, 2)
    ]
    estimate = Estimate(compared)
    rows = {row["label"]: row for row in estimate.table("ab") if row["scope"] == "label"}
    assert [rows["a"][name] for name in ("accuracy", "kappa", "f1", "count_error")] == pytest.approx([0, 0, 0, 1])
    assert [rows["b"][name] for name in ("accuracy", "kappa", "f1", "count_error")] == [None] * 4
    assert "over 99% of the time (kappa 0.00; always giving your commonest answer would score over 99%)" in (
        estimate.sentence("ab")
    )
    assert "weakest on a (F1 0.00, from 2 coded bouts)" in estimate.sentence("ab")
    cells = {(row["person"], row["machine"]): (row["seconds"], row["share"]) for row in estimate.confusion("ab")}
    assert len(cells) == 9 and cells["a", "(none)"] == (4, 1) and cells["b", "b"] == (0, None)


def test_too_many_in_one_video_do_not_make_up_for_too_few_in_another():
    def bouts(make, count, take):
        return [make("a", 2 * at, 2 * at + 1, take) for at in range(count)]

    whole = overall(
        [
            compare(video(10, take), GROUP, bouts(person, 2, take), bouts(machine, count, take), [span(0, 10, take)])
            for take, count in ((1, 1), (2, 3))
        ]
    )
    assert (whole.person_count, whole.machine_count, whole.count_error, whole.duration_error) == (4, 4, 0.5, 0.5)
