import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from shotseek.engine.api.window import answers
from shotseek.engine.library.marks import load_marks
from shotseek.engine.search.saved import find_search
from shotseek.engine.search.searching import search
from shotseek.gui.widgets.theme import LIGHT, apply_theme, current_theme, state_colour

RISES = ("rise0.mp4", "rise1.mp4", "rise2.mp4")


@pytest.fixture
def ranked(user):
    user.mark(*RISES)
    user.press("Return")
    user.settle()
    user.until(lambda: user.window.details.why.alignment)
    return user


@pytest.fixture
def held(monkeypatch):
    """Holds each ranking in the middle of its training, until set."""
    release = threading.Event()

    def slowly(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        while not release.wait(0.01):
            arguments[4].report("Training the positive HMM", 0.3)
        return search(*arguments)

    monkeypatch.setattr(answers, "search", slowly)
    yield release
    release.set()


def test_three_marks_and_enter_rank_the_action_first_with_strips_and_ribbons(ranked):
    assert sorted(ranked.listed()[:5]) == [f"rise{take}" for take in range(5)]
    page = ranked.browser.results
    ranked.settle()
    painted, layout = page.viewport().grab().toImage(), page.row_layout(1)
    states = ranked.session.results.alignment(page.shots.entry(1).span).states
    for x, state in ((layout.ribbon.left() + 1, states[0]), (layout.ribbon.right() - 2, states[-1])):
        assert painted.pixelColor(int(x), int(layout.ribbon.top())) == state_colour(state)
    across = np.linspace(layout.strip.left() + 3, layout.strip.right() - 3, 40)
    assert len({painted.pixel(int(x), int(layout.strip.center().y())) for x in across}) > 30


def test_marks_are_saved_at_once_and_can_be_undone(user, library):
    def stored():
        user.until(lambda: not user.session.library.saving.busy)
        return load_marks(library)

    rise, sink = user.span("rise0.mp4"), user.span("sink0.mp4")
    user.mark("rise0.mp4")
    user.mark("sink0.mp4", key="Minus")
    assert stored() == {rise: True, sink: False}
    user.press("Equal")
    assert stored() == {rise: True, sink: True}
    user.control("Z")
    user.control("Z")
    assert stored() == {rise: True}
    user.control("Y")
    user.window.commands["clear_marks"].trigger()
    assert stored() == {}
    user.control("Z")
    assert stored() == {rise: True, sink: False}
    assert [row.shots.rowCount() for row in user.window.tray.rows.values()] == [1, 1]


def test_clicking_a_rows_button_marks_it_and_clicking_again_unmarks_it(user):
    page = user.browser.everything
    for expected in ({user.session.library.catalogue.span(2): False}, {}):
        user.click(page.viewport(), page.row_layout(2).buttons[False].center())
        assert user.session.searches.current.marks == expected


def test_a_mark_that_cannot_be_saved_is_reported_and_not_shown_as_saved(user, library):
    with library.database.writing() as connection:
        connection.execute("CREATE TRIGGER fail BEFORE INSERT ON marks BEGIN SELECT * FROM nowhere; END")
    user.press("Plus")
    user.until(lambda: not user.session.searches.current.marks)
    assert "Cannot write to the library" in user.window.notice.message.text()


def test_the_playing_row_stays_put_when_the_ranking_changes(ranked):
    ranked.press("Down", "Down", "Down", "Space")
    span, before, passed = ranked.player.span, ranked.session.results.ranking, ranked.listed()[:4]
    ranked.press("Minus")
    ranked.until(lambda: ranked.session.results.ranking is not before)
    page = ranked.browser.results
    assert (page.currentIndex().row(), page.current.span, ranked.player.span, ranked.player.rate) == (3, span, span, 1)
    assert page.current.held and page.current.rank > 4
    assert ranked.listed()[:4] == passed
    ranks_below = [page.shots.entry(row).rank for row in range(4, 18)]
    assert ranks_below == sorted(ranks_below)
    ranked.press("Return")
    ranked.until(lambda: page.currentIndex().row() == 0)
    assert [page.shots.entry(row).rank for row in range(18)] == list(range(1, 19))


def test_clicking_the_ribbon_or_a_plot_seeks(ranked):
    why, page = ranked.window.details.why, ranked.browser.results
    for widget, share in (
        (ranked.window.viewer.scrub_bar, 0.8),
        (why.posteriors.viewport(), 0.3),
        (why.evidence.viewport(), 0.6),
    ):
        ranked.click(widget, QPointF(share * widget.width(), 10))
        ranked.until(lambda share=share: abs(ranked.player.share - share) < 0.04)
    ribbon = page.row_layout(2).ribbon
    ranked.click(page.viewport(), ribbon.center())
    ranked.until(lambda: abs(ranked.player.share - 0.5) < 0.04)
    assert ranked.player.span == page.shots.entry(2).span


def test_the_plots_show_the_selected_shots_alignment(ranked):
    ranked.press("Down")
    ranked.settle()
    why, expected = ranked.window.details.why, ranked.session.results.ranking.aligner.align(ranked.player.span)
    assert np.allclose(why.posteriors.curves[0].getData()[1][::2], expected.posteriors[:, 0])
    assert np.array_equal(why.evidence.curves[0].getData()[1][::2] > 0, expected.evidence > 0)


def test_a_frame_of_a_state_opens_its_example_there(ranked):
    gallery = ranked.window.details.why.gallery
    moment, box = list(gallery.frames())[-1]
    ranked.click(gallery, box.center())
    ranked.until(lambda: (picture := ranked.player.picture) and picture.start <= moment.time < picture.end)
    assert ranked.player.span == moment.example and moment.example in ranked.session.searches.current.examples(True)


def test_the_window_works_during_training_and_cancel_stops_it(user, held):
    activity = user.window.status.activities["ranking"]
    user.press("Plus")
    user.until(lambda: activity.isVisible() and activity.stage.text() == "Training the positive HMM")
    user.press("Right")
    user.until(lambda: user.frame() == 1)
    user.click(activity.cancel)
    held.set()
    user.qtbot.wait(300)
    assert (activity.isVisible(), user.session.results.ranking) == (False, None)


def test_a_cancelled_or_refused_ranking_is_explained_until_the_next_one(ranked, request):
    note = ranked.browser.notes.note
    held = request.getfixturevalue("held")
    ranked.press("Minus", "Escape")
    assert "before your last change" in note.text()
    held.set()
    ranked.session.searches.clear_marks()
    for row in range(18):
        ranked.session.searches.toggle_mark(ranked.session.library.catalogue.span(row), True)
    ranked.until(lambda: "Every shot is marked" in note.text())
    ranked.control("Z")
    ranked.settle()
    assert "Every shot" not in note.text()


def test_only_the_newest_marks_are_ranked(user, held):
    shown = []
    user.session.results.changed.connect(lambda: shown.append(len(user.session.results.ranking.aligner.examples)))
    user.mark(*RISES)
    held.set()
    user.settle()
    assert shown == [3]


def test_enter_joins_the_ranking_that_a_mark_began_and_keeps_it_once_made(user, held, monkeypatch):
    begun, slowly = [], answers.search
    monkeypatch.setattr(answers, "search", lambda *arguments: begun.append(arguments) or slowly(*arguments))
    user.mark("rise0.mp4")
    user.until(lambda: begun)
    user.press("Return", "Return")
    held.set()
    user.settle()
    assert len(begun) == 1 and user.listed()[0] == "rise0"
    user.press("Down", "Down", "Return")
    assert user.browser.page.position == 0
    user.settle()
    assert len(begun) == 1


def test_closing_during_training_keeps_the_mark(user, held, library):
    user.press("Plus")
    user.window.close()
    assert list(load_marks(library).values()) == [True]


def test_marks_and_settings_come_back_with_the_library(ranked, library):
    ranked.qtbot.keyClick(ranked.window.options.controls["method"], Qt.Key.Key_End)
    ranked.settle()
    assert (find_search(library).settings["method"], ranked.session.results.ranking.aligner) == ("rbf", None)
    before = ranked.session.results.ranking
    ranked.session.open(library.folder)
    ranked.until(lambda: ranked.session.results.ranking not in (None, before))
    assert np.array_equal(ranked.session.results.ranking.scores, before.scores)
    assert ranked.browser.page is ranked.browser.results


def test_marked_results_can_be_hidden_and_one_video_shown_alone(ranked):
    ranked.go_to("rise4.mp4")
    ranked.press("H")
    assert len(ranked.listed()) == 15
    ranked.press("Return")
    ranked.settle()
    assert sorted(ranked.listed()[:2]) == ["rise3", "rise4"]
    videos = ranked.window.videos
    ranked.click(videos.viewport(), QPointF(videos.visualRect(videos.model().index(1, 0)).center()))
    assert ranked.listed() == ["a-reel"] * 3


def test_the_theme_switches_everywhere(ranked):
    before = current_theme()
    ranked.window.commands["theme"].trigger()
    ranked.settle()
    assert ranked.window.details.why.evidence.backgroundBrush().color() == QColor(LIGHT.base)
    apply_theme(before)


def test_teach_offers_unmarked_shots_and_keeps_the_ones_just_marked_in_view(ranked):
    ranked.control("3")
    page = ranked.browser.teach
    first = page.current.span
    assert first == ranked.player.span
    assert not {page.shots.entry(row).span for row in range(page.shots.rowCount())} & set(
        ranked.session.searches.current.marks
    )
    ranked.press("Minus")
    ranked.settle()
    assert (page.current.span, ranked.session.searches.current.marks[first]) == (first, False)
    ranked.press("Down")
    assert ranked.player.span == ranked.session.library.catalogue.span(
        ranked.session.results.ranking.rows[ranked.session.results.answer.to_teach[0]]
    )


def test_what_was_chosen_is_shown_and_can_be_overruled(ranked):
    chosen, choices = ranked.session.results.ranking.choices, ranked.browser.notes.shares
    assert f"the HMM counts for {chosen.weights['order']:.0%}" in ranked.browser.notes.shares.summary.text()
    ranked.qtbot.keyClick(choices.sliders["order"], Qt.Key.Key_End)
    ranked.qtbot.keyClick(choices.controls["states"], Qt.Key.Key_Up)
    ranked.settle()
    assert "order alone, 1 phase; the HMM counts for 100%" in choices.summary.text()
    choices.reset.click()
    ranked.settle()
    assert ranked.session.results.ranking.choices == chosen


def test_the_glow_is_drawn_over_the_player_until_switched_off(ranked):
    screen = ranked.window.viewer.picture
    ranked.player.seek_share(0.5)
    ranked.until(lambda: screen.overlay.heat and ranked.player.share > 0.4)
    ranked.settle()
    glowing = screen.grab().toImage()
    ranked.press("W")
    assert screen.overlay.heat is None
    assert screen.grab().toImage() != glowing
