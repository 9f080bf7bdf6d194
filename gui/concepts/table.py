"""The library's concepts, each with its labels and its check-set AP. Picking one ranks the footage for it."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from shotseek.engine.concepts.detector import Concept
from shotseek.engine.phrases import counted
from shotseek.gui.concepts.work import ConceptWork
from shotseek.gui.labels import plain_tip
from shotseek.gui.session import Session
from shotseek.gui.shots.model import Index
from shotseek.gui.side_list import SideList
from shotseek.gui.theme import current_theme

_Role = Qt.ItemDataRole
_HEADINGS = {
    "Concept": "Pick one to rank the footage for it",
    "Labels": "How many shots are labelled with it",
    "AP": "Average precision on labelled shots that were kept out of training. 1.00 is a perfect ranking.",
}


class _ConceptModel(QAbstractTableModel):
    def __init__(self, parent: QObject, concepts: ConceptWork) -> None:
        super().__init__(parent)
        self._concepts = concepts
        self._trained: dict[str, Concept] = {}
        self.names = [""]  # the first stands for no concept

    def refresh(self, chosen: str) -> None:
        self.beginResetModel()
        report = self._concepts.report
        self._trained = {each.name: each for each in report.concepts} if report else {}
        self.names = sorted({"", chosen, *self._trained, *self._concepts.labelling.counts})
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.names)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading, tip = list(_HEADINGS.items())[section]
        return {_Role.DisplayRole: heading, _Role.ToolTipRole: tip, _Role.TextAlignmentRole: _side(section)}.get(
            _Role(role)
        )

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        name, column = self.names[index.row()], index.column()
        trained = self._trained.get(name)
        if role == _Role.DisplayRole:
            precision = "–" if not trained or trained.average_precision is None else f"{trained.average_precision:.2f}"
            return ((name, f"{self._concepts.labelling.counts[name]:,}", precision) if name else ("None", "", ""))[
                column
            ]
        if role == _Role.ToolTipRole and name:
            return plain_tip(f"{name}\n{_about(trained)}")
        if role == _Role.ForegroundRole and (column or not trained):
            return QColor(current_theme().quiet)
        return _side(column) if role == _Role.TextAlignmentRole else None


def _side(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


def _about(concept: Concept | None) -> str:
    if concept is None:
        return "Not trained yet."
    trained = f"Trained on {counted(concept.labels, 'label')}, and ranked by {concept.system}."
    if concept.average_precision is None:
        return f"{trained}\nToo few labels could be held out to measure it."
    return f"{trained}\nAP {concept.average_precision:.3f}, measured with {concept.checked:,} of them held out."


class ConceptTable(SideList):
    def __init__(self, session: Session) -> None:
        super().__init__("Concepts")
        self._session = session
        self._model = _ConceptModel(self, session.concepts)
        self.setModel(self._model)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, widest in ((1, "Labels"), (2, "0.00")):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(widest) + 20)
        self.selectionModel().currentRowChanged.connect(self._choose)
        for signal in (session.opened, session.concepts.labels_changed):
            signal.connect(self._refresh)
        session.search.subject_changed.connect(self._select_chosen)

    def _refresh(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.refresh(self._session.search.subject.concept)
        self._select_chosen()
        self.verticalScrollBar().setValue(scrolled)

    def _select_chosen(self) -> None:
        if (chosen := self._session.search.subject.concept) in self._model.names:
            self.setCurrentIndex(self._model.index(self._model.names.index(chosen), 0))

    def _choose(self, current: QModelIndex) -> None:
        if current.isValid():
            self._session.search.look_for(concept=self._model.names[current.row()])
