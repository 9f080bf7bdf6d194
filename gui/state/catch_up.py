"""Embedding and transcribing in the background, beside all other work."""

import os

from PySide6.QtCore import QObject, Signal

from shotseek.engine.indexing.catching_up import catch_up, outcome_of
from shotseek.engine.indexing.neural import NeuralChoice
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embeddings import chosen_networks, use_networks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import Network
from shotseek.engine.progress import Progress
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

_REFRESH_MILLISECONDS = 5000  # how often its work is read in, for the next search to use


class CatchUp(QObject):
    reported = Signal(IndexReport)
    paused = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary, indexing: Indexing) -> None:
        super().__init__(library)
        self.lane = lanes.add()
        self.chosen: dict[str, Network] = {}
        self._library = library
        self._on = False
        self._wanted: bool | None = None  # on or off, while that is being carried out
        self._paused = False
        self._again = False  # whether the footage has changed since the work under way began
        self._told: list[str] = []  # problems, which are not repeated unasked
        self.lane.cancelled.connect(self._pause)
        self.lane.failed.connect(self._carry_on)
        library.watch(self.lane, _REFRESH_MILLISECONDS)
        library.catalogue_changed.connect(lambda: self._see(library.catalogue))
        indexing.footage_added.connect(self._resume)
        for lane in (indexing.lane, library.editing):
            lane.busy_changed.connect(lambda busy: None if busy else self.start())

    @property
    def is_on(self) -> bool:
        return self._on if self._wanted is None else self._wanted

    def adopt(self, catalogue: Catalogue, chosen: dict[str, Network]) -> None:
        self._on = False
        self.lane.cancel()
        self.chosen, self._paused, self._told = chosen, False, []
        self._see(catalogue)

    def _see(self, catalogue: Catalogue | None) -> None:
        """Another program may turn it on or off too."""
        if catalogue:
            self._on, self.chosen = bool(catalogue.networks), catalogue.networks or self.chosen

    def turn(self, choice: NeuralChoice) -> None:
        if not (library := self._library.stored):
            return

        def work(progress: Progress) -> Catalogue:
            library.database.require_writable()
            networks = choice.networks(chosen_networks(library), progress)
            progress.check()
            use_networks(library, networks)
            return library.catalogue()

        def finish(catalogue: Catalogue) -> None:
            self._wanted, self._paused = None, False
            self._see(catalogue)
            self._library.refresh()
            self._catch_up(library, asked=True)

        self._wanted = choice.on
        self.lane.replace(work, finish, request=choice)

    def start(self) -> None:
        """For when the footage may have changed. Work that the user stopped stays so."""
        self._again = self.lane.busy
        library = self._library.stored
        if library and self._on and not (self._again or self._paused) and os.access(library.folder, os.W_OK):
            self._catch_up(library, asked=False)

    def _resume(self) -> None:
        self._paused = False
        self.start()

    def _catch_up(self, library: StoredLibrary, *, asked: bool) -> None:
        report = IndexReport()

        def finish(_: None) -> None:
            told, self._told = self._told, report.problems()
            if asked or report.embedded or report.transcribed or not set(self._told) <= set(told):
                report.outcome = outcome_of(report, on=self._on)
                self.reported.emit(report)
            if self._again:
                self.start()

        self.lane.submit(lambda progress: catch_up(library, report, progress), finish)

    def _pause(self) -> None:
        self._wanted, self._paused = None, True
        if self._on:
            self.paused.emit()

    def _carry_on(self) -> None:
        """With the models from before, if new ones could not be had."""
        if self._wanted is not None:
            self._wanted = None
            self.start()
