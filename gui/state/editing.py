"""Correcting the boundaries of the shot in the player."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand

from shotseek.engine.indexing import editing
from shotseek.engine.indexing.editing import ShotEdit
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.feed import Picture
from shotseek.gui.state.playback.player import Player

Plan = Callable[[Catalogue, Span, Picture], ShotEdit]  # given the shot under the playhead, and the frame on show


class ShotEditor(QObject):
    """An edit is planned when its turn comes, so that keys can be pressed faster than edits are made."""

    done = Signal(str)
    moved_to = Signal(Span)  # the moment to show, once the lists have the new shots
    refused = Signal(str)

    def __init__(self, library: OpenLibrary, indexing: Indexing, player: Player) -> None:
        super().__init__(library)
        self._library, self._indexing, self._player = library, indexing, player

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
            self.refused.emit(refusal)
            return
        self._player.set_rate(0)
        moment = Span(span.video_id, frame.start, frame.start + 1)

        def planned(catalogue: Catalogue) -> ShotEdit:
            return plan(catalogue, catalogue.whole(moment), frame)

        def remember(undo: ShotEdit) -> Span | None:
            self._library.history.push(_Undoable(name, undo, self._reverse))
            now, end = self._player.span, Span(span.video_id, undo.before[1] - 1, undo.before[1])
            stayed = now and (now.video_id, now.start) == (span.video_id, span.start)
            return (end if shows_end else moment) if stayed else None

        self._apply(f"Done: {name.lower()}.", planned, remember)

    def _refusal(self, span: Span) -> str:
        if self._indexing.lane.busy:
            return "Shots can be edited once the indexing has finished."
        if not self._library.editing.busy and self._library.shot_at(span) != span:
            return "This is only part of a shot. Press U for the whole, where I and O correct the part."
        return ""

    def _reverse(self, command: "_Undoable") -> None:
        """If it fails or is cancelled, the history is no longer true."""

        def remember(opposite: ShotEdit) -> Span:
            command.next = opposite
            return opposite.old_spans[0]

        edit, outcome = command.next, f"{'Redone' if command.done else 'Undone'}: {command.text().lower()}."
        self._apply(outcome, lambda _: edit, remember, otherwise=self._library.history.clear)

    def _apply(
        self,
        outcome: str,
        planned: Callable[[Catalogue], ShotEdit],
        remember: Callable[[ShotEdit], Span | None],
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        """`remember` is given the opposite edit, and returns the moment to show."""
        library, stored = self._library, self._library.stored
        assert stored

        def work(progress: Progress) -> tuple[ShotEdit, Catalogue]:
            return editing.apply_edit(stored, planned(stored.catalogue()), progress), stored.catalogue()

        def finish(made: tuple[ShotEdit, Catalogue]) -> None:
            opposite, catalogue = made
            moment = remember(opposite)
            library.show_edited(catalogue)
            self.done.emit(opposite.notice or outcome)
            if moment:
                self.moved_to.emit(moment)

        library.editing.wait_for(self._indexing.lane)  # a library has one writer
        library.editing.submit(work, finish, otherwise=otherwise)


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
