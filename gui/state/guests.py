"""Pictures and clips from outside, as wanted examples of the search on show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Library, Outcome, Progress
from shotseek.engine.api.window.footage import Span, catalogue_of
from shotseek.engine.api.wording import counted
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches


class Guests(QObject):
    marked = Signal()

    def __init__(self, library: OpenLibrary, indexing: Indexing, searches: Searches) -> None:
        super().__init__(library)
        self._library, self._indexing, self._searches = library, indexing, searches

    def add_files(self, paths: list[Path]) -> None:
        self._add(lambda _: paths)

    def add_picture(self, pixels: np.ndarray) -> None:
        """BGR."""

        def save(folder: Path) -> list[Path]:
            (path := folder / "Pasted picture.png").write_bytes(cv2.imencode(".png", pixels)[1].tobytes())
            return [path]

        self._add(save)

    def _add(self, files_in: Callable[[Path], list[Path]]) -> None:
        number, found = self._searches.current.id, list[Callable[[], object]]()

        def work(library: Library, progress: Progress) -> Outcome:
            with TemporaryDirectory() as folder:
                spans = library.query(files_in(Path(folder)), progress=progress).like
            found.extend([partial(self._library.show_added, catalogue_of(library)), partial(self._mark, number, spans)])
            return Outcome(f"Added {counted(len(spans), 'example')}. The footage is as it was.")

        self._indexing.submit(work, lambda: [step() for step in found])

    def _mark(self, number: int, spans: tuple[Span, ...]) -> None:
        if number in self._searches.all:
            self._searches.turn_to(number)
            self._searches.add_wanted(spans)
            self.marked.emit()
