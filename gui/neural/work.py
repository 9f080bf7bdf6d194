"""Embedding and transcribing in the background, beside all other work. It needs no widget."""

import os

from PySide6.QtCore import QObject, Signal

from shotseek.engine.indexing.neural import TURNED_OFF, UP_TO_DATE, NeuralChoice, catch_up
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.embeddings import chosen_networks, use_networks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import Network
from shotseek.engine.progress import Progress
from shotseek.gui.jobs import Lane


class NeuralWork(QObject):
    turned = Signal()  # on or off, or to other models
    reported = Signal(IndexReport)
    paused = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = Lane(self)
        self.chosen: dict[str, Network] = {}
        self._on = False
        self._wanted: bool | None = None  # on or off, while that is being carried out
        self._library: StoredLibrary | None = None
        self._paused = self._again = False
        self.lane.cancelled.connect(self._pause)
        self.lane.failed.connect(self._give_up)

    @property
    def is_on(self) -> bool:
        return self._on if self._wanted is None else self._wanted

    def adopt(self, library: StoredLibrary, chosen: dict[str, Network], *, on: bool) -> None:
        self._library = None
        self.lane.cancel()
        self._library, self.chosen, self._on, self._paused = library, chosen, on, False

    def turn(self, choice: NeuralChoice) -> None:
        if not (library := self._library):
            return

        def work(progress: Progress) -> dict[str, Network]:
            library.database.require_writable()
            networks = choice.networks(chosen_networks(library), progress)
            progress.check()
            use_networks(library, networks)
            return chosen_networks(library)

        def finish(chosen: dict[str, Network]) -> None:
            self.chosen, self._on, self._wanted = chosen, bool(choice.on), None
            self.turned.emit()
            if choice.on:
                self._catch_up(library, asked=True)
            else:
                self.reported.emit(IndexReport(outcome=TURNED_OFF))

        self._wanted, self._paused = choice.on, False
        self.lane.replace(work, finish)

    def follow(self, *, resuming: bool = False) -> None:
        """Call when the footage may have changed. Work that was cancelled goes on only with `resuming`."""
        self._paused &= not resuming
        self._again = self.lane.busy
        library = self._library
        if library and self._on and not (self._again or self._paused) and os.access(library.folder, os.W_OK):
            self._catch_up(library, asked=False)

    def _catch_up(self, library: StoredLibrary, *, asked: bool) -> None:
        report = IndexReport(outcome=UP_TO_DATE)

        def finish(_: None) -> None:
            if asked or report != IndexReport(outcome=UP_TO_DATE):
                self.reported.emit(report)
            if self._again:
                self.follow()

        self.lane.submit(lambda progress: catch_up(library, report, progress, asked=asked), finish)

    def _pause(self) -> None:
        if self._library and self._wanted is None:
            self.paused.emit()
        self._give_up()

    def _give_up(self) -> None:
        self._wanted, self._paused = None, True
