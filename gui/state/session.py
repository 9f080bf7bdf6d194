"""What the window is working on: a library, its searches, and the ranking on show. It needs no widget."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage, QUndoStack

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embeddings import chosen_networks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import Network
from shotseek.engine.library.searches import Search, load_searches
from shotseek.engine.progress import Progress
from shotseek.engine.search.alignment import Alignment
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span
from shotseek.gui.state.answer import Answer
from shotseek.gui.state.closing import Closing
from shotseek.gui.state.concepts import ConceptWork, StoredConcepts
from shotseek.gui.state.lane import Lane, Result
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.neural import NeuralWork
from shotseek.gui.state.pictures import read_still, read_strip
from shotseek.gui.state.reading import Reading
from shotseek.gui.state.searches import SearchWork

_REFRESH_MILLISECONDS = 700  # how often new shots appear while indexing
_NEURAL_REFRESH_MILLISECONDS = 5000  # and new embeddings and transcripts, for the next search to use
_KEPT_RANKINGS = 8  # of the searches last on show


class Session(QObject):
    leaving = Signal()  # the last chance to save to this library
    opened = Signal()
    catalogue_changed = Signal()
    ranking_changed = Signal()
    indexed = Signal(IndexReport, bool)  # and whether it ran to its end
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.library: StoredLibrary | None = None
        self.catalogue: Catalogue | None = None
        self.undo_stack = QUndoStack(self)
        self._answers: dict[int, Answer] = {}  # by search id
        self._keeps_history = False  # whether the last change to the library can be undone
        self._indexes = False  # whether there is more than shot edits in the indexing lane
        self._reports: list[IndexReport] = []  # of the indexing that is under way or waiting

        self.saving, self.ranking, self._refreshing = Lane(self), Lane(self), Lane(self)
        self.opening, self.indexing = Lane(self, after=self.saving), Lane(self, after=self.saving)
        self.strips: Loader[Span, list[QImage]] = Loader(self, capacity=240)
        self.stills: Loader[Span, QImage] = Loader(self, capacity=100)
        self.alignments: Loader[Span, Alignment] = Loader(self, capacity=500)
        self.readings: Loader[int, Reading] = Loader(self, capacity=40)  # by video id
        self.search = SearchWork(self, self.saving, self.undo_stack)
        self.search.changed.connect(self._follow_search)
        self.concepts = ConceptWork(self, self.saving, self.undo_stack)
        self.concepts.report_changed.connect(self._follow_concepts)
        self.neural = NeuralWork(self)
        for lane in self.findChildren(Lane):
            if lane is not self.ranking:  # its failures are shown in place of the results
                lane.failed.connect(self.failed)

        self._refresh_timer = QTimer(self)
        self._refresh_timer.timeout.connect(lambda: None if self._refreshing.busy else self._refresh(rank=False))
        self.neural.lane.busy_changed.connect(self._follow_neural)
        self.neural.turned.connect(self._refresh)
        self.indexing.cancelled.connect(lambda: self._report(self._reports[0], finished=False))
        self.indexing.failed.connect(lambda: self._reports.pop(0))
        self.indexing.busy_changed.connect(self._follow_indexing)

    def close(self) -> Closing:
        """Cancels everything but the saving of marks and of shot edits."""
        self.leaving.emit()
        self._refresh_timer.stop()
        lanes = self.findChildren(Lane)
        for lane in lanes:
            lane.blockSignals(True)
            if lane is not self.saving and (lane is not self.indexing or self._indexes):
                lane.cancel()
        return Closing(lanes, self.library.close if self.library else lambda: None)

    # The library

    def open(self, folder: Path | Callable[[Progress], Path], *, create: bool = False) -> None:
        """`folder` may be work that makes the library first."""

        def load(progress: Progress) -> Callable[[], None]:
            place = folder if isinstance(folder, Path) else folder(progress)
            progress.report("Opening the library")
            library = StoredLibrary(place, create=create)
            stored = *load_searches(library), StoredConcepts.of(library), chosen_networks(library)
            return partial(self._adopt, library, library.catalogue(), *stored)

        self.opening.replace(load, lambda adopt: adopt())

    def _adopt(
        self,
        library: StoredLibrary,
        catalogue: Catalogue,
        searches: list[Search],
        shown: int,
        concepts: StoredConcepts,
        networks: dict[str, Network],
    ) -> None:
        self.leaving.emit()
        self.indexing.cancel()
        self.neural.adopt(library, catalogue, networks)
        for lane in (self._refreshing, self.ranking):
            lane.cancel()
        if previous := self.library:
            self.saving.submit(lambda _: previous.close())
        self.library, self.catalogue, self._answers = library, catalogue, {}
        self.search.adopt(library, catalogue, searches, shown)
        self.concepts.adopt(library, concepts)
        self.undo_stack.clear()
        self._read_afresh()
        self._picture_afresh(library)
        self.alignments.use(None)
        self.opened.emit()
        self.catalogue_changed.emit()
        self.search.announce()
        self.ranking_changed.emit()
        self.rank()
        self.neural.follow()
        if previous and previous.folder == library.folder:  # it may have been changed since it was read
            self._reload(turning=True)

    def _reload(self, *, turning: bool = False) -> None:
        """Show what is really stored. With `turning`, that includes which search is open."""
        self._refresh()
        self.concepts.reload()
        self.search.reload(turning=turning)

    def _picture_afresh(self, library: StoredLibrary) -> None:
        self.strips.use(partial(read_strip, library))
        self.stills.use(partial(read_still, library))

    def add_footage(self, paths: list[Path], *, whole_files: bool, sensitivity: float | None = None) -> None:
        def add(library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            index_footage(
                library, paths, whole_files=whole_files, sensitivity=sensitivity, progress=progress, report=report
            )

        self.change_library(add, lambda _: self.neural.follow(resuming=True))

    def change_library(
        self,
        work: Callable[[StoredLibrary, Progress, IndexReport], Result],
        then: Callable[[Result], object] = lambda _: None,
        *,
        undoable: bool = False,
    ) -> None:
        """Changes wait their turn, since a library has one writer. The work fills in the report."""
        if library := self.library:
            report, self._keeps_history = IndexReport(), undoable
            self._indexes |= not undoable
            self._reports.append(report)

            def finish(result: Result) -> None:
                then(result)
                self._report(report, finished=True)

            self.indexing.submit(lambda progress: work(library, progress, report), finish)

    def _report(self, report: IndexReport, *, finished: bool) -> None:
        self._reports = [each for each in self._reports if finished and each is not report]
        self.indexed.emit(deepcopy(report), finished)

    def _follow_indexing(self, busy: bool) -> None:
        self._pace_refreshing()
        if not busy:
            self._indexes = False
            self._reload()
            self._read_afresh()
            self.neural.follow()

    def _follow_neural(self, busy: bool) -> None:
        self._pace_refreshing()
        if not busy:
            self._refresh()
            self._read_afresh()

    def _pace_refreshing(self) -> None:
        if self.indexing.busy or self.neural.lane.busy:
            self._refresh_timer.start(_REFRESH_MILLISECONDS if self.indexing.busy else _NEURAL_REFRESH_MILLISECONDS)
        else:
            self._refresh_timer.stop()

    def _read_afresh(self) -> None:
        if self.library:
            self.readings.use(partial(Reading.of, self.library, self.search.subject.said))

    def _refresh(self, *, rank: bool = True) -> None:
        """Work that is under way does not reorder the results beneath the user."""
        if library := self.library:
            self._refreshing.replace(lambda _: library.catalogue(), partial(self._set_catalogue, library, rank))

    def _set_catalogue(self, library: StoredLibrary, rank: bool, catalogue: Catalogue) -> None:
        if library is not self.library or not (previous := self.catalogue):
            return
        if catalogue is not previous:
            self.catalogue = catalogue
            if not catalogue.extends(previous):
                self._picture_afresh(library)
                if not self._keeps_history:
                    self.undo_stack.clear()
                self.ranking.cancel()
                self._answers = {}
                self._show_answer()
            self.neural.see(catalogue)
            self.search.follow(catalogue)
            self.search.reload()
            self.catalogue_changed.emit()
        if (
            (rank or not (self.answer or self.ranking.busy))
            and not self.indexing.busy
            and not (self.answer and self.answer.ranked.catalogue is catalogue)
        ):
            self.rank()

    # Ranking

    @property
    def answer(self) -> Answer | None:
        return self._answers.get(self.search.current.id)

    @property
    def ranked(self) -> Ranking | None:
        return self.answer.ranked if self.answer else None

    @property
    def query(self) -> Query:
        return self.search.query

    @property
    def settings(self) -> Settings:
        return self.search.settings

    @property
    def awaits_training(self) -> bool:
        return bool(self.search.subject.concept) and not self.concepts.is_trained(self.search.subject.concept)

    @property
    def awaits_embeddings(self) -> bool:
        """Whether a description must wait for the first of them."""
        return bool(self.query.text and self.neural.lane.busy and self.catalogue and not self.catalogue.embedding_runs)

    @property
    def out_of_date(self) -> bool:
        """Whether the ranking on show is from other marks or settings, with no newer one on its way."""
        found = self.answer
        return (
            found is not None and not self.ranking.busy and (found.query, found.settings) != (self.query, self.settings)
        )

    def rank(self) -> None:
        if (
            self.library
            and self.catalogue
            and (query := self.query)
            and not self.awaits_training
            and not self.awaits_embeddings
        ):
            labelled = list(self.concepts.labelling.labels) if query.concept else []
            work = partial(Answer.to, self.library, self.catalogue, query, self.settings, labelled)
            self.ranking.replace(work, self._take_answer)
        else:
            self.ranking.cancel()
            if self._answers.pop(self.search.current.id, None):
                self._show_answer()

    def alignment(self, span: Span) -> Alignment | None:
        """None while it loads, and for footage that is newer than the ranking."""
        return self.alignments.get(span) if self.ranked and self.ranked.catalogue.holds(span) else None

    def _follow_search(self, before: Search) -> None:
        now = self.search.current
        if now.subject.said != before.subject.said:
            self._read_afresh()
        found = self.answer
        if stale := found and any(getattr(found.query, name) != words for name, words in vars(now.subject).items()):
            del self._answers[now.id]
        if stale or now.id != before.id:
            self.ranking.cancel()
            self._show_answer()
        if (
            now.id == before.id
            or self.ranked is None
            or self.ranked.catalogue is not self.catalogue
            or self.out_of_date
        ):
            self.rank()

    def _follow_concepts(self) -> None:
        self._answers = {number: each for number, each in self._answers.items() if number == self.search.current.id}
        self.rank()

    def _take_answer(self, found: Answer) -> None:
        others = [each for each in self._answers.items() if each[0] != self.search.current.id]
        self._answers = dict([*others, (self.search.current.id, found)][-_KEPT_RANKINGS:])
        self._show_answer()

    def _show_answer(self) -> None:
        self.alignments.use(self.ranked.aligner.align if self.ranked and self.ranked.aligner else None)
        self.ranking_changed.emit()
