"""Correcting the boundaries of the shot in the player."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Change, Library, Outcome, Progress
from shotseek.engine.api.window import editing
from shotseek.engine.api.window.footage import Catalogue, Span, catalogue_of
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.undoing import Done


class ShotEditor(QObject):
    """An edit is planned when its turn comes, so that keys can be pressed faster than edits are made."""

    done = Signal(Outcome)
    moved_to = Signal(Span)  # the moment to show, once the lists have the new shots
    refused = Signal(str)

    def __init__(self, library: OpenLibrary, indexing: Indexing, player: Player) -> None:
        super().__init__(library)
        self._library, self._indexing, self._player = library, indexing, player

    def split(self) -> None:
        self._edit("Split the Shot", editing.split)

    def merge(self) -> None:
        self._edit("Merge the Shots", editing.merge_with_next)

    def move_start(self) -> None:
        self._edit("Move the Start", editing.move_start)

    def move_end(self) -> None:
        self._edit("Move the End", editing.move_end)

    def nudge_end(self, frames: int) -> None:
        if shot := self._player.span:
            self._edit(
                "Move the End",
                lambda library, _, progress: editing.nudge_end(library, shot, frames, progress),
                shows_end=True,
            )

    def _edit(self, name: str, edit: Callable[[Library, Span, Progress], Change], *, shows_end: bool = False) -> None:
        """`edit` is given the frame on show."""
        span, frame = self._player.span, self._player.frame
        if span and (refusal := self._refusal(span)):
            self.refused.emit(refusal)
            return
        if not span or not frame:
            return
        self._player.set_rate(0)

        def remember(change: Change) -> Span | None:
            self._library.history.push(_ShotEdit(name, change, self._reverse))
            now, end = self._player.span, change.shots[0].span.end
            stayed = now and (now.video_id, now.start) == (span.video_id, span.start)
            return (Span(span.video_id, end - 1, end) if shows_end else frame) if stayed else None

        self._apply(f"Done: {name.lower()}.", lambda library, progress: edit(library, frame, progress), remember)

    def _refusal(self, span: Span) -> str:
        if self._indexing.lane.busy:
            return "Shots can be edited once the indexing has finished."
        if self._player.is_clip:
            return "This is a clip in a bin, which I and O trim. Cuts are corrected under All shots."
        if not self._library.editing.busy and self._library.shot_at(span) != span:
            return "This is only part of a shot. Press U for the whole, where I and O correct the part."
        return ""

    def _reverse(self, command: "_ShotEdit") -> None:
        """If it fails or is cancelled, the history is no longer true."""

        def remember(change: Change) -> Span:
            command.last = change
            return change.shots[0].span

        last, summary = command.last, f"{'Redone' if command.done else 'Undone'}: {command.text().lower()}."
        self._apply(summary, lambda _, progress: last.undo(progress=progress), remember, self._library.history.clear)

    def _apply(
        self,
        summary: str,
        edit: Callable[[Library, Progress], Change],
        remember: Callable[[Change], Span | None],
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        """`remember` returns the moment to show."""
        library, api = self._library, self._library.api
        assert api

        def finish(made: tuple[Change, Catalogue]) -> None:
            change, catalogue = made
            moment = remember(change)
            library.show_edited(catalogue)
            self.done.emit(Outcome(" ".join(change.notes) or summary))
            if moment:
                self.moved_to.emit(moment)

        library.take_turn(library.editing)
        library.editing.submit(lambda progress: (edit(api, progress), catalogue_of(api)), finish, otherwise=otherwise)


class _ShotEdit(Done):
    def __init__(self, name: str, change: Change, reverse: Callable[["_ShotEdit"], None]) -> None:
        super().__init__(name, lambda: reverse(self))
        self.last = change
