"""What the window is working on: a library, a search of it, and the ranking. It needs no widget."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage, QUndoStack

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library import marks as stored
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.query import Query, answer
from shotseek.engine.ranking.alignment import Alignment
from shotseek.engine.ranking.ranked import RankedShots
from shotseek.engine.ranking.settings import Settings
from shotseek.engine.ranking.teaching import shots_to_teach
from shotseek.engine.timeline import Span
from shotseek.gui.concepts.work import ConceptWork, StoredConcepts
from shotseek.gui.jobs import Lane
from shotseek.gui.loader import Loader
from shotseek.gui.pictures import read_still, read_strip
from shotseek.gui.speech.reading import Reading
from shotseek.gui.topic import Topic
from shotseek.gui.undoing import Change

MarkChanges = Mapping[Span, bool | None]

_NO_PLACES = np.empty(0, int)
_REFRESH_MILLISECONDS = 700  # how often new shots appear while indexing


class Session(QObject):
    opened = Signal()
    catalogue_changed = Signal()
    marks_changed = Signal()
    settings_changed = Signal()
    topic_changed = Signal()
    ranking_changed = Signal()
    indexed = Signal(IndexReport, bool)  # and whether it ran to its end
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.library: StoredLibrary | None = None
        self.catalogue: Catalogue | None = None
        self.marks: dict[Span, bool] = {}
        self.topic = Topic()
        self.settings = Settings()
        self.ranked: RankedShots | None = None
        self.to_teach = _NO_PLACES  # in the ranking
        self.undo_stack = QUndoStack(self)
        self._ranked_from: tuple[Query, Settings] | None = None
        self._reports: list[IndexReport] = []  # of the indexing that is under way or waiting

        self.opening, self.indexing, self.ranking = Lane(self), Lane(self), Lane(self)
        self.saving, self._refreshing = Lane(self), Lane(self)
        self.strips: Loader[Span, list[QImage]] = Loader(self, capacity=240)
        self.stills: Loader[Span, QImage] = Loader(self, capacity=100)
        self.alignments: Loader[Span, Alignment] = Loader(self, capacity=500)
        self.readings: Loader[int, Reading] = Loader(self, capacity=40)  # by video id
        self.concepts = ConceptWork(self, self.saving, self.undo_stack)
        self.concepts.report_changed.connect(self.rank)
        for lane in self.findChildren(Lane):
            if lane is not self.ranking:  # its failures are shown in place of the results
                lane.failed.connect(self.failed)
        self.saving.failed.connect(self._reload_marks)

        self._refresh_timer = QTimer(self, interval=_REFRESH_MILLISECONDS)
        self._refresh_timer.timeout.connect(self._refresh)
        self.indexing.cancelled.connect(lambda: self._report(self._reports[0], finished=False))
        self.indexing.failed.connect(lambda: self._reports.pop(0))
        self.indexing.busy_changed.connect(self._follow_indexing)

    def close(self) -> None:
        """Cancels everything but the saving of marks, and waits for it all to stop."""
        self._refresh_timer.stop()
        lanes = self.findChildren(Lane)
        for lane in lanes:
            lane.blockSignals(True)
            if lane is not self.saving:
                lane.cancel()
        for lane in lanes:
            lane.close()
        if self.library:
            self.library.close()

    # The library

    def open(self, folder: Path | Callable[[Progress], Path], *, create: bool = False) -> None:
        """`folder` may be work that makes the library first."""

        def load(progress: Progress) -> tuple[StoredLibrary, Catalogue, dict[Span, bool], Settings, StoredConcepts]:
            place = folder if isinstance(folder, Path) else folder(progress)
            progress.report("Opening the library")
            library = StoredLibrary(place, create=create)
            settings = Settings(**stored.load_settings(library))
            return library, library.catalogue(), stored.load_marks(library), settings, StoredConcepts.of(library)

        self.opening.replace(load, lambda loaded: self._adopt(*loaded))

    def _adopt(
        self,
        library: StoredLibrary,
        catalogue: Catalogue,
        marks: dict[Span, bool],
        settings: Settings,
        concepts: StoredConcepts,
    ) -> None:
        for lane in (self.indexing, self._refreshing, self.ranking):
            lane.cancel()
        if previous := self.library:
            self.saving.submit(lambda _: previous.close())
        self.library, self.catalogue, self.marks, self.settings = library, catalogue, marks, settings
        self.ranked, self.topic = None, Topic()
        self.concepts.adopt(library, concepts)
        self.undo_stack.clear()
        self._read_afresh()
        self.strips.use(partial(read_strip, library))
        self.stills.use(partial(read_still, library))
        self.alignments.use(None)
        for signal in (self.opened, self.catalogue_changed, self.marks_changed, self.settings_changed):
            signal.emit()
        self.topic_changed.emit()
        self.ranking_changed.emit()
        self.rank()

    def add_footage(self, paths: list[Path], *, whole_files: bool, sensitivity: float | None = None) -> None:
        def add(library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            index_footage(
                library, paths, whole_files=whole_files, sensitivity=sensitivity, progress=progress, report=report
            )

        self.change_library(add)

    def change_library(self, work: Callable[[StoredLibrary, Progress, IndexReport], object]) -> None:
        """Changes wait their turn, since a library has one writer. The work fills in the report."""
        if library := self.library:
            report = IndexReport()
            self._reports.append(report)
            self.indexing.submit(
                lambda progress: work(library, progress, report), lambda _: self._report(report, finished=True)
            )

    def _report(self, report: IndexReport, *, finished: bool) -> None:
        self._reports = [each for each in self._reports if finished and each is not report]
        self.indexed.emit(deepcopy(report), finished)

    def _follow_indexing(self, busy: bool) -> None:
        if busy:
            self._refresh_timer.start()
        else:
            self._refresh_timer.stop()
            self._refreshing.cancel()
            self._refresh()
            self._read_afresh()
            self.concepts.reload()

    def _read_afresh(self) -> None:
        if self.library:
            self.readings.use(partial(Reading.of, self.library, self.topic.said))

    def _refresh(self) -> None:
        if (library := self.library) and not self._refreshing.busy:
            self._refreshing.submit(lambda _: library.catalogue(), partial(self._set_catalogue, library))

    def _set_catalogue(self, library: StoredLibrary, catalogue: Catalogue) -> None:
        if library is not self.library or not (previous := self.catalogue):
            return
        if catalogue is not previous:
            self.catalogue = catalogue
            if not catalogue.extends(previous):
                self.strips.use(partial(read_strip, library))
                self.stills.use(partial(read_still, library))
                self.undo_stack.clear()
                self.ranking.cancel()
                self.marks = {span: mark for span, mark in self.marks.items() if catalogue.holds(span)}
                self._set_ranked(None, _NO_PLACES)
                self.marks_changed.emit()
                self._reload_marks()
            self.catalogue_changed.emit()
        if not self.indexing.busy and not (self.ranked and self.ranked.catalogue is catalogue):
            self.rank()

    # Marks

    def examples(self, positive: bool) -> list[Span]:
        return [span for span, mark in self.marks.items() if mark is positive and self.topic.counts(span, mark)]

    def mark_of(self, span: Span | None) -> bool | None:
        """None for a mark that is set aside, too."""
        return self.marks[span] if span in self.marks and self.topic.counts(span, self.marks[span]) else None

    def toggle_mark(self, span: Span, positive: bool | None) -> None:
        """None takes a mark away, and so does giving a shot the mark that it has, unless that was set aside."""
        again = self.marks.get(span) is positive and self.mark_of(span) is not positive
        self.topic = self.topic.counting(span)
        if again:
            self._set_marks(self.marks)
        elif positive is None or self.marks.get(span) is positive:
            self._change_marks({span: None}, "Unmark")
        else:
            self._change_marks({span: positive}, "Mark as Wanted" if positive else "Mark as Not Wanted")

    def clear_marks(self) -> None:
        self._change_marks(dict.fromkeys(self.marks), "Clear All Marks")

    def _change_marks(self, changes: MarkChanges, name: str) -> None:
        before: MarkChanges = {span: self.marks.get(span) for span in changes}
        if before != changes:
            self.undo_stack.push(Change(name, self._apply_marks, before, changes))

    def _apply_marks(self, changes: MarkChanges) -> None:
        if library := self.library:
            self.saving.submit(lambda _: stored.save_marks(library, changes))
            self._set_marks({span: mark for span, mark in {**self.marks, **changes}.items() if mark is not None})

    def _reload_marks(self) -> None:
        """Show what is really stored."""
        if library := self.library:
            shown = self.marks

            def adopt(marks: dict[Span, bool]) -> None:
                if self.marks is not shown:
                    self._reload_marks()
                elif marks != shown and self.catalogue:
                    self._set_marks({span: mark for span, mark in marks.items() if self.catalogue.holds(span)})

            self.saving.submit(lambda _: stored.load_marks(library), adopt)

    def _set_marks(self, marks: dict[Span, bool]) -> None:
        self.marks = marks
        self.marks_changed.emit()
        self.rank()

    # Ranking

    def set_settings(self, settings: Settings) -> None:
        if (library := self.library) and settings != self.settings:
            self.settings = settings
            self.saving.submit(lambda _: stored.save_settings(library, asdict(settings)))
            self.settings_changed.emit()
            self.rank()

    def look_for(self, *, concept: str | None = None, said: str | None = None) -> None:
        """An empty one takes it out of the search."""
        topic = self.topic
        wanted = topic.concept if concept is None else concept, topic.said if said is None else said
        if wanted != (topic.concept, topic.said):
            self.topic = topic.turned_to(*wanted, self.marks)
            if self.topic.said != topic.said:
                self._read_afresh()
            self._set_ranked(None, _NO_PLACES)
            self.rank()
            self.topic_changed.emit()

    def use_earlier_marks(self, used: bool) -> None:
        if used != self.topic.with_earlier:
            self.topic = replace(self.topic, with_earlier=used)
            self.rank()
            self.topic_changed.emit()

    @property
    def query(self) -> Query:
        return Query(sorted(self.examples(True)), sorted(self.examples(False)), self.topic.concept, self.topic.said)

    @property
    def awaits_training(self) -> bool:
        return bool(self.topic.concept) and not self.concepts.is_trained(self.topic.concept)

    def rank(self) -> None:
        if self.library and self.catalogue and (query := self.query) and not self.awaits_training:
            work = partial(_rank_and_teach, self.library, self.catalogue, query, self.settings)
            self.ranking.replace(work, lambda result: self._set_ranked(*result))
        else:
            self.ranking.cancel()
            if self.ranked:
                self._set_ranked(None, _NO_PLACES)

    def _set_ranked(self, ranked: RankedShots | None, to_teach: np.ndarray) -> None:
        self.to_teach = to_teach
        self.ranked, self._ranked_from = ranked, (self.query, self.settings)
        self.alignments.use(ranked.aligner.align if ranked and ranked.aligner else None)
        self.ranking_changed.emit()

    @property
    def out_of_date(self) -> bool:
        """Whether the ranking on show is from other marks or settings, with no newer one on its way."""
        return bool(self.ranked) and not self.ranking.busy and self._ranked_from != (self.query, self.settings)

    def alignment(self, span: Span) -> Alignment | None:
        """None while it loads, and for footage that is newer than the ranking."""
        return self.alignments.get(span) if self.ranked and self.ranked.catalogue.holds(span) else None


def _rank_and_teach(
    library: StoredLibrary, catalogue: Catalogue, query: Query, settings: Settings, progress: Progress
) -> tuple[RankedShots, np.ndarray]:
    ranked = answer(library, catalogue, query, settings, progress)
    return ranked, shots_to_teach(ranked)
