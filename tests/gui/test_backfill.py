"""A library from before a stream was added to the registry."""

import threading

import pytest
from toy_stream import LAMP

from shotseek.engine.indexing import backfilling
from shotseek.engine.library.writer import remove_videos
from shotseek.engine.streams.registry import STREAMS


@pytest.fixture
def older(library, monkeypatch):
    """Its first backfill holds the writer's lock until it is cancelled. Gives an event that is set once it does."""
    videos = library.catalogue().videos.values()
    remove_videos(library, [each.id for each in videos if each.path.stem not in ("a-reel", "rise0", "sink0")])
    monkeypatch.setitem(STREAMS, "lamp", LAMP)
    begun, decode = threading.Event(), backfilling.decode

    def held(pool, catalogue, record, jobs, progress, stage):
        if not begun.is_set():
            begun.set()
            while not threading.Event().wait(0.01):
                progress.check()
        return decode(pool, catalogue, record, jobs, progress, stage)

    monkeypatch.setattr(backfilling, "decode", held)
    return begun


def test_the_backfill_gives_way_to_a_change_and_the_stream_is_then_offered(older, user):
    user.until(older.is_set)
    user.window.commands["check"].trigger()
    user.until(lambda: not backfilling.incomplete_videos(user.session.library.catalogue))
    user.settle()
    assert "Another Shotseek" not in user.window.notice.message.text()

    user.window.options.controls["stream"].setCurrentText("Lamp")
    user.press("Plus", "Return")
    user.settle()
    assert user.browser.notes.shares.sliders["lamp"].value() == 100


def test_a_backfill_that_was_stopped_goes_on_when_asked(older, user):
    user.until(older.is_set)
    user.control("Period")
    user.wait_out(user.session.catch_up.lane)
    user.settle()
    assert "Go On Updating" in user.window.status.line.text()
    assert len(backfilling.incomplete_videos(user.stored.catalogue())) == 3
    user.window.commands["go_on"].trigger()
    user.settle()
    assert user.window.status.line.text() == "Added missing features to 3 videos."
