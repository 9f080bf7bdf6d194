import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QToolTip

from shotseek.engine.api.window.claims import Kind
from shotseek.engine.library.coding import Coding, CodingChanges, load_coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.segmenting.segments import LabelledSpan, Segments
from shotseek.engine.timeline import Span
from shotseek.gui.commands import MENUS
from shotseek.gui.panes.timeline.bulk_dialog import BulkDialog
from shotseek.gui.panes.timeline.label_dialog import LabelDialog
from shotseek.gui.state import segmenting
from shotseek.gui.state.pictures import Tile
from shotseek.gui.widgets.menus import commands_in

LEFT, MODIFIER = Qt.MouseButton.LeftButton, Qt.KeyboardModifier
ETHOGRAM = [
    Behaviour("Groom", key="g"),
    Behaviour("Rest", key="2"),
    Behaviour("<b>Walk", key="1"),
    Behaviour("Call", point=True, key="3"),
    Behaviour("Sniff", subject="Other", key="4"),
]
WALK = "<b>walk"


class Coder:
    """Works the timeline of the numbered reel, which has 90 frames and cuts at 30 and 55."""

    def __init__(self, user):
        self.user, self.qtbot, self.window, self.player = user, user.qtbot, user.window, user.player
        self.view, self.video = user.window.timeline.view, user.player.video
        self.frame_ticks = self.video.track.duration / 90

    def span(self, first, end):
        return Span(self.video.id, round(first * self.frame_ticks), round(end * self.frame_ticks))

    def frames(self, span):
        return span.start / self.frame_ticks, span.end / self.frame_ticks

    def point(self, label, frame):
        row = self.view.lane(label) if isinstance(label, str) else label
        return QPoint(round(self.view.scale.x(frame * self.frame_ticks)), round(self.view.box_of(row).center().y()))

    def click(self, label, frame, modifier=MODIFIER.NoModifier):
        self.qtbot.mouseClick(self.view.viewport(), LEFT, modifier, self.point(label, frame))

    def stand_at(self, frame):
        self.player.set_rate(0)
        self.click(self.view.ruler, frame + 0.5)
        self.user.until(lambda: self.user.frame() == frame and self.player.time == self.span(frame, 90).start)

    def hold(self, start, end):
        self.qtbot.mousePress(self.view.viewport(), LEFT, pos=self.point(*start))
        self.qtbot.mouseMove(self.view.viewport(), self.point(*end))

    def drag(self, start, end):
        self.hold(start, end)
        self.qtbot.mouseRelease(self.view.viewport(), LEFT, pos=self.point(*end))

    def shown(self, kind=Kind.PERSON):
        """What the lanes hold."""
        lanes = [row for row in self.view.rows if hasattr(row, "claims")]
        found = {row.label: [self.frames(each.span) for each in row.claims.all if each.kind is kind] for row in lanes}
        return {label: spans for label, spans in found.items() if spans}

    def saved(self):
        self.user.settle()
        coding = load_coding(self.user.stored)
        assert coding == self.user.session.coding.current
        assert self.user.session.concepts.labelling.labels == dict(coding.labels)
        return coding

    def tip(self, label, frame):
        viewport, point = self.view.viewport(), self.point(label, frame)
        QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, viewport.mapToGlobal(point)))
        return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()

    def dialog(self, kind):
        (found,) = [each for each in self.window.findChildren(kind) if each.isVisible()]
        return found

    def answer(self, text):
        next(each for each in self.dialog(QMessageBox).buttons() if text in each.text()).click()
        self.come_back()

    def come_back(self):
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()


@pytest.fixture
def coder(user):
    user.window.commands["mute"].setChecked(True)
    user.session.coding.change("Define", CodingChanges(ethogram={each.label: each for each in ETHOGRAM}))
    user.session.library.history.clear()
    return Coder(user)


def test_no_key_belongs_to_two_commands():
    keys = [key for command in commands_in(MENUS) for key in command.keys]
    assert len(keys) == len(set(keys))


def test_a_click_plays_across_the_cuts_to_the_end_and_the_view_zooms_about_the_pointer_and_follows(coder, user):
    view, seen = coder.view, []
    coder.player.picture_changed.connect(lambda: seen.append((user.frame(), coder.frames(coder.player.span))))
    point = coder.point(view.rows[0], 52.5)
    under = view.scale.tick(point.x())
    turn = QWheelEvent(
        QPointF(point), QPointF(), QPoint(), QPoint(0, 2400), Qt.MouseButton.NoButton, MODIFIER.NoModifier,
        Qt.ScrollPhase.NoScrollPhase, False,
    )  # fmt: skip
    QApplication.sendEvent(view.viewport(), turn)
    assert view.scale.tick(point.x()) == pytest.approx(under) and view.scale.length < 30 * coder.frame_ticks

    coder.click(view.rows[0], 52.5)
    user.press("L", "L")
    user.until(lambda: not coder.player.rate)
    assert seen[0][0] >= 52 and seen[-1] == (89, (55, 90)) and seen == sorted(seen)
    assert all(start <= frame < end for frame, (start, end) in seen)
    assert user.browser.page.current.span == coder.span(55, 90) and view.scale.last == coder.video.track.duration
    user.press("Right")
    user.control("0")
    user.settle()
    assert view.scale.is_whole and user.frame() == 89

    tiles = [Tile(coder.span(31, 32), exact) for exact in (True, False)]
    user.until(lambda: all(map(user.session.thumbnails.tiles.get, tiles)))
    exact, near = (user.frame(user.session.thumbnails.tiles.get(tile)) for tile in tiles)
    assert exact == 31 and 30 <= near < 40

    user.press("Down", modifier=MODIFIER.AltModifier)
    assert view.scale.video.path.stem == user.browser.page.current.video.path.stem == "back0"
    user.control("L")
    user.press("1")
    assert not view.isVisible() and not user.window.bouts.spans


def test_spans_are_drawn_moved_relabelled_and_deleted_and_all_of_it_is_undone(coder, user):
    before = coder.saved()
    coder.drag(("rest", 10.2), ("rest", 39.8))
    coder.drag((WALK, 60.1), (WALK, 34.9))
    assert coder.shown() == {"rest": [(10, 35)], WALK: [(35, 60)]}
    assert coder.tip(WALK, 40) == "<b>Walk\n0:01.400 – 0:02.400  (1.00 s)\nCoded by you"

    coder.hold((WALK, 60), (WALK, 70.2))
    user.until(lambda: user.frame() == 69)
    user.press("Escape")
    coder.drag(("rest", 10), ("rest", 5.3))
    coder.drag((WALK, 50), ("other: sniff", 50))
    coder.drag(("call", 20.2), ("call", 22.6))
    coder.drag(("", 0), ("", 45))
    assert coder.shown() == {"": [(0, 45)], "rest": [(5, 35)], "other: sniff": [(35, 60)], "call": [(22, 23)]}

    user.session.concepts.label(user.span("back0.mp4"), frozenset({"indoors"}))
    videos = user.window.videos.model()
    assert videos.headerData(1, Qt.Orientation.Horizontal) == "Coded"
    assert [videos.index(row, 1).data() for row in (1, 2)] == ["67%", ""]
    user.session.library.history.undo()

    coder.stand_at(0)
    user.control("Down")
    coder.stand_at(19)
    user.press("BraceRight")
    coder.click("other: sniff", 50)
    user.press("R")
    coder.qtbot.keyClick(QApplication.activePopupWidget(), "g")
    coder.come_back()
    assert coder.shown()["groom"] == [(35, 60)]
    user.press("Delete")
    assert dict(coder.saved().labels) == {coder.span(5, 20): {"rest"}, coder.span(22, 23): {"call"}}

    user.press("Down", modifier=MODIFIER.AltModifier)
    while user.session.library.history.canUndo():
        user.control("Z")
    assert coder.saved() == before and coder.player.video == coder.video and not coder.shown()


def test_keys_code_bouts_that_outlast_pauses_seeks_other_videos_and_quitting(coder, user):
    for frame, keys in ((5, "14"), (12, "3"), (40, "12"), (44, "21"), (20, "1")):
        coder.stand_at(frame)
        user.press(*keys)
    assert coder.shown() == {WALK: [(5, 40), (44, 45)], "rest": [(40, 44)], "call": [(12, 13)]}
    user.press("Down", modifier=MODIFIER.AltModifier)
    user.press("Up", modifier=MODIFIER.AltModifier)
    assert coder.shown()["other: sniff"] == [(5, 20)]

    for frame, key in ((60, "2"), (65, "1")):
        coder.stand_at(frame)
        user.press(key)
    user.control("Z")
    assert not user.window.bouts.spans and coder.shown()["rest"][-1] == (60, 65) and len(coder.shown()[WALK]) == 2

    coder.stand_at(86)
    user.press("2", "Space")
    user.until(lambda: not coder.player.rate)
    assert coder.shown()["rest"][-1] == (86, 90)

    coder.stand_at(70)
    user.press("1")
    coder.stand_at(80)
    folder = user.stored.folder
    user.window.close()
    with type(user.stored)(folder) as stored:
        assert load_coding(stored).labels[coder.span(70, 80)] == {WALK}


def test_an_open_bout_is_stored_as_it_grows_and_what_it_took_comes_back(coder, user):
    coder.drag(("rest", 10), ("rest", 50))
    before = coder.saved()
    coder.stand_at(20)
    user.press("1", "4")
    coder.stand_at(40)
    growing = {coder.span(10, 20): {"rest"}, coder.span(20, 40): {WALK, "other: sniff"}, coder.span(40, 50): {"rest"}}
    user.until(lambda: dict(load_coding(user.stored).labels) == growing)
    user.session.coding.reload()
    user.settle()
    assert user.session.coding.current == before and dict(load_coding(user.stored).labels) == growing

    coder.stand_at(30)
    user.press("1", "4")
    assert coder.saved().labels[coder.span(30, 50)] == {"rest"}
    user.press("1")
    for _ in range(3):
        user.control("Z")
    assert coder.saved() == before


def test_a_label_s_key_is_never_typed_text_nor_a_command_s_unless_that_is_asked_for(coder, user):
    grid, bouts = user.window.commands["grid"], user.window.bouts
    user.press("T")
    user.type("12g")
    assert user.window.label_box.text() == "12g" and not bouts.spans
    user.press("Escape", "G")
    assert grid.isChecked() and not bouts.spans
    user.control("K")
    user.press("G")
    assert grid.isChecked() and list(bouts.spans) == ["groom"]
    user.press("G")
    user.control("K")
    user.press("G")
    assert not grid.isChecked() and not bouts.spans

    user.press("N", modifier=MODIFIER.ControlModifier | MODIFIER.ShiftModifier)
    dialog = coder.dialog(LabelDialog)
    coder.qtbot.keyClicks(dialog.name, "REST")
    coder.qtbot.keyClick(dialog.name, Qt.Key.Key_Return)
    assert dialog.isVisible() and "already" in dialog.note.text()
    coder.qtbot.keyClicks(dialog.name, " 1")
    coder.qtbot.keyClick(dialog.name, Qt.Key.Key_Return)
    coder.come_back()
    user.press("5", "5")
    coder.qtbot.mouseClick(coder.view.viewport(), LEFT, pos=(name := QPoint(30, coder.point("rest 1", 0).y())))
    coder.qtbot.mouseDClick(coder.view.viewport(), LEFT, pos=name)
    dialog = coder.dialog(LabelDialog)
    dialog.subject.setEditText("Other")
    dialog.key.setText("S")
    assert "Split the Shot" in dialog.note.text()
    dialog.accept()
    assert coder.saved().ethogram["other: rest 1"] == Behaviour("REST 1", "Other", key="S")
    assert coder.shown() == {"other: rest 1": [(0, 1)]}

    coder.come_back()
    user.session.coding.change("Share", CodingChanges(ethogram={"other: sniff": Behaviour("Sniff", "Other", key="2")}))
    user.press("2")
    user.press("Down", modifier=MODIFIER.ControlModifier | MODIFIER.ShiftModifier)
    user.press("2")
    assert list(bouts.spans) == ["other: sniff", "rest"]


def test_the_machine_s_segments_stay_while_it_retrains_but_never_over_a_person_s_word(coder, user, monkeypatch):
    other, free, trained_on = user.span("rise0.mp4"), threading.Semaphore(), []
    guesses = [(coder.span(0, 20), "rest", 0.9), (coder.span(20, 50), WALK, 0.4), (coder.span(50, 90), "rest", 0.7)]
    found = {coder.video.id: guesses, other.video_id: [(other, WALK, 0.8)]}
    in_videos = {video: [LabelledSpan(*each, by_person=False) for each in own] for video, own in found.items()}

    def stubborn(library, catalogue, coding, progress):
        while not free.acquire(timeout=0.01):
            progress.check()
        trained_on.append(coding)
        return Segments([], in_videos, {}, [other, coder.span(30, 35)], ["Rest has few bouts."])

    monkeypatch.setattr(segmenting, "segments_of", stubborn)
    user.press("Q")
    user.until(lambda: coder.player.video.id == other.video_id)
    assert user.window.timeline.line.text() == user.window.notice.details.toPlainText() == "Rest has few bouts."
    user.press("Q")
    user.until(lambda: not coder.player.rate)
    assert user.frame() >= 34 and [each.confidence for each in user.window.video_coding.selected] == [0.4]
    assert "confidence of 40%" in coder.tip(WALK, 40)

    coder.drag((WALK, 50), (WALK, 45))
    coder.drag(("groom", 60), ("groom", 70))
    coder.click("rest", 10)
    user.press("Delete")
    assert coder.shown() == {WALK: [(20, 45)], "groom": [(60, 70)]}
    assert coder.shown(Kind.REJECTED) == {WALK: [(45, 50)], "rest": [(0, 20)]}
    assert coder.shown(Kind.MACHINE) == {"rest": [(50, 60), (70, 90)]}

    coder.click("rest", 55)
    user.control("Return")
    user.press("Return", modifier=MODIFIER.ControlModifier | MODIFIER.ShiftModifier)
    dialog = coder.dialog(BulkDialog)
    dialog.videos.setCurrentIndex(1)
    dialog.least.setValue(80)
    assert dialog.count.text().startswith("1 of the machine's 2 segments")
    dialog.accepting.click()
    coder.come_back()
    user.control("B")
    coder.answer("Accept")
    assert coder.shown()["rest"] == [(50, 60), (70, 90)] and coder.shown()[""] == [(0, 90)]
    user.control("Z")
    assert coder.shown(Kind.MACHINE) == {"rest": [(70, 90)]}
    user.control("B")
    coder.answer("Drop")
    assert coder.shown()["rest"] == [(50, 60)] and not coder.shown(Kind.MACHINE)
    assert not user.session.segmenting.up_to_date

    user.qtbot.wait(30)
    free.release()
    coding = coder.saved()
    assert coding.labels[other] == {WALK} and trained_on[1:] == [coding] and user.session.segmenting.up_to_date


def test_the_next_doubt_does_not_wait_for_retraining_and_segments_come_back_with_the_library(coder, user, monkeypatch):
    doubts, free = [coder.span(first, first + 5) for first in (10, 40, 70)], threading.Semaphore()

    def slow(library, catalogue, coding, progress):
        while not free.acquire(timeout=0.01):
            progress.check()
        return Segments([], {}, {}, doubts)

    monkeypatch.setattr(segmenting, "segments_of", slow)
    user.press("Q")
    user.until(lambda: coder.player.part == doubts[0])
    user.session.coding.change("Key", CodingChanges(ethogram={"rest": Behaviour("Rest", key="9")}))
    assert not user.session.segmenting.lane.busy
    coder.drag(("rest", 35), ("rest", 50))
    user.press("Q")
    assert user.session.segmenting.lane.busy and coder.player.part == doubts[2]

    for carries_on in (True, False):
        with user.qtbot.waitSignal(user.session.library.opened):
            user.session.open(user.stored.folder)
        assert user.session.segmenting.lane.busy == carries_on
        user.session.segmenting.lane.cancel()


def test_segment_learns_from_the_lanes_and_says_why_when_it_cannot(coder, user):
    user.session.coding.change("Clear", CodingChanges(ethogram=dict.fromkeys(each.label for each in ETHOGRAM)))
    user.control("G")
    assert coder.saved() == Coding() and user.window.notice.message.text() == user.session.segmenting.failure != ""

    for name in ("rise0", "rise1", "sink0", "sink1"):
        user.window.video_coding.put(user.span(f"{name}.mp4"), name[:-1])
    user.settle()
    user.go_to("sink3.mp4")
    longest = max(user.window.video_coding.machines(everywhere=False), key=lambda each: each.span.end - each.span.start)
    assert longest.label == "sink" and longest in coder.view.lane("sink").claims.all


def test_the_smallest_window_has_room_for_lanes_and_the_search_s_matches_are_shown(coder, user):
    user.window.resize(1440, 900)
    user.settle()
    coding_height = user.window.viewer.picture.height()
    assert user.window.details.isHidden()
    user.mark("rise0.mp4", "rise1.mp4")
    user.settle()
    assert user.window.details.isVisible() and user.window.viewer.picture.height() < coding_height
    user.go_to("rise2.mp4")
    assert coder.view.rows[1].tip(coder.view.scale, 100).startswith("A match")
    user.press("Minus")
    assert coder.view.rows[1].tip(coder.view.scale, 100).startswith("Marked as not wanted")

    user.window.resize(960, 540)
    user.settle()
    assert user.window.height() == 540 and coder.view.box_of(coder.view.lane("groom")).bottom() < coder.view.height()
    user.press("3")
    assert coder.view.box_of(coder.view.lane("call")).bottom() <= coder.view.viewport().height()


def test_a_crossed_key_does_not_hide_what_to_do_next(coder, user, monkeypatch):
    line = user.window.timeline.line
    assert line.text().endswith("Then Segment. Crossed keys need Label Keys on.")
    monkeypatch.setattr(segmenting, "segments_of", lambda *_: Segments([], {}, {}))
    user.control("G")
    user.until(lambda: line.text().startswith("Solid: yours."))
    user.control("K")
    assert "Crossed" not in line.text()
