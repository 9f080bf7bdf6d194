import threading

import pytest
from PySide6.QtCore import QPointF

from shotseek.engine.formats.reading.annotations import import_subtitles

SUBTITLES = """1
00:00:00,100 --> 00:00:01,000
<b>Good</b> morning 🙂 & welcome.

2
00:00:01,300 --> 00:00:01,700
We saw nothing.

3
00:00:01,800 --> 00:00:02,100
🛬 The plane landed.
"""


def search(user, words):
    user.control("F")
    user.type(words)
    user.press("Return")
    user.settle()


@pytest.fixture
def listener(user, tmp_path):
    (tmp_path / "a-reel.srt").write_text(SUBTITLES, encoding="utf-8")
    user.window.commands["import_subtitles"].trigger()
    user.choose_file(tmp_path / "a-reel.srt")
    user.settle()
    return user


def test_words_find_their_shot_and_are_lit_in_the_transcript(listener):
    search(listener, 'landing" "-plane')
    view = listener.window.details.transcript
    assert listener.listed() == ["a-reel"] and listener.player.span == listener.span("a-reel.mp4@1.5")
    assert view.isVisible() and view.toPlainText().startswith("Good morning 🙂 & welcome.\n")
    assert view.in_shot == [1, 2]
    lit = [
        each.cursor.selectedText()
        for each in view.extraSelections()
        if each.format.hasProperty(each.format.Property.BackgroundBrush)
    ]
    assert lit == ["plane", "landed"]
    assert not listener.session.searches.current.marks


def test_a_spoken_hit_opens_at_its_words(listener):
    listener.press("Down")
    listener.until(lambda: listener.frame() == 30)
    search(listener, "plane")
    listener.until(lambda: listener.frame() == 45)  # the shot that was in the player already
    assert listener.player.span == listener.span("a-reel.mp4@1.5")
    search(listener, "welcome")
    listener.until(lambda: listener.frame() == 2)


def test_a_click_on_a_line_goes_to_it(listener):
    listener.control("7")
    view = listener.window.details.transcript
    listener.until(lambda: view.transcript)
    _, box = list(view.lines_in_sight())[2]
    listener.click(view.viewport(), box.topLeft() + QPointF(30, 5))
    listener.until(lambda: listener.frame() == 45 and view.spoken == [2])
    assert listener.browser.page.currentIndex().row() == 1


def test_words_that_nobody_says_are_explained_and_clearing_them_goes_back(listener):
    search(listener, "helicopter")
    assert not listener.listed() and "Nobody says" in listener.browser.page.empty_text
    listener.press("D", "Delete")
    assert listener.browser.page is listener.browser.everything


def test_enter_takes_in_what_another_program_has_added(listener, tmp_path):
    search(listener, "helicopter")
    (tmp_path / "rise0.srt").write_text("1\n00:00:00,100 --> 00:00:01,000\nA helicopter!\n")
    import_subtitles(listener.stored, tmp_path / "rise0.srt")
    listener.press("Return")
    listener.settle()
    assert listener.listed() == ["rise0"]


def test_words_that_may_still_be_read_are_not_said_to_be_absent(listener, tmp_path):
    (tmp_path / "rise0.srt").write_text("1\n00:00:00,100 --> 00:00:01,000\nA helicopter!\n")
    go_on = threading.Event()
    listener.session.indexing.submit(
        lambda library, _: go_on.wait(20) and library.import_subtitles(tmp_path / "rise0.srt")
    )
    listener.control("F")
    listener.type("helicopter\r")
    listener.until(lambda: listener.session.results.ranking is not None)
    assert "still being read" in listener.browser.page.empty_text
    go_on.set()
    listener.until(lambda: listener.listed() == ["rise0"])


def test_a_library_without_transcripts_says_so(user):
    search(user, "hello")
    assert "no transcripts" in user.browser.notes.note.text()


def test_the_transcript_shown_is_the_one_that_has_the_words(listener, tmp_path):
    (tmp_path / "a-reel.fr.srt").write_text("1\n00:00:01,300 --> 00:00:02,000\nRien vu.\n")
    import_subtitles(listener.stored, tmp_path / "a-reel.fr.srt")
    search(listener, "plane")
    assert "plane" in listener.window.details.transcript.toPlainText()
