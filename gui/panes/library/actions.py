"""Choosing libraries, and adding, removing, checking and compacting their footage, by dialog or by drop."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shotseek.engine.api import Library, Outcome, Progress, ShotseekError, open_demo
from shotseek.engine.api.options import FOOTAGE_SUFFIXES, PICTURE_SUFFIXES, sequence_rate_of
from shotseek.engine.api.refusals import DamagedLibraryError
from shotseek.engine.api.window.footage import Video, work_in
from shotseek.engine.api.window.upkeep import Damage
from shotseek.gui.panes.library.cuttings import CuttingGroup
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.dialogs import ask_for_name, confirm
from shotseek.gui.widgets.file_dialogs import FileDialogs


class Opener(Protocol):
    def __call__(
        self, folder: Path | Callable[[Progress], Path], *, create: bool = False, then: Callable[[], object] = ...
    ) -> None: ...


class FileActions(QObject):
    refused = Signal(str)

    def __init__(
        self,
        window: QWidget,
        dialogs: FileDialogs,
        opener: Opener,
        library: OpenLibrary,
        indexing: Indexing,
        cuttings: CuttingGroup,
    ) -> None:
        super().__init__(window)
        self._window, self._dialogs, self._open, self._cuttings = window, dialogs, opener, cuttings
        self._library, self._indexing = library, indexing
        self._rate = "25"  # as it was last typed
        library.damaged.connect(self._offer_restoring)

    def new_library(self, then: Callable[[], object] = lambda: None) -> None:
        create = partial(self._open, create=True, then=then)
        self._dialogs.ask_for_new_folder("Name a Folder for the New Library", "Shotseek library", create)

    def open_library(self) -> None:
        self._dialogs.ask_for_folder("Open a Library's Folder", self._open)

    def open_demo(self) -> None:
        self._open(_build_demo)

    def add_files(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(FOOTAGE_SUFFIXES))
        self._dialogs.ask_for_files("Add Footage", f"Videos and stills ({patterns})", self._add)

    def add_folder(self) -> None:
        self._dialogs.ask_for_folder("Add a Folder of Footage", lambda folder: self._add([folder]))

    def add_sequence(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(PICTURE_SUFFIXES))
        title = "Choose Any Picture of Each Sequence, or Stacks"
        self._dialogs.ask_for_files(title, f"Pictures ({patterns})", self._ask_for_rate)

    def add_sequence_folder(self) -> None:
        self._dialogs.ask_for_folder("Add a Folder of Sequences or Stacks", lambda folder: self._ask_for_rate([folder]))

    def _ask_for_rate(self, paths: list[Path], refusal: str = "") -> None:
        def add(text: str) -> None:
            self._rate = text
            try:
                sequence_rate_of(text)
            except ShotseekError as error:
                self._ask_for_rate(paths, str(error))
            else:
                self._add(paths, text)

        ask_for_name(self._window, "Sequence Rate", refusal or "Frames a second:", self._rate, add)

    def remove(self, video: Video | None) -> None:
        if video is None:
            self.refused.emit("Choose the video to remove in the list on the left.")
            return

        def work(library: Library, _: Progress) -> Outcome:
            library.remove(video.path, with_marks=True)
            return Outcome(f"Removed {video.path.name}.")

        def ask(lost: str) -> None:
            loss = f" Its {lost} will be lost." if lost else ""
            question = f"Remove {video.path.name} from the library?{loss} The file itself is not touched."
            confirm(self._window, question, "Remove", lambda: self._indexing.submit(work))

        self._library.read(lambda library: work_in(library, video), ask)

    def check(self, *, after: Sequence[str] = ()) -> None:
        """`after` is what to tell first."""

        def work(library: Library, progress: Progress) -> Outcome:
            try:
                found = library.check(progress=progress)
            except DamagedLibraryError as error:
                damage.append(Damage.of(error))
                return Outcome(error.finding)
            return Outcome(found.summary(), [*after, *found.mended, *found.remaining, *found.notes])

        damage: list[Damage] = []
        self._indexing.submit(work, lambda: self._offer_restoring(damage[0]) if damage else None)

    def compact(self) -> None:
        self._indexing.submit(lambda library, progress: library.compact(progress=progress))

    def _offer_restoring(self, damage: Damage) -> None:
        def restore(progress: Progress) -> Path:
            if open_now:
                open_now.close()  # Windows cannot replace a file that is open
            done = Library.restore(damage.folder, progress=progress)
            told.extend([done.summary, *done.notes])
            return damage.folder

        open_now, told = self._library.api, list[str]()
        then = partial(self._open, restore, then=lambda: self.check(after=told))
        confirm(self._window, f"{damage.finding} {damage.offer}", "Restore", then)

    def drop(self, paths: list[Path]) -> None:
        """A library is opened. Footage is added, to a new library if none is open."""
        if Library.exists(paths[0]):
            self._open(paths[0])
        elif self._library.api:
            self._add(paths)
        else:
            self.new_library(partial(self._add, paths))

    def _add(self, paths: list[Path], sequence_rate: str | None = None) -> None:
        cutting = self._cuttings.chosen
        self._indexing.add_footage(
            paths, whole_files=cutting.whole_files, sensitivity=cutting.sensitivity, sequence_rate=sequence_rate
        )


def _build_demo(progress: Progress) -> Path:
    with open_demo(progress=progress) as demo:
        return demo.folder
