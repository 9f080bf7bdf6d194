"""The labels and trained concepts that the window is working on."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.child import Child
from shotseek.engine.concepts.scoring import keyframe_scores, train_and_score
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stored import ConceptReport, is_from, load_report
from shotseek.engine.library.labels import load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span
from shotseek.gui.state.labelling import LabelChanges, Labelling, Names
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.undoing import Change


@dataclass(frozen=True)
class StoredConcepts:
    labelling: Labelling
    report: ConceptReport | None = None
    trained_on: dict[Span, Names] | None = None  # None unless they are the labels of now

    @classmethod
    def of(cls, library: StoredLibrary) -> "StoredConcepts":
        labels, report = load_labels(library), load_report(library)
        return cls(Labelling(labels), report, labels if report and is_from(report, labels) else None)


class Concepts(QObject):
    labels_changed = Signal()
    report_changed = Signal()
    trained = Signal(ConceptReport)

    def __init__(self, lanes: Lanes, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self._stored = StoredConcepts(Labelling({}))
        self._changes = 0  # made to the labels so far
        self.last_given = Names()
        self.settings = ConceptSettings()
        self.training = lanes.add(after=[library.saving])
        library.outdated.connect(self.reload)
        self.training.cancelled.connect(self._reload_when_stopped)

    @property
    def labelling(self) -> Labelling:
        return self._stored.labelling

    @property
    def report(self) -> ConceptReport | None:
        return self._stored.report

    @property
    def needs_training(self) -> bool:
        return bool(self.labelling.counts) and self.labelling.labels != self._stored.trained_on

    def is_trained(self, concept: str) -> bool:
        return self.report is not None and any(each.name == concept for each in self.report.concepts)

    def adopt(self, stored: StoredConcepts) -> None:
        self.training.cancel()
        self._stored, self.last_given = stored, Names()
        self._changes += 1
        self.settings = stored.report.settings if stored.report else ConceptSettings()

    def reload(self) -> None:
        """Show what is really stored."""
        self._library.read(StoredConcepts.of, partial(self._show, self._changes))

    def _reload_when_stopped(self) -> None:
        """Training may have been stored before it was cancelled."""
        self._library.saving.wait_for(self.training)
        self.reload()

    def _show(self, changes: int, stored: StoredConcepts) -> None:
        if changes != self._changes:
            self.reload()
            return
        before, self._stored = self.report, stored
        self.labels_changed.emit()
        if stored.report != before:
            self.report_changed.emit()

    def label(self, span: Span, names: Names | None) -> None:
        """These are all that the span shows. None forgets that it was looked at."""
        self.last_given = names or self.last_given
        self._change("Forget Labels" if names is None else "Label", self.labelling.changes_for(span, names), span)

    def rename(self, old: str, new: str) -> None:
        """On every shot. A name that is in use merges the two, and an empty one takes the concept away."""
        changes = {span: (names | {new}) - {old, ""} for span, names in self.labelling.labels.items() if old in names}
        self._change("Rename the Concept" if new else "Remove the Concept", changes if new != old else {})

    def _change(self, name: str, changes: LabelChanges, place: Span | None = None) -> None:
        if changes:
            before: LabelChanges = {each: self.labelling.labels.get(each) for each in changes}
            self._library.history.push(Change(name, self._apply, before, changes, place))

    def _apply(self, changes: LabelChanges) -> None:
        self._library.save(lambda library: save_labels(library, changes))
        self._changes += 1
        self.labelling.apply(changes)
        self.labels_changed.emit()

    def train(self) -> None:
        if library := self._library.stored:
            settings = self.settings

            def work(progress: Progress) -> ConceptReport:
                with Child() as child:
                    return child.run(progress, train_and_score, library.folder, settings, reports=True)

            self.training.replace(work, partial(self._score, library), request=(settings, self._changes))

    def _score(self, library: StoredLibrary, report: ConceptReport) -> None:
        """Reads the scores in, so that picking a concept is instant."""
        self.training.submit(lambda progress: keyframe_scores(library, library.catalogue(), report, progress))
        self.reload()
        self.trained.emit(report)
