"""The model, through the API, on takes whose truth is known."""

import shutil
from itertools import accumulate, pairwise

import numpy as np
import pytest
from acted import RATE, acted
from footage import write_video

from shotseek.engine.api import CancelledError, Library, Progress
from shotseek.engine.segmenting import decoding

# "ad" and "da" differ only in order, and "zz" and "ZZ" only in place. "aaaaaaaa" is one long bout.
TAKES = {
    "one": [
        "-",
        "ad",
        "da",
        "--",
        "zz",
        "ZZ",
        "-",
        "da",
        "ad",
        "-",
        "ZZ",
        "-",
        "zz",
        "aaa",
        "--",
        "ad",
        "-",
        "aaaa",
        "-",
    ],
    "two": ["--", "da", "-", "ZZ", "ad", "-", "zz", "aaaaaaaa", "--", "ad", "da", "-", "zz", "-", "ZZ", "-"],
}
NAMES = {"ad": "forth", "da": "back", "zz": "middle", "ZZ": "left"}


def bouts(take, *labels):
    """(start, end, label)"""
    times = pairwise([0, *accumulate(map(len, TAKES[take]))])
    found = [(*own, NAMES.get(ways, "wag")) for ways, own in zip(TAKES[take], times, strict=True) if "-" not in ways]
    return [each for each in found if not labels or each[2] in labels]


@pytest.fixture(scope="module")
def folder(clips, indexed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmenting")
    for seed, (name, script) in enumerate(TAKES.items()):
        pictures = acted([(ways, len(ways)) for ways in script], seed, left=45)
        write_video(folder / "takes" / f"{name}.mp4", pictures, rate=RATE)
    with Library(shutil.copytree(indexed, folder / "library")) as library:
        library.index(folder / "takes", whole_files=True, workers=1)
        library.remove(clips)
    return library.folder


@pytest.fixture
def study(folder, tmp_path):
    with Library(shutil.copytree(folder, tmp_path / "study")) as library:
        yield library


def code(library, take, found, subject=""):
    for start, end, label in found:
        library.coding.label(f"{take}.mp4@{start}-{end}", subject + label)


def machines(library, take):
    return [(each.start, each.end, each.label) for each in library.segment(f"{take}.mp4") if each.by == "machine"]


def assert_alike(found, expected):
    assert [each[2] for each in found] == [each[2] for each in expected]
    np.testing.assert_allclose([each[:2] for each in found], [each[:2] for each in expected], atol=0.65)


@pytest.mark.parametrize("fully_coded", [True, False])
def test_one_take_labels_another_by_order_and_place_and_leaves_out_rest(study, fully_coded):
    code(study, "one", bouts("one"))
    study.coding.set_fully_coded("one.mp4", fully_coded)
    assert_alike(machines(study, "two"), bouts("two"))
    assert not machines(study, "one")


def test_one_label_is_found_among_rest_and_other_actions(study):
    code(study, "one", bouts("one", "left"))
    study.coding.set_fully_coded("one.mp4")
    assert_alike(machines(study, "two"), bouts("two", "left"))


def test_unlabelled_time_is_unknown_until_it_is_fully_coded(study):
    *given, last = bouts("one", "forth")
    code(study, "one", given)
    found = machines(study, "one")
    assert_alike([each for each in found if each[0] < last[1] and last[0] < each[1]], [last])
    assert sum(end - start for start, end, _ in found) < 5
    study.coding.set_fully_coded("one.mp4")
    assert not machines(study, "one")


def test_groups_overlap_and_a_point_is_found_where_it_happens(study):
    study.coding.define("left", subject="first")
    study.coding.define("slant", subject="second")
    code(study, "one", bouts("one"), "first: ")
    code(study, "one", [(start, end, "slant") for start, end, _ in bouts("one", "middle", "left")], "second: ")
    study.coding.define("turn", point=True)
    study.coding.label([f"one.mp4@{start + 1}" for start, *_ in bouts("one", "forth")], "turn")
    study.coding.set_fully_coded("one.mp4")
    found = machines(study, "two")
    expected = [(start, end, f"first: {label}") for start, end, label in bouts("two")]
    assert_alike([each for each in found if each[2].startswith("first")], expected)
    assert_alike(
        [each for each in found if each[2].startswith("second")],
        [(*each[:2], "second: slant") for each in bouts("two", "middle", "left")],
    )
    assert_alike(
        [each for each in found if each[2] == "turn"],
        [(start + 1, start + 1, "turn") for start, *_ in bouts("two", "forth")],
    )


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_person_says_stands_and_nothing_overlaps(study, seed):
    """What they say is mostly wrong, and falls anywhere between the steps."""
    random, labels = np.random.default_rng(seed), ["forth", "back", "wag"]
    code(study, "one", bouts("one", *labels))
    rejected = [each for each in study.segment("two.mp4") if random.random() < 0.4]
    study.coding.reject(rejected)
    for start in random.uniform(0, 28, 8):
        code(study, "two", [(start, start + random.choice([0.03, 0.15, 0.5, 2]), random.choice(labels))])
    study.coding.set_fully_coded("two.mp4@20.03-22.51")
    found, said = study.segment("two.mp4"), study.segment("two.mp4", machine=False)
    assert [each for each in found if each.by == "person"] == list(said) and len(found) > len(said)
    assert all(each.start < each.end for each in found) and all(a.end <= b.start for a, b in pairwise(found))
    for each in (each for each in found if each.by == "machine"):
        assert 0 <= each.confidence <= 1 and (each.end <= 20.031 or each.start >= 22.509)
        assert not any(no.label == each.label and no.start < each.end and each.start < no.end for no in rejected)
    assert all(doubt.end <= own.start or own.end <= doubt.start for doubt in found.least_certain() for own in said)


def test_a_video_that_is_decoded_in_parts_gets_the_same_segments(study, monkeypatch):
    code(study, "one", bouts("one"))
    whole = machines(study, "two")
    monkeypatch.setattr(decoding, "_STEPS_AT_ONCE", 23)
    monkeypatch.setattr(decoding, "_OVERLAP", 60)
    assert machines(study, "two") == whole and len(whole) == len(bouts("two"))


def test_it_says_what_it_has_no_example_of_and_can_be_cancelled(study):
    code(study, "one", [(0, 16, "early"), (16, sum(map(len, TAKES["one"])), "late")])
    study.coding.define("never")
    lacking, without_none = study.segment().notices
    assert lacking.endswith("never") and "fully coded" in without_none
    assert {each[2] for each in machines(study, "two")} <= {"early", "late"}
    (progress := Progress()).cancel()
    with pytest.raises(CancelledError):
        study.segment(progress=progress)


@pytest.mark.parametrize("fully_coded", [True, False])
def test_a_correction_does_not_teach_that_the_rest_of_its_take_has_no_label(study, fully_coded):
    times = list(pairwise([0, *accumulate(map(len, TAKES["one"]))]))
    code(
        study,
        "one",
        [*bouts("one"), *((*own, "rest") for own, ways in zip(times, TAKES["one"], strict=True) if "-" in ways)],
    )
    study.coding.set_fully_coded("one.mp4", fully_coded)
    code(study, "two", [(0, 1, "rest")])
    assert sum(end - start for start, end, _ in machines(study, "two")) > sum(map(len, TAKES["two"])) - 2
