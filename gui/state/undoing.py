"""A change that can be taken back."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand

from shotseek.engine.api.window.footage import Span

State = TypeVar("State")
Place = Span | Callable[[], object] | None  # the shot to show when a change is undone or redone, or how to show it


class Undoable(QUndoCommand, Generic[State]):
    def __init__(
        self, name: str, apply: Callable[[State], None], before: State, after: State, place: Place = None
    ) -> None:
        super().__init__(name)
        self.place = place
        self._apply, self._before, self._after = apply, before, after

    def redo(self) -> None:
        self._apply(self._after)

    def undo(self) -> None:
        self._apply(self._before)


class Done(QUndoCommand):
    """It is pushed when it has been done. Undoing and redoing each take back what was done last."""

    def __init__(self, name: str, reverse: Callable[[], object]) -> None:
        super().__init__(name)
        self._reverse, self.done = reverse, True

    def undo(self) -> None:
        self.done = False
        self._reverse()

    def redo(self) -> None:
        if not self.done:
            self.done = True
            self._reverse()
