"""The concepts that the window is working on: their labels on shots, and their training."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import ConceptReport, ConceptSettings, Library
from shotseek.engine.api.window.coding import CodingChanges, labels_on_parts, rules
from shotseek.engine.api.window.drafts import Labelling, Names
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.training import NO_EMBEDDINGS, StoredConcepts, read_scores, train_apart
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches


class Concepts(QObject):
    labels_changed = Signal()
    report_changed = Signal()
    trained = Signal(ConceptReport)

    def __init__(self, lanes: Lanes, library: OpenLibrary, coding: OpenCoding) -> None:
        super().__init__(library)
        self._library, self._coding = library, coding
        self._stored = StoredConcepts()
        self.last_given = Names()
        self.settings = ConceptSettings()
        self.training = lanes.add(after=[library.saving])
        library.outdated.connect(self.reload)
        coding.changed.connect(self.labels_changed)
        self.training.cancelled.connect(self._reload_when_stopped)

    @property
    def labelling(self) -> Labelling:
        return self._coding.labelling

    @property
    def report(self) -> ConceptReport | None:
        return self._stored.report

    @property
    def needs_training(self) -> bool:
        return bool(self.labelling.counts) and self.labelling.labels != self._stored.trained_on

    @property
    def trained_too_soon(self) -> bool:
        """Before the neural extra had seen the labelled shots."""
        return self.report is not None and NO_EMBEDDINGS in self.report.notices

    def is_trained(self, concept: str) -> bool:
        return self.report is not None and any(each.name == concept for each in self.report.concepts)

    @property
    def behaviours(self) -> set[str]:
        """The labels that are on part of a shot anywhere, and so tell of when something happens."""
        catalogue = self._library.catalogue
        return labels_on_parts(catalogue, self._coding.current) if catalogue else set()

    def adopt(self, stored: StoredConcepts) -> None:
        self.training.cancel()
        self._stored, self.last_given = stored, Names()
        self.settings = stored.report.settings if stored.report else ConceptSettings()

    def reload(self) -> None:
        """Show what is really stored."""
        self._library.read(StoredConcepts.of, partial(self._show, self._library.api))

    def _reload_when_stopped(self) -> None:
        """Training may have been stored before it was cancelled."""
        self._library.saving.wait_for(self.training)
        self.reload()

    def _show(self, library: Library | None, stored: StoredConcepts) -> None:
        if library is not self._library.api:
            return
        before, self._stored = self.report, stored
        self.labels_changed.emit()
        if stored.report != before:
            self.report_changed.emit()

    def label(self, span: Span, names: Names | None) -> None:
        """These are all that the span shows. None forgets that it was looked at."""
        self.last_given = names or self.last_given
        changes = CodingChanges(self.labelling.changes_for(span, names))
        self._coding.change("Forget Labels" if names is None else "Label", changes, span)

    def add_to_all(self, spans: Sequence[Span], names: Names) -> None:
        found = self.labelling.labels
        self._coding.change(
            "Label the Selection", CodingChanges({span: found.get(span, Names()) | names for span in spans})
        )

    def rename(self, old: str, new: str, searches: Searches) -> None:
        """In every label and search. A name that is in use merges the two, and an empty one takes the concept away."""
        if new != old and (catalogue := self._library.catalogue):
            self._library.history.beginMacro(name := "Rename the Concept" if new else "Remove the Concept")
            self._coding.change(name, rules.rename(catalogue, self._coding.current, old, new))
            searches.rename_concept(old, new)
            self._library.history.endMacro()

    def train(self) -> None:
        if library := self._library.api:
            work, request = partial(train_apart, library, self.settings), (self.settings, self._coding.current.labels)
            self.training.replace(work, partial(self._take_report, library), request=request)

    def _take_report(self, library: Library, report: ConceptReport) -> None:
        self.training.submit(partial(read_scores, library, report))
        self.reload()
        self.trained.emit(report)
