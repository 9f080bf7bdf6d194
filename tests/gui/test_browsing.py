from footage import PATHS
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QLabel, QWidget

from shotseek.engine.timeline import Span
from shotseek.gui.commands import MENUS
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.widgets.menus import commands_in
from shotseek.gui.widgets.shortcuts import ShortcutSheet
from shotseek.gui.window import Window

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_in_and_out_points_mark_a_range_of_whole_frames(user):
    user.press("Down", "Down")
    user.until(lambda: user.frame() == 55)
    user.press("Right", "Right")
    user.until(lambda: user.frame() == 57)
    user.press("I")
    user.press("Right", modifier=SHIFT)
    user.until(lambda: user.frame() == 82)
    user.press("O", "Plus")
    track = user.player.video.track
    marked = Span(user.player.video.id, track.ticks(57 / 25), track.ticks(83 / 25))
    assert user.wanted == [marked]

    user.press("Down", "E")
    assert user.player.span == marked
    user.press("U")
    assert (user.player.span, user.player.part) == (user.span("a-reel.mp4@3"), marked)
    user.press("X", "Minus")
    assert user.unwanted == [user.span("a-reel.mp4@3")]


def test_the_grid_keeps_the_shot_and_is_walked_with_the_arrows(user):
    page = user.browser.page
    user.press("Down", "G")
    columns = page.shots.columns
    assert columns > 2 and page.position == 1
    user.press("Down", "Right", "Plus")
    assert page.position == columns + 2 and user.wanted == [page.current.span]
    user.press("End", "Right")
    assert page.position == 17
    user.click(page.viewport(), page.row_layout(1).buttons[False].center())
    assert user.unwanted == [user.span("a-reel.mp4@1.5")]
    user.press("G")
    assert (page.shots.columns, page.position) == (1, 1)


def test_hovering_scrubs_a_thumbnail(user):
    user.press("G")
    page = user.browser.page
    box = page.row_layout(2).strip

    def frame_under(share):
        user.qtbot.mouseMove(page.viewport(), QPointF(box.left() + share * box.width(), box.center().y()).toPoint())
        page.viewport().grab()
        user.settle()
        *_, image = user.session.thumbnails.stills._cache.values()
        return user.frame(image), page.viewport().grab(box.toRect()).toImage()

    (early, first), (late, second) = frame_under(0.02), frame_under(0.95)
    assert early in (55, 56) and late in (87, 88, 89) and first != second
    assert page.position == 0


def test_filters_narrow_every_list_and_are_saved_with_the_search(user):
    filters = user.browser.top.filters
    user.mark("rise0.mp4")
    filters.controls["min_seconds"].setValue(1.1)
    filters.controls["max_seconds"].setValue(1.5)
    assert sorted(user.listed()) == sorted(["a-reel", "a-reel", *(f"{kind}0" for kind in PATHS)])
    assert filters.button.text() == "Filtered…"
    everything = sorted(user.listed())
    user.press("Return")
    user.settle()
    assert sorted(user.listed()) == everything
    filters.faces.textActivated.emit("With a face")
    user.settle()
    assert not user.listed() and "filters" in user.browser.page.empty_text


def test_selected_shots_stay_selected_when_the_ranking_changes(user):
    user.mark("rise0.mp4")
    user.press("Return")
    user.settle()
    page = user.browser.page

    def picked():
        return {page.shots.entry(position).span for position in page.picked}

    user.press("Down", "Down", modifier=SHIFT)
    user.press("Down", "Down")
    user.press("P", modifier=SHIFT)
    before = picked()
    assert page.picked.tolist() == [0, 1, 2, 4]
    user.press("Minus", "Return")
    user.settle()
    assert picked() == before and page.picked.tolist() != [0, 1, 2, 4]
    user.session.results.choose_threshold(user.session.results.ranking.scores[5])
    user.browser.pick_matches()
    assert page.picked.tolist() == list(range(6))


def test_the_layout_and_recent_libraries_are_remembered(qtbot, themed, library, tmp_path):
    def window():
        made = Window(Preferences(tmp_path / "window.ini"), MENUS)
        qtbot.addWidget(made)
        made.show()
        return made

    def open_library(made, how):
        with qtbot.waitSignal(made.session.library.opened):
            how()
        qtbot.wait(20)

    first = window()
    open_library(first, lambda: first.session.open(library.folder))
    first.commands["grid"].trigger()
    first.searches.parent().setSizes([60, 400, 60, 100])
    height = first.searches.height()
    first.close()
    second = window()
    open_library(second, lambda: qtbot.keyClick(second.welcome.recent, Qt.Key.Key_Return))
    assert second.session.library.api.folder == library.folder
    assert second.browser.page.parts.grid and abs(second.searches.height() - height) < 20
    second.close()


def test_no_key_has_two_commands_and_the_sheet_lists_them_all(user):
    keys = [key.toString() for action in user.window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) and all(keys)
    user.press("F1")
    shown = {label.text() for label in user.window.findChild(ShortcutSheet).findChildren(QLabel)}
    assert {command.text.removesuffix("…") for command in commands_in(MENUS) if command.keys} <= shown


def test_every_control_has_an_accessible_name_and_the_window_fits_a_small_screen(user):
    user.mark("rise0.mp4")
    user.press("Return")
    user.settle()
    controls = [each for each in user.window.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    controls = [each for each in controls if not each.window().inherits("QComboBoxPrivateContainer")]
    faces = {each: QAccessible.queryAccessibleInterface(each) for each in controls if not each.focusProxy()}
    assert not [
        type(each.parent()).__name__ + type(each).__name__
        for each, face in faces.items()
        if not face.text(QAccessible.Text.Name)
    ]
    size = user.window.minimumSizeHint()
    assert size.width() <= 960 and size.height() <= 500  # 1920 × 1080 at 200%


def test_teach_names_the_arrow_that_goes_to_the_next_shot(user):
    user.press("Plus", "Return")
    user.settle()
    user.control("3")
    assert "↓ for the next" in user.browser.notes.note.text()
    user.press("G", "Right")
    assert "→ for the next" in user.browser.notes.note.text() and user.browser.page.position == 1


def test_tab_goes_through_a_popover(user):
    filters, seen = user.browser.top.filters, []

    def explore():
        menu = filters.button.menu()
        for _ in range(9):
            seen.append(menu.focusWidget())
            user.qtbot.keyClick(menu.focusWidget(), Qt.Key.Key_Tab)
        menu.close()

    filters.button.menu().aboutToShow.connect(lambda: QTimer.singleShot(50, explore))
    user.press("F")
    user.until(lambda: seen)
    shortest, longest = (filters.controls[name] for name in ("min_seconds", "max_seconds"))
    assert seen[:3] == [filters.field, filters.operator, filters.value]
    assert seen[4:] == [filters.conditions, shortest, longest, filters.faces, filters.field]
