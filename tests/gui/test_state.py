"""The window's state, with no window."""

import threading

import pytest

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.marks import load_marks
from shotseek.gui.state.session import Session


@pytest.fixture
def session(qtbot):
    made = Session()
    yield made
    made.close()


@pytest.fixture
def settle(qtbot, session):
    return lambda: qtbot.waitUntil(lambda: not session.lanes.busy, timeout=60_000)


@pytest.fixture
def shots(session, settle, library):
    session.open(library.folder)
    settle()
    return [session.library.catalogue.span(row) for row in range(18)]


def test_an_equal_request_joins_the_one_under_way_and_another_replaces_it(session, settle):
    lane, free, heard = session.lanes.add(), threading.Event(), []
    lane.submit(lambda _: free.wait(60), request="hold")
    for name, request in (("first", 1), ("second", 2), ("third", 2)):
        lane.replace(lambda _, name=name: name, heard.append, request=request)
    free.set()
    settle()
    assert heard == ["second"]
    lane.replace(lambda _: "fourth", heard.append, request=2)
    settle()
    assert heard == ["second", "fourth"]


def test_a_job_that_fails_or_is_cancelled_says_so_once(session, settle):
    lane, heard = session.lanes.add(), []

    def refuse(_):
        raise ShotseekError("No.")

    session.lanes.failed.connect(heard.append)
    lane.submit(refuse, heard.append, otherwise=lambda: heard.append("failed"))
    settle()
    lane.submit(lambda _: "done", heard.append, otherwise=lambda: heard.append("cancelled"))
    lane.cancel()
    lane.submit(lambda _: None)
    settle()
    assert heard == ["No.", "failed", "cancelled"]


def test_marks_are_ranked_and_one_that_is_taken_back_costs_no_new_ranking(session, settle, shots):
    searches, results = session.searches, session.results
    searches.toggle_mark(shots[3], True)
    settle()
    first = results.ranking
    assert first[0].shot.span == shots[3]
    searches.toggle_mark(shots[0], False)
    assert results.lane.busy and results.ranking is first
    session.library.history.undo()
    assert not results.lane.busy and not results.out_of_date and results.ranking is first


def test_a_refusal_is_kept_until_the_question_changes(session, settle, shots):
    session.searches.look_for(said="hello")
    settle()
    assert "no transcripts" in session.results.failure and session.results.ranking is None
    session.searches.look_for(said="")
    assert not session.results.failure


def test_closing_saves_what_was_waiting(session, shots, library):
    session.searches.toggle_mark(shots[0], True)
    session.concepts.label(shots[1], frozenset({"sky"}))
    session.close()
    assert (load_marks(library), load_labels(library)) == ({shots[0]: True}, {shots[1]: {"sky"}})
