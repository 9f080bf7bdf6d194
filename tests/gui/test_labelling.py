import shutil

from concept_footage import SEEN
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt

from shotseek.engine.api.window.drafts import Labelling, read_names, write_names
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import concept_name, load_labels
from shotseek.engine.timeline import Span

SHIFT = Qt.KeyboardModifier.ShiftModifier


def stored(user):
    user.settle()
    listing = user.browser.everything.listing
    return {listing.position(span): set(names) for span, names in load_labels(user.stored).items()}


def test_typed_labels_are_saved_and_the_keys_come_back(user):
    user.press("T")
    user.type("Map, jet-ski +1 ")
    user.press("Return")
    assert stored(user) == {0: {"map", "jet-ski +1"}}
    assert (
        not user.session.searches.current.marks
        and not user.player.rate
        and user.browser.page is user.browser.everything
    )
    assert user.concept_rows() == [("jet-ski +1", "1", "–"), ("map", "1", "–")]
    user.press("Down", "Plus")
    assert user.session.searches.current.marks == {user.browser.page.shots.entry(1).span: True}


def test_names_are_completed_while_working_down_the_list(user):
    user.press("T")
    for typed in ("waterscape, cars", "w\tca\t", "wall", "wa\tmap"):
        user.type(typed)
        user.press("Down")
    user.press("Down")  # passing a shot says nothing about it
    user.type("car")
    user.press("Down", "Return")
    assert stored(user) == {
        0: {"waterscape", "cars"},
        1: {"waterscape", "cars"},
        2: {"wall"},
        3: {"waterscape", "map"},
        5: {"car"},
        6: set(),
    }


def test_semicolons_part_names_as_they_do_in_a_table(user):
    user.press("T")
    for typed in ('waterscape; "rock; roll"', "map; w\t"):
        user.type(typed)
        user.press("Down")
    assert stored(user) == {0: {"waterscape", "rock; roll"}, 1: {"map", "waterscape"}}


def test_labels_are_added_to_repeated_forgotten_and_undone(user):
    for typed in ("map", "car"):
        user.press("T")
        user.type(typed)
        user.press("Return")
    user.press("Down")
    user.press("T", modifier=SHIFT)
    assert stored(user) == {0: {"map", "car"}, 1: {"map", "car"}}
    user.press("Delete", modifier=SHIFT)
    assert stored(user) == {0: {"map", "car"}}
    user.press("T")
    for _ in range(3):
        user.control("Z")
    assert stored(user) == {0: {"map"}}


def test_escape_drops_what_was_typed_and_a_click_elsewhere_keeps_it(user):
    user.press("T")
    user.type("slip")
    user.press("Escape", "T")
    user.type("kept")
    page = user.browser.page
    user.click(page.viewport(), page.row_layout(2).strip.center())
    assert stored(user) == {0: {"kept"}}
    assert (page.currentIndex().row(), user.window.label_box.text()) == (2, "")


def test_closing_keeps_what_was_typed(user, library):
    user.press("T")
    user.type("last")
    user.window.close()
    assert list(load_labels(library).values()) == [{"last"}]


def test_too_long_a_name_is_refused_and_can_be_mended(user):
    user.press("T")
    user.type("x" * 81)
    user.press("Down")
    assert "80 characters" in user.window.notice.message.text()
    user.press("Backspace", "Return")
    assert stored(user) == {0: {"x" * 80}}


@given(st.sets(st.text(max_size=8) | st.text('a",; ', max_size=5), max_size=4))
def test_any_names_read_back_as_written(texts):
    try:
        names = set(map(concept_name, texts)) - {""}
    except ShotseekError:
        return
    assert read_names(write_names(names)) == names


spans = st.builds(lambda start, length: Span(1, start, start + length), st.integers(0, 9), st.integers(1, 6))
names = st.frozensets(st.sampled_from(SEEN))


def covers(span, other):
    return span.start <= other.start and other.end <= span.end


def ranges_of(labelling, name):
    return {span for span, own in labelling.labels.items() if name in own}


@given(st.dictionaries(spans, names, max_size=5), spans, st.sampled_from(SEEN))
def test_adding_or_taking_off_one_label_leaves_the_others_on_their_very_ranges(labels, shot, name):
    before = Labelling(labels)
    for changes in (before.changes_for(shot, before.throughout(shot) ^ {name}), before.changes_without(shot, {name})):
        after = Labelling(labels)
        after.apply(changes)
        assert all(ranges_of(after, other) == ranges_of(before, other) for other in set(SEEN) - {name})
    assert name not in (after.of(shot) or ())


@given(st.dictionaries(spans, names, max_size=5), spans)
def test_forgetting_leaves_nothing_known_of_a_span(labels, shot):
    once, twice = Labelling(labels), Labelling(labels)
    once.apply(once.changes_without(shot, None))
    for _ in range(2):
        twice.apply(twice.changes_for(shot, None))
    assert once.of(shot) is twice.of(shot) is None


def test_labels_on_parts_of_a_take_are_shown_as_such_and_outlast_edits_of_the_whole(user):
    coded = {user.span("a-reel.mp4@0.2-0.6"): {"push"}, user.span("a-reel.mp4@0.6-1"): {"pull"}}
    take, box = user.player.span, user.window.label_box
    for span, own in coded.items():
        user.session.concepts.label(span, frozenset(own))

    def saved():
        user.settle()
        return load_labels(user.stored)

    assert (box.text(), box.parts) == ("", "in parts: pull, push")
    user.press("T", "Return")
    assert saved() == coded
    user.press("T")
    user.type("indoor, push")
    user.press("Return")
    assert saved() == coded | {take: {"indoor", "push"}}
    user.press("T")
    box.selectAll()
    user.press("Delete", "Return")
    assert saved() == coded
    user.window.shot.add_labels({"day"})
    assert saved() == coded | {take: {"day"}}
    user.press("Delete", modifier=SHIFT)
    assert saved() == coded


@given(st.dictionaries(spans, names, max_size=5), spans, st.none() | names)
def test_labelling_a_shot_changes_what_it_shows_and_nothing_around_it(labels, shot, new):
    labelling = Labelling(labels)
    around = [Span(1, tick, tick + 1) for tick in range(16) if not shot.start <= tick < shot.end]
    before = list(map(labelling.of, around))
    labelling.apply(labelling.changes_for(shot, new))
    if new is not None:
        assert labelling.throughout(shot) >= new
        assert not any(labelling.labels[each] - new for each in labelling.labels if covers(each, shot))
    assert list(map(labelling.of, around)) == before
    assert labelling.counts == Labelling(labelling.labels).counts


def test_what_was_typed_goes_to_its_own_library(user, library, indexed, tmp_path):
    user.press("T")
    user.type("secret")
    other = shutil.copytree(indexed, tmp_path / "other")
    user.session.open(other)
    user.until(lambda: user.session.library.api.folder == other and user.player.picture)
    assert stored(user) == {}
    assert list(load_labels(library).values()) == [{"secret"}]


def test_a_ranking_that_arrives_does_not_cut_a_label_in_two(user):
    user.mark("rise0.mp4")
    user.press("Return", "T")
    shot = user.player.span
    user.type("light")
    user.settle()
    user.type("house")
    user.press("Return")
    user.settle()
    assert load_labels(user.stored) == {shot: {"lighthouse"}}


def test_concepts_are_merged_and_undo_shows_the_shot_that_it_changes(user):
    user.press("T")
    for typed in ("cars\tmap", "car"):
        user.type(typed)
        user.press("Down")
    user.press("Escape", "C", "Down", "Down", "Return")
    user.window.commands["rename_concept"].trigger()
    user.answer("Car")
    assert stored(user) == {0: {"car", "map"}, 1: {"car"}}
    user.control("Z")
    user.control("1")
    user.control("Z")
    assert stored(user) == {0: {"cars", "map"}} and user.browser.page.position == 1
