import threading

import pytest
from concept_footage import REEL, UNLABELLED, still_name, with_concept, write_still
from PySide6.QtCore import QPointF, Qt

from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stored import load_report
from shotseek.engine.concepts.training import NO_EMBEDDINGS
from shotseek.engine.library.labels import load_labels
from shotseek.engine.search.saved import load_searches
from shotseek.gui.panes.concepts.blocks import MappedKeyframe


def opened(driver, library):
    driver.session.open(library.folder)
    driver.until(lambda: driver.player.picture)
    return driver


@pytest.fixture
def archivist(blank, trained):
    return opened(blank, trained)


def pick(user, concept):
    user.press("C")
    user.press("Home", modifier=Qt.KeyboardModifier.ControlModifier)
    user.press(*["Down"] * ["", *(row[0] for row in user.concept_rows())].index(concept), "Return")
    user.settle()


def best_unlabelled(user, count):
    pool = set(map(still_name, UNLABELLED))
    return sorted([name for stem in user.listed() if (name := f"{stem}.png") in pool][:count])


def test_labels_are_imported_trained_and_searched(blank, bare, scenes):
    user = opened(blank, bare)
    assert not user.window.concepts.train.isEnabled()
    user.window.commands["import_labels"].trigger()
    user.choose_file(scenes / "labels.csv")
    user.until(user.concept_rows)
    assert user.concept_rows() == [(name, "12", "–") for name in ("fence", "finance", "sun", "water")]
    pick(user, "sun")
    assert "Train (Ctrl+T) to find more" in user.browser.notes.note.text() and len(user.listed()) == 12

    user.window.concepts.system.setCurrentText("rows")
    user.control("T")
    assert user.window.status.activities["training"].isVisible()
    user.until(lambda: user.session.results.ranking)
    user.settle()
    assert best_unlabelled(user, 6) == with_concept("sun", UNLABELLED)
    assert user.concept_rows()[2] == ("sun", "12", "(1.00)")
    assert load_report(user.stored).settings.system == "rows"
    assert not user.session.concepts.needs_training


def test_cancelled_training_leaves_the_earlier_concepts(archivist):
    report = archivist.session.concepts.report
    archivist.control("T")
    archivist.click(archivist.window.status.activities["training"].cancel)
    archivist.wait_out(archivist.session.concepts.training)
    assert load_report(archivist.stored) == report
    assert archivist.window.concepts.train.isEnabled()


def test_training_that_is_asked_for_again_goes_on(archivist):
    begun = []
    archivist.session.concepts.training.busy_changed.connect(begun.append)
    archivist.control("T")
    archivist.control("T")
    assert begun == [True]


def test_training_that_is_stored_though_cancelled_is_shown(archivist):
    concepts, library = archivist.session.concepts, archivist.session.library.api
    before, begun, cancelled = concepts.report, threading.Event(), threading.Event()

    def too_far_on_to_stop(_):
        begun.set()
        cancelled.wait(60)
        library.train_concepts(ConceptSettings(system="rows"), score=True)

    concepts.training.submit(too_far_on_to_stop)
    assert begun.wait(60)
    concepts.training.cancel()
    cancelled.set()
    archivist.wait_out(concepts.training)
    archivist.settle()
    assert before != concepts.report == load_report(archivist.stored)


def test_training_waits_for_labels_that_are_still_being_saved(archivist):
    session, seen = archivist.session, []
    with archivist.slow_disk():
        archivist.press("T")
        archivist.type("kite")
        archivist.press("Return")
        session.concepts.training.submit(lambda _: load_labels(archivist.stored), seen.append)
    assert any("kite" in names for names in seen[0].values())


def test_a_new_label_asks_for_training_until_it_is_undone(archivist):
    hint = archivist.window.concepts.hint
    assert "changed" not in hint.text()
    archivist.press("T")
    archivist.type("kite")
    archivist.press("Return")
    assert hint.isVisible() and hint.text() == "The labels have changed."
    archivist.control("Z")
    assert "changed" not in hint.text()


def test_the_blocks_are_bright_where_the_concept_is(archivist):
    pick(archivist, "fence")
    view = archivist.window.details.blocks
    archivist.until(lambda: isinstance(view.shown, MappedKeyframe))
    keyframe = view.shown
    assert view.isVisible()
    assert [row[0] for row in keyframe.blocks.aligned] == ["fence"] * 5
    picture = view.grab().toImage()

    def brightest(row, column):
        centre = view.block_box(keyframe, row, column).center()
        return max(picture.pixelColor((centre + QPointF(x, -4)).toPoint()).value() for x in range(-12, 12))

    assert brightest(2, 0) > 200 > 100 > brightest(1, 3)


def test_new_footage_is_ranked_without_training(archivist, tmp_path):
    pick(archivist, "water")
    archivist.session.indexing.add_footage([write_still(tmp_path / "new.png", {"water"}, 999)], whole_files=False)
    archivist.until(lambda: "new" in archivist.listed())
    assert archivist.listed().index("new") < 12 + 6 + 2


def test_a_concept_leaves_a_search_with_marks_as_it_was(archivist):
    notes = archivist.browser.notes
    archivist.mark(fence := with_concept("fence", UNLABELLED)[0])
    pick(archivist, "sun")
    assert notes.note.text() == "From the concept “sun”."
    archivist.press("Escape", modifier=Qt.KeyboardModifier.ShiftModifier)
    archivist.settle()
    assert notes.note.text().startswith("From 1 mark")

    pick(archivist, "water")
    archivist.click(notes.earlier_marks)
    archivist.settle()
    archivist.press("End", "Minus")
    archivist.settle()
    first, second = load_searches(archivist.stored)[0]
    assert (first.name, first.marks, first.query.concept) == ("Like still36", {archivist.span(fence): True}, "")
    assert (list(second.marks.values()), second.query.concept) == ([True, False], "water")


def test_a_concept_takes_no_other_searchs_words(archivist):
    archivist.press("Plus", "N")
    archivist.control("F")
    archivist.type("bank")
    archivist.press("Return")
    archivist.control("PageUp")
    pick(archivist, "sun")
    archivist.control("PageDown")
    pick(archivist, "sun")
    archivist.settle()
    found = [(each.name, dict(each.terms)) for each in load_searches(archivist.stored)[0][1:]]
    assert found == [('"bank"', {"said": '"bank"'}), ("sun", {"concept": "sun"})]


def test_a_training_from_before_the_embeddings_is_flagged(archivist):
    concepts = archivist.session.concepts
    assert not archivist.window.concepts.hint.text().startswith("Trained before")
    concepts.report.notices.append(NO_EMBEDDINGS)
    concepts.labels_changed.emit()
    assert archivist.window.concepts.hint.isVisible() and "before embedding" in archivist.window.concepts.hint.text()
    assert all(precision.startswith("(") for _, _, precision in archivist.concept_rows())


def test_labelled_shots_can_be_hidden_and_a_find_labelled_with_one_key(archivist):
    pick(archivist, "sun")
    archivist.press("H", "Return")
    archivist.settle()
    assert len(archivist.listed()) == len(UNLABELLED) + len(REEL)
    archivist.press("Y")
    assert archivist.session.concepts.labelling.of(archivist.player.span) == {"sun"}


def test_words_narrow_a_concept(archivist):
    pick(archivist, "sun")
    everything = archivist.listed()
    archivist.control("F")
    archivist.type("bank")
    archivist.press("Return")
    archivist.settle()
    assert 0 < len(archivist.listed()) < len(everything) / 3
    assert archivist.listed() == [name for name in everything if name in archivist.listed()]


def test_a_refused_import_names_the_line_and_changes_nothing(archivist, tmp_path):
    before = load_labels(archivist.stored)
    (tmp_path / "bad.csv").write_text("shot,concept\nstill40.png,kite\nnowhere.png,kite\n")
    archivist.window.commands["import_labels"].trigger()
    archivist.choose_file(tmp_path / "bad.csv")
    archivist.settle()
    assert "line 3" in archivist.window.notice.message.text()
    assert archivist.session.concepts.labelling.labels == before


def test_searches_follow_a_renamed_concept_and_keep_their_marks(archivist):
    pick(archivist, "sun")
    archivist.press("Plus")
    archivist.control("D")
    archivist.settle()
    archivist.window.commands["rename_concept"].trigger()
    archivist.answer("sunshine")
    archivist.settle()
    stored = load_searches(archivist.stored)[0]
    assert [(each.query.concept, len(each.marks)) for each in stored] == [("sunshine", 1)] * 2
    archivist.control("Z")
    archivist.settle()
    assert [each.query.concept for each in load_searches(archivist.stored)[0]] == ["sun"] * 2
    assert "sun" in archivist.session.concepts.labelling.counts
