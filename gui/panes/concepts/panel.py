"""The table of concepts, with the means to train them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from shotseek.engine.api import Concept, ShotseekError
from shotseek.engine.api.options import SYSTEMS
from shotseek.engine.api.window.drafts import concept_name
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.concepts.table import ConceptTable
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.buttons import popover
from shotseek.gui.widgets.dialogs import ask_for_name
from shotseek.gui.widgets.labels import plain_label

_FEATURES = {"C": "Colour", "E": "Edges", "T": "Texture"}
_BY_RANGES = (
    "Search with what has this label as the wanted examples, and what is coded otherwise as the unwanted ones.\n"
    "That finds actions, and needs no training. Unticked, it goes by the trained concept, for things and scenes."
)
_AP = (
    "Average precision on labelled shots that were kept out of training. 1.00 is a perfect ranking.\n"
    "One in brackets rests on too few to trust, or is from before embedding had finished."
)
_TOO_SOON = "Trained before embedding had finished. Train again when it has."
_FEWEST_CHECKED = 3  # with fewer labels held out, AP says little


class ConceptPanel(QWidget):
    refused = Signal(str)

    def __init__(self, library: OpenLibrary, searches: Searches, concepts: Concepts, train: QAction) -> None:
        super().__init__()
        self._searches, self._concepts = searches, concepts
        self.table = ConceptTable(searches, concepts)
        self.hint = plain_label(style="quiet", wrap=True)
        self.by_ranges = QCheckBox("Use as examples")
        self.by_ranges.setToolTip(_BY_RANGES)
        self.by_ranges.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.by_ranges.clicked.connect(lambda on: self.table.look_for(self._chosen(), by_ranges=on))
        self.train = QToolButton()
        self.train.setText("Train")
        self.train.setToolTip(train.toolTip())
        self.train.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.train.clicked.connect(train.trigger)
        self.system = QComboBox()
        self.system.addItems(SYSTEMS)
        self.system.currentTextChanged.connect(self._take_settings)
        self.features = {letter: QCheckBox(text) for letter, text in _FEATURES.items()}

        options = QWidget()
        form = QFormLayout(options)
        form.addRow("System", self.system)
        for place, box in enumerate(self.features.values()):
            form.addRow("" if place else "Features", box)
            box.toggled.connect(self._take_settings)
        self.notes = plain_label(style="quiet", wrap=True)
        self.notes.setFixedWidth(20 * self.fontMetrics().height())
        form.addRow(self.notes)
        self.precisions = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.precisions.setAccessibleName("Average precisions")
        self.precisions.setToolTip(_AP)
        self.precisions.setFixedHeight(8 * self.fontMetrics().height())
        form.addRow(self.precisions)
        buttons = QHBoxLayout()
        buttons.addWidget(self.train)
        buttons.addWidget(options_button := popover("Options…", options))
        self._buttons = self.train, options_button
        buttons.addStretch()
        foot = QVBoxLayout()
        foot.setContentsMargins(8, 4, 8, 8)
        foot.setSpacing(6)
        foot.addWidget(self.by_ranges)
        foot.addWidget(self.hint)
        foot.addLayout(buttons)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.table, 1)
        column.addLayout(foot)

        library.opened.connect(self._show_settings)
        for signal in (library.opened, concepts.labels_changed, searches.terms_changed, concepts.training.busy_changed):
            signal.connect(self._show_state)

    def rename(self) -> None:
        if old := self._chosen():
            question = "New name, on every shot. The name of another concept merges the two."
            ask_for_name(self, "Rename the Concept", question, old, partial(self._rename, old))

    def remove(self) -> None:
        if old := self._chosen():
            self._rename(old, "")

    def _rename(self, old: str, text: str) -> None:
        try:
            new = concept_name(text)
        except ShotseekError as error:
            self.refused.emit(str(error))
            return
        self._concepts.rename(old, new, self._searches)

    def _chosen(self) -> str:
        if not (concept := next(iter(self._searches.query.labels), "")):
            self.refused.emit("Pick the concept in the list on the left first.")
        return concept

    def _take_settings(self) -> None:
        letters = "".join(letter for letter, box in self.features.items() if box.isChecked())
        settings = self._concepts.settings
        self._concepts.settings = replace(
            settings, system=self.system.currentText(), features=letters or settings.features
        )
        self._show_settings()

    def _show_settings(self) -> None:
        settings = self._concepts.settings
        with QSignalBlocker(self.system):
            self.system.setCurrentText(settings.system)
        for letter, box in self.features.items():
            with QSignalBlocker(box):
                box.setChecked(letter in settings.features)

    def _show_state(self) -> None:
        concepts = self._concepts
        query = self._searches.query
        self.by_ranges.setVisible(bool(query.labels))
        self.by_ranges.setChecked(bool(query.label))
        due = (concepts.needs_training or concepts.trained_too_soon) and not concepts.training.busy and not query.label
        notes = concepts.report.notices if concepts.report else []
        noted = f"Options has {counted(len(notes), 'note')} on this training." if notes else ""
        self.notes.setText("\n\n".join(notes))
        self.notes.setVisible(bool(notes))
        trained = concepts.report.concepts if concepts.report else []
        self.precisions.setPlainText(
            "\n".join(_precision(each, doubtful=concepts.trained_too_soon) for each in trained)
        )
        self.precisions.setVisible(bool(trained))
        if concepts.trained_too_soon:
            self.hint.setText(_TOO_SOON)
        else:
            self.hint.setText("The labels have changed." if due and concepts.report else noted)
        self.hint.setVisible(bool(self.hint.text() and concepts.labelling.counts))
        for button in self._buttons:
            button.setVisible(bool(concepts.labelling.counts or concepts.report))
        self.train.setEnabled(bool(concepts.labelling.counts) and not concepts.training.busy)
        self.train.setObjectName("primary" if due else "")
        self.train.style().polish(self.train)


def _precision(concept: Concept, *, doubtful: bool) -> str:
    if concept.average_precision is None:
        return f"AP –    {concept.name}"
    figure = f"{concept.average_precision:.2f}"
    return f"AP {f'({figure})' if doubtful or concept.checked < _FEWEST_CHECKED else figure}    {concept.name}"
