"""Correcting the boundaries of the shot in the player."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand

from shotseek.engine.indexing import editing
from shotseek.engine.indexing.editing import ShotEdit
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span
from shotseek.gui.state.playback.feed import Picture
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.session import Session

Plan = Callable[[Catalogue, Span, Picture], ShotEdit]  # given the shot under the playhead, and the frame on show


class ShotEditor(QObject):
    """An edit is planned when its turn comes, so that keys can be pressed faster than edits are made."""

    edited = Signal(Span)  # the moment to show, once the lists have the new shots
    busy_changed = Signal()

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__(session)
        self._session, self._player = session, player
        self.busy = False
        self._undoing = False
        self._to_show: Span | None = None
        session.indexing.busy_changed.connect(self._follow_lane)
        session.catalogue_changed.connect(self._show)

    def split(self) -> None:
        self._edit(
            "Split the Shot", lambda catalogue, shot, frame: editing.split(catalogue, shot.video_id, frame.start)
        )

    def merge(self) -> None:
        self._edit("Merge the Shots", lambda catalogue, shot, _: editing.merge(catalogue, shot.video_id, shot.end))

    def move_start(self) -> None:
        self._edit(
            "Move the Start",
            lambda catalogue, shot, frame: editing.move(catalogue, shot.video_id, shot.start, frame.start),
        )

    def move_end(self) -> None:
        self._edit(
            "Move the End", lambda catalogue, shot, frame: editing.move(catalogue, shot.video_id, shot.end, frame.end)
        )

    def nudge_end(self, frames: int) -> None:
        """By one frame, either way."""
        begins = self._player.span

        def plan(catalogue: Catalogue, *_: object) -> ShotEdit:
            assert begins
            shot, video = catalogue.whole(begins), catalogue.videos[begins.video_id]
            start, end = editing.frame_at(video, min(shot.end - (frames < 0), video.track.duration - 1))
            return editing.move(catalogue, video.id, shot.end, start if frames < 0 else end)

        self._edit("Move the End", plan, shows_end=True)

    def _edit(self, name: str, plan: Plan, *, shows_end: bool = False) -> None:
        span, frame = self._player.span, self._player.picture
        if not span or not frame:
            return
        if refusal := self._refusal(span):
            self._session.failed.emit(refusal)
            return
        self._player.set_rate(0)
        moment = Span(span.video_id, frame.start, frame.start + 1)

        def planned(catalogue: Catalogue) -> ShotEdit:
            return plan(catalogue, catalogue.whole(moment), frame)

        def remember(undo: ShotEdit) -> None:
            now, end = self._player.span, Span(span.video_id, undo.before[1] - 1, undo.before[1])
            stayed = now and (now.video_id, now.start) == (span.video_id, span.start)
            self._to_show = (end if shows_end else moment) if stayed else None
            self._session.undo_stack.push(_Undoable(name, undo, self._reverse))

        self._apply(f"Done: {name.lower()}.", planned, remember)

    def _refusal(self, span: Span) -> str:
        session = self._session
        if session.indexing.busy and not self.busy:
            return "Shots can be edited once the indexing has finished."
        if not self.busy and (catalogue := session.catalogue) and catalogue.whole(span) != span:
            return "This is only part of a shot. Press U for the whole, where I and O correct the part."
        return ""

    def _reverse(self, command: "_Undoable") -> None:
        def remember(opposite: ShotEdit) -> None:
            command.next, self._undoing = opposite, False
            self._to_show = opposite.old_spans[0]

        self._undoing, edit = True, command.next
        self._apply(f"{'Redone' if command.done else 'Undone'}: {command.text().lower()}.", lambda _: edit, remember)

    def _apply(self, outcome: str, planned: Callable[[Catalogue], ShotEdit], then: Callable[[ShotEdit], None]) -> None:
        def work(library: StoredLibrary, progress: Progress, report: IndexReport) -> ShotEdit:
            opposite = editing.apply_edit(library, planned(library.catalogue()), progress)
            report.outcome = opposite.notice or outcome
            return opposite

        self.busy = True
        self.busy_changed.emit()
        self._session.change_library(work, then, undoable=True)

    def _follow_lane(self, busy: bool) -> None:
        if self.busy and not busy:
            if self._undoing:  # it failed or was cancelled, so the history is no longer true
                self._session.undo_stack.clear()
            self.busy = self._undoing = False
            self.busy_changed.emit()

    def _show(self) -> None:
        if moment := self._to_show:
            self._to_show = moment if self.busy else None
            self.edited.emit(moment)


class _Undoable(QUndoCommand):
    """It is pushed when it has been done. Each edit gives the one that reverses it."""

    def __init__(self, name: str, undo: ShotEdit, reverse: Callable[["_Undoable"], None]) -> None:
        super().__init__(name)
        self.next, self._reverse, self.done = undo, reverse, True

    def undo(self) -> None:
        self.done = False
        self._reverse(self)

    def redo(self) -> None:
        if not self.done:
            self.done = True
            self._reverse(self)
