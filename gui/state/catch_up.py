"""Making in the background what the footage still lacks: streams, embeddings and transcripts."""

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import IndexReport, Outcome, Progress
from shotseek.engine.api.window.archive import lacks_facts
from shotseek.engine.api.window.footage import Catalogue, catalogue_of, is_writable, lacks_streams, needs_sketches
from shotseek.engine.api.window.networks import Network, NeuralChoice, video_model_name
from shotseek.gui.state.indexing import Indexing, outcome_of
from shotseek.gui.state.lane import Lane
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

_REFRESH_MILLISECONDS = 5000  # how often its work is read in, for the next search to use


class CatchUp(QObject):
    reported = Signal(Outcome)
    paused = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary, indexing: Indexing) -> None:
        super().__init__(library)
        self.lane = lanes.add()
        self.chosen: dict[str, Network] = {}
        self._library = library
        self._on = False
        self._wanted: bool | None = None  # on or off, while that is being carried out
        self._paused = False
        self._backfilling = False  # whether the last job began with streams missing, and so may write
        self._again = False  # whether the footage has changed since the work under way began
        self._told: list[str] = []  # problems, which are not repeated unasked
        self.lane.cancelled.connect(self._pause)
        self.lane.failed.connect(self._carry_on)
        library.watch(self.lane, _REFRESH_MILLISECONDS)
        library.catalogue_changed.connect(lambda: self._see(library.catalogue))
        library.writer_due.connect(self._give_way)
        indexing.footage_added.connect(self._resume)
        for lane in (indexing.lane, library.editing):
            lane.busy_changed.connect(lambda busy: None if busy else self.start())

    @property
    def is_on(self) -> bool:
        return self._on if self._wanted is None else self._wanted

    def adopt(self, catalogue: Catalogue, chosen: dict[str, Network]) -> None:
        self.lane.withdraw()
        self.chosen, self._wanted, self._paused, self._told = chosen, None, False, []
        self._see(catalogue)

    def _see(self, catalogue: Catalogue | None) -> None:
        """Another program may turn it on or off too."""
        if catalogue:
            self._on, self.chosen = bool(catalogue.networks), catalogue.networks or self.chosen

    def turn(self, choice: NeuralChoice) -> None:
        """The neural extra, on or off or to other models."""
        if not (library := self._library.api):
            return

        # Unless it is named, the usual video model is done without where it cannot be had.
        video_model = None if choice.video_model == video_model_name(self.chosen) else choice.video_model

        def work(progress: Progress) -> Catalogue:
            library.index(
                neural=choice.on,
                image_model=choice.image_model,
                speech_model=choice.speech_model,
                video_model=video_model,
                speech_language=choice.speech_language,
                progress=progress,
            )
            return catalogue_of(library)

        def finish(catalogue: Catalogue) -> None:
            self._wanted, self._paused = None, False
            self._see(catalogue)
            self._library.refresh()
            self._catch_up(asked=True)

        self._wanted, self._backfilling = choice.on, False
        self.lane.replace(work, finish, request=choice)

    def start(self) -> None:
        """For when the footage may have changed. Work that the user stopped stays so."""
        self._again, library = self.lane.busy, self._library.api
        catalogue = self._library.catalogue
        due = self._on or self._lacks_streams or (catalogue and (lacks_facts(catalogue) or needs_sketches(catalogue)))
        if library and due and not (self._again or self._paused) and is_writable(library):
            self._catch_up(asked=False)

    def go_on(self) -> None:
        if not self.lane.busy:
            self._paused = False
            self._catch_up(asked=True)

    def _resume(self) -> None:
        self._paused = False
        self.start()

    @property
    def _lacks_streams(self) -> bool:
        return self._library.catalogue is not None and lacks_streams(self._library.catalogue)

    def _catch_up(self, *, asked: bool) -> None:
        def finish(report: IndexReport) -> None:
            told, self._told = self._told, report.problems()
            if asked or report.backfilled or report.embedded or report.transcribed or not set(self._told) <= set(told):
                self.reported.emit(outcome_of(report))
            if self._again:
                self.start()

        if library := self._library.api:
            self._backfilling = self._lacks_streams
            if self._backfilling:
                self._library.take_turn(self.lane)
            self.lane.submit(lambda progress: library.catch_up(progress=progress), finish)

    def _give_way(self, writer: Lane) -> None:
        """What a person asks for goes first. The backfill goes on when that has ended."""
        if self._backfilling and writer is not self.lane:
            self.lane.withdraw()
            writer.wait_for(self.lane)

    def _pause(self) -> None:
        self._wanted, self._paused = None, True
        if self._on or self._backfilling:
            self.paused.emit()

    def _carry_on(self) -> None:
        """With the models from before, if new ones could not be had."""
        if self._wanted is not None:
            self._wanted = None
            self.start()
