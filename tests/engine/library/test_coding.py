import shutil
from itertools import pairwise

import pytest
from footage import numbered, write_video
from hypothesis import given
from hypothesis import strategies as st
from older_formats import as_format

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library import coding_rules as rules
from shotseek.engine.library.coding import EVERY_LABEL, Coding, CodingChanges, load_coding, save_coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group, groups_of
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_video
from shotseek.engine.library.removing import WouldLoseWorkError, refuse_losing_work
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.timeline import Span

SIT, WALK, BARK = Behaviour("Sit"), Behaviour("Walk"), Behaviour("Bark", point=True)
LOOK, OTHER = Behaviour("Look", group="Gaze"), Behaviour("Sit", "Dog B")


@pytest.fixture(scope="module")
def catalogue(indexed):
    with StoredLibrary(indexed) as library:
        return library.catalogue()


def at(start, end):
    """Ticks of the reel."""
    return Span(1, start, end)


def coded(*bouts, absences=None, ethogram=(SIT, WALK, BARK, LOOK, OTHER)):
    labels = {}
    for start, end, *names in bouts:
        labels[at(start, end)] = labels.get(at(start, end), frozenset()) | set(names)
    return Coding(labels, absences, {each.label: each for each in ethogram})


def bouts(coding):
    return sorted((span.start, span.end, *sorted(names)) for span, names in coding.labels.pairs())


def ticks(spans):
    return {tick for span in spans for tick in range(span.start, span.end)}


ranges = st.builds(lambda start, length: at(start, start + length), st.integers(0, 30), st.integers(1, 12))


@given(st.lists(ranges, max_size=6), ranges)
def test_stretches_agree_with_sets_of_ticks(spans, probe):
    stretches, covered = Stretches(spans), ticks(spans)
    assert ticks(stretches) == covered and all(one.end < other.start for one, other in pairwise(stretches))
    assert ticks(stretches.inside(probe)) == ticks([probe]) & covered
    assert ticks(stretches.outside(probe)) == ticks([probe]) - covered
    assert stretches.overlaps(probe) == bool(ticks([probe]) & covered)


@given(st.lists(st.tuples(st.sampled_from(["put", "off", "accept", "reject", "coded", "uncoded"]), ranges,
                          st.sampled_from(["sit", "walk", "look", "dog b: sit"])), max_size=14))  # fmt: skip
def test_the_rules_agree_with_sets_of_ticks_and_each_can_be_undone(catalogue, steps):
    coding, rival = coded(), {"sit": "walk", "walk": "sit"}
    has, lacks = ({label: set() for label in [*coding.ethogram, EVERY_LABEL]} for _ in range(2))
    for action, span, label in steps:
        time, others = ticks([span]), has.get(rival.get(label), set())
        if action == "put":
            changes = rules.put_label(catalogue, coding, [span], label)
            has[label] |= time
            others -= time
            lacks[label] -= time
        elif action == "off":
            changes = rules.take_off(coding, [span], label)
            has[label] -= time
        elif action == "accept":
            changes = rules.accept(catalogue, coding, [(span, label)])
            has[label] |= time - others - lacks[label] - lacks[EVERY_LABEL]
        elif action == "reject":
            changes = rules.reject(coding, [(span, label)])
            lacks[label] |= time
        else:
            changes = rules.set_fully_coded(coding, [span], action == "coded")
            lacks[EVERY_LABEL] = lacks[EVERY_LABEL] | time if action == "coded" else lacks[EVERY_LABEL] - time
        before, coding = coding, coding.changed(changes)
        assert coding.changed(before.undoing(changes)) == before
        for each in coding.ethogram:
            own = coding.labels.having(each, 1)
            assert ticks(own) == has[each] and sum(span.end - span.start for span in own) == len(has[each])
            assert ticks(coding.rejected(each, 1)) == lacks[each]
        assert ticks(coding.fully_coded(1)) == lacks[EVERY_LABEL]


def test_bouts_that_touch_stay_two_unless_the_machine_only_went_on_with_one(catalogue):
    coding = coded((0, 10, "sit"), (40, 50, "sit"))
    put = coding.changed(rules.put_label(catalogue, coding, [at(10, 20), at(35, 45)], "sit"))
    assert bouts(put) == [(0, 10, "sit"), (10, 20, "sit"), (35, 50, "sit")]
    accepted = coding.changed(rules.accept(catalogue, coding, [(at(10, 20), "sit"), (at(20, 30), "sit")]))
    assert bouts(accepted) == [(0, 20, "sit"), (20, 30, "sit"), (40, 50, "sit")]


def test_a_longer_bout_takes_time_from_the_neighbour_and_leaves_other_groups(catalogue):
    coding = coded((0, 10, "sit", "look"), (10, 200, "walk"))
    coding = coding.changed(rules.take_off(coding, [at(0, 2)], "sit"))
    moved = coding.changed(rules.put_label(catalogue, coding, [at(2, 15)], "sit"))
    assert bouts(moved) == [(0, 10, "look"), (2, 15, "sit"), (15, 200, "walk")]


@pytest.mark.parametrize(
    "rule",
    [
        lambda catalogue, coding: rules.accept(catalogue, coding, [(at(0, 10), "sit")]),
        lambda catalogue, coding: rules.put_label(catalogue, coding, [at(0, 10)], "sit"),
        lambda catalogue, coding: rules.redefine(catalogue, coding, "sit", Behaviour("Sit", key="s")),
    ],
)
def test_labels_on_whole_clips_stay_behaviours_when_one_of_them_is_coded(catalogue, rule):
    clips = Coding({catalogue.span(4): frozenset({"sit"}), catalogue.span(5): frozenset({"walk"})})
    assert groups_of(catalogue, clips.changed(rule(catalogue, clips))) == [Group("", ("sit", "walk"))]
    other = clips.changed(rules.put_label(catalogue, clips, [at(0, 10)], "fly"))
    assert groups_of(catalogue, other) == [Group("", ("fly",))]


def test_loading_again_reads_only_the_videos_that_any_program_has_changed(library):
    sit, walk, elsewhere = frozenset({"sit"}), frozenset({"walk"}), Span(2, 0, 10)
    save_coding(library, CodingChanges({at(0, 10): sit, elsewhere: sit}, {at(10, 20): walk}))
    before = load_coding(library)
    with StoredLibrary(library.folder) as other:
        save_coding(other, changes := CodingChanges({at(0, 10): walk}, {at(10, 20): None, elsewhere: walk}))
    after = load_coding(library)
    assert after == before.changed(changes) and before.labels[at(0, 10)] == sit
    assert after.labels.in_video(2) is before.labels.in_video(2)
    assert load_coding(library, {2}) == Coding({elsewhere: sit}, {elsewhere: walk})


def test_a_point_is_one_frame_cuts_nothing_and_goes_whole(catalogue):
    coding, frame = coded((0, 9000, "sit")), catalogue.videos[1].track.ticks(1 / 25)
    coding = coding.changed(rules.put_label(catalogue, coding, [at(100, 5000)], "bark"))
    assert bouts(coding) == [(0, 9000, "sit"), (100, 100 + frame, "bark")]
    assert bouts(coding.changed(rules.take_off(coding, [at(101, 102)], "bark"))) == [(0, 9000, "sit")]


def test_a_concept_of_a_whole_shot_is_not_cut_by_the_first_bout(catalogue):
    coding = Coding({catalogue.span(0): frozenset(["outdoors"])})
    assert groups_of(catalogue, coding) == [Group("", ("outdoors",))]
    coding = coding.changed(rules.put_label(catalogue, coding, [at(5, 50)], "sit"))
    assert coding.labels[catalogue.span(0)] == {"outdoors"} and groups_of(catalogue, coding) == [Group("", ("sit",))]


def test_groups_go_by_subject_and_group_until_the_person_lays_two_labels_over_each_other(catalogue):
    loose = coded((0, 100, "sit"), (95, 300, "walk"))
    rest = [Group("Gaze", ("look",)), Group("Dog B", ("dog b: sit",)), Group("Bark", ("bark",), point=True)]
    assert groups_of(catalogue, loose) == [Group("", ("sit", "walk")), *rest]
    laid = coded((0, 100, "sit"), (80, 300, "walk"))
    assert groups_of(catalogue, laid) == [Group("", ("walk",)), Group("Group 2", ("sit",)), *rest]
    assert bouts(laid.changed(rules.put_label(catalogue, laid, [at(200, 210)], "sit")))[1] == (80, 300, "walk")


def test_an_empty_range_is_fully_coded_until_that_is_taken_back():
    coding = coded((0, 30), (10, 20, "sit"))
    assert list(coding.fully_coded(1)) == [at(0, 30)]
    assert bouts(coding.changed(rules.set_fully_coded(coding, [at(5, 40)], coded=False))) == [(0, 5), (10, 20, "sit")]


def test_renaming_carries_the_entry_and_rejections_and_removing_leaves_nothing_fully_coded(catalogue):
    own = Behaviour("Sit", "Dog B", "Posture", key="s")
    coding = coded((0, 10, own.label), absences={at(20, 30): frozenset([own.label])}, ethogram=[own])
    renamed = coding.changed(rules.rename(catalogue, coding, own.label, "Dog B: Rest"))
    new = Behaviour("Rest", "Dog B", "Posture", key="s")
    assert renamed == coded((0, 10, new.label), absences={at(20, 30): frozenset([new.label])}, ethogram=[new])
    assert coding.changed(rules.redefine(catalogue, coding, own.label, new)) == renamed
    assert coding.changed(rules.rename(catalogue, coding, own.label, "")) == Coding()


def test_a_key_codes_one_behaviour_of_each_subject():
    coding = coded(ethogram=[Behaviour("Sit", key="s"), Behaviour("Sit", "B", key="s"), Behaviour("Spin", key="S")])
    coding = coding.changed(rules.define(coding, Behaviour("Sniff", key="s")))
    assert {label: each.key for label, each in coding.ethogram.items()} == {
        "sit": "",
        "b: sit": "s",
        "spin": "S",
        "sniff": "s",
    }


def test_coding_is_saved_whole_or_not_at_all_and_counts_as_work(library):
    changes = CodingChanges({at(0, 5): frozenset(["sit"])}, {at(0, 9): frozenset([EVERY_LABEL, "walk"])}, {"sit": SIT})
    with pytest.raises(ShotseekError, match="no longer in the library"):
        save_coding(library, changes.then(CodingChanges(absences={Span(999, 0, 1): frozenset(["sit"])})))
    assert load_coding(library) == Coding()
    save_coding(library, changes)
    assert load_coding(library) == Coding().changed(changes)
    save_coding(library, CodingChanges({at(0, 5): None}))
    with pytest.raises(WouldLoseWorkError, match="1 fully coded or rejected range"):
        refuse_losing_work(library, {1})


@pytest.mark.parametrize("writable", [True, False])
def test_a_library_from_before_coding_opens_with_its_labels(library, monkeypatch, writable):
    save_coding(library, CodingChanges(labels := {at(0, 5): frozenset(["sit"]), at(5, 9): frozenset()}))
    as_format(library, 3)
    before = (library.folder / "library.sqlite").read_bytes()
    monkeypatch.setattr("os.access", lambda *_: writable)  # file modes do not stop root
    with StoredLibrary(library.folder) as reopened:
        assert load_coding(reopened) == Coding(labels)
        if writable:
            save_coding(reopened, CodingChanges(ethogram={"sit": SIT}))
            assert load_coding(reopened).ethogram == {"sit": SIT}
        else:
            with pytest.raises(ShotseekError, match="Cannot write"):
                save_coding(reopened, CodingChanges(ethogram={"sit": SIT}))
    assert ((library.folder / "library.sqlite").read_bytes() == before) != writable


def test_absences_are_shelved_while_a_file_shows_something_else_and_come_back(library, tmp_path):
    path = write_video(tmp_path / "take.mp4", numbered(30))
    shutil.copy(path, kept := tmp_path / "kept")
    index_footage(library, [path])
    video = find_video(library.catalogue(), "take.mp4")
    whole = Span(video.id, 0, video.track.duration)
    save_coding(library, CodingChanges(absences={whole: frozenset([EVERY_LABEL, "sit"])}))
    write_video(path, numbered(10))
    index_footage(library, [path])
    assert not load_coding(library).absences
    shutil.copy(kept, path)
    index_footage(library, [path])
    assert dict(load_coding(library).absences) == {whole: {EVERY_LABEL, "sit"}}
