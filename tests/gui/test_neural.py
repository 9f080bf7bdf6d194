import threading

import pytest
from PySide6.QtCore import Qt

from shotseek.engine.indexing import embedding
from shotseek.gui.panes.toolbar.neural import ModelsDialog
from shotseek.gui.state import catch_up


@pytest.fixture
def user(blank, plain):
    blank.session.open(plain)
    blank.until(lambda: blank.player.picture)
    return blank


def describe(user, words):
    user.press("D")
    user.type(words)
    user.press("Return")


def agree(user):
    (dialog,) = [each for each in user.window.findChildren(ModelsDialog) if each.isVisible()]
    user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()


def colours(user, count):
    return {name.split("-")[0] for name in user.listed()[:count]} - {"take"}


def test_a_first_description_offers_the_models_and_marks_then_refine_it(user, models):
    describe(user, "red")
    agree(user)
    user.until(lambda: user.session.results.ranking)
    user.settle()
    assert user.window.neural.isChecked() and colours(user, 5) == {"red"}
    assert user.window.status.line.text() == "Embedded 24 keyframes. Transcribed 1 video."
    likeness = user.window.details.likeness
    assert likeness.isVisible() and float(likeness.reading.text().split()[0]) > 1
    user.mark("red-back1.mp4")
    user.press("Return")
    user.settle()
    assert user.listed()[:2] == ["red-back1", "red-back0"] and colours(user, 4) == {"red"}
    assert "the description “red”, with 1 mark" in user.browser.notes.note.text()
    user.press("Escape", modifier=Qt.KeyboardModifier.ShiftModifier)
    user.settle()
    assert not user.window.description.text() and not likeness.isVisible()


@pytest.fixture
def quick_refresh(monkeypatch):
    monkeypatch.setattr(catch_up, "_REFRESH_MILLISECONDS", 20)


def test_searching_and_editing_go_on_while_it_embeds_and_it_can_be_stopped_and_resumed(
    quick_refresh, user, models, monkeypatch
):
    monkeypatch.setattr(embedding, "_BATCH", 4)
    monkeypatch.setattr(embedding, "SAVING_SECONDS", 0)
    held = threading.Event()
    models.before = lambda name: name.endswith("of_pictures") and models.pictures == 8 and held.wait(60)
    user.click(user.window.neural)
    agree(user)
    user.until(lambda: len(user.session.library.catalogue.embedding_runs.get("image", ())) == 8)
    describe(user, "green")
    user.until(lambda: user.session.results.ranking)
    assert colours(user, 4) == {"green"} and "cannot yet find 5 shots" in user.browser.notes.note.text()
    user.player.step(8)
    user.until(lambda: user.player.share > 0.3)
    user.press("S")
    user.until(lambda: len(user.session.library.catalogue.shots) == 14)
    user.window.status.activities["catching up"].cancel.click()
    held.set()
    user.settle()
    assert models.pictures == 8 and user.window.neural.isChecked()
    user.window.commands["go_on"].trigger()
    user.settle()
    user.until(lambda: user.session.results.ranking and not user.session.results.ranking.notice)


def test_unticking_turns_it_off_and_ticking_again_embeds_nothing(blank, embedded, models):
    blank.session.open(embedded)
    blank.until(blank.window.neural.isChecked)
    for on in (False, True):
        blank.click(blank.window.neural)
        blank.settle()
        assert bool(blank.session.library.catalogue.networks) == blank.window.commands["neural"].isChecked() == on
    assert models.pictures == 24


def test_a_model_that_cannot_be_had_leaves_it_off(user, models):
    user.click(user.window.neural)
    user.window.findChild(ModelsDialog).image.setText("./nowhere")
    agree(user)
    user.settle()
    assert "There is no model" in user.window.notice.message.text() and not user.window.neural.isChecked()


def test_without_the_extra_the_window_says_what_to_do(user, no_extra):
    user.click(user.window.neural)
    assert "pip install" in user.window.notice.message.text() and not user.window.neural.isChecked()
    describe(user, "red")
    user.settle()
    assert "pip install" in user.browser.notes.note.text()


def test_a_mistyped_model_does_not_stop_the_work_on_the_one_before(user, models):
    held = threading.Event()
    models.before = lambda name: name.endswith("of_pictures") and held.wait(60)
    user.click(user.window.neural)
    agree(user)
    user.until(lambda: user.session.library.catalogue.networks)
    user.window.commands["models"].trigger()
    next(each for each in user.window.findChildren(ModelsDialog) if each.isVisible()).image.setText("./typo")
    agree(user)
    held.set()
    user.settle()
    assert "There is no model" in user.window.notice.message.text()
    assert user.window.neural.isChecked() and models.pictures == 24


def test_the_language_and_the_video_model_are_chosen_in_the_dialog(user, models):
    user.click(user.window.neural)
    (dialog,) = user.window.findChildren(ModelsDialog)
    for box, text in ((dialog.language, "German"), (dialog.video, "none")):
        box.selectAll()
        user.qtbot.keyClicks(box, text)
    agree(user)
    user.until(lambda: "Transcribed" in user.window.status.line.text())
    library = user.session.library.api
    assert library.transcript("take.mp4")[0]["text"] == "pitch 400 de" and "video" not in library.neural_models()
