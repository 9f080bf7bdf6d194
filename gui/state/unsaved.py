"""Changes that could not be saved as the window closed. They can be tried again, or saved in a copy of the library."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shotseek.engine.api import Library, Progress, ShotseekError
from shotseek.engine.api.window.upkeep import copy_of


@dataclass(eq=False)
class Save:
    library: Library
    work: Callable[[Library], object]
    failure: str = ""


class Unsaved:
    """While the window is open, it shows a failure and what is really stored, and then the change is forgotten."""

    def __init__(self) -> None:
        self.closing = False
        self._left: list[Save] = []

    @property
    def saves(self) -> list[Save]:
        return list(self._left)

    def attempt(self, save: Save) -> None:
        """At closing, those that follow a failure wait behind it, or it might later be saved over them."""
        try:
            if self.closing and self._left:
                raise ShotseekError(self._left[0].failure)
            save.work(save.library)
        except (ShotseekError, OSError) as error:
            save.failure = str(error)
            self._left.append(save)
            raise

    def forget(self, save: Save) -> None:
        with suppress(ValueError):
            self._left.remove(save)

    def try_again(self) -> None:
        """Raises if any is still left."""
        for save in self.saves:
            with save.library as library:
                save.work(library)
            self.forget(save)

    def save_in_copy(self, folder: Path) -> None:
        """Of the library that the first is for. If it raises, all are still left."""
        saves = self.saves
        saves = [each for each in saves if each.library.folder == saves[0].library.folder]
        with saves[0].library as original, copy_of(original, folder, Progress()) as copy:
            for save in saves:
                save.work(copy)
        for save in saves:
            self.forget(save)
