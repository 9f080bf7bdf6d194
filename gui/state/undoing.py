"""A change that can be taken back."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand

from shotseek.engine.api.window.footage import Span

State = TypeVar("State")


class Undoable(QUndoCommand, Generic[State]):
    def __init__(
        self, name: str, apply: Callable[[State], None], before: State, after: State, place: Span | None = None
    ) -> None:
        """`place` is the shot to show when it is undone or redone."""
        super().__init__(name)
        self.place = place
        self._apply, self._before, self._after = apply, before, after

    def redo(self) -> None:
        self._apply(self._after)

    def undo(self) -> None:
        self._apply(self._before)
