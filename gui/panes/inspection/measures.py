"""Methods side by side: their measures, their precision-recall curves, and the shots that moved."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QGridLayout, QHeaderView, QTableWidget, QTableWidgetItem, QVBoxLayout

from shotseek.engine.api import Ranking
from shotseek.engine.api.options import CUTOFFS
from shotseek.engine.api.window.measuring import Comparison, Measured, Measurer, Move, System, systems_for
from shotseek.engine.api.wording import counted, p_text
from shotseek.gui.panes.inspection.choosers import LABELS, MethodChooser, TruthChooser, method_title
from shotseek.gui.panes.inspection.page import Page
from shotseek.gui.panes.inspection.plots import CurvePlot, method_swatch
from shotseek.gui.panes.inspection.shot_rows import ShotRow, ShotRows
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import ElidedLabel, plain_label

_HEADINGS = {
    "Method": "The first is the search's own. Pick another to see which shots it moves.",
    "AP": "Average precision. 1.000 is a perfect ranking.",
    **{f"P@{rank}": f"The share of the first {rank} results that is relevant" for rank in CUTOFFS},
    "p": "How often chance alone would give such a difference in AP from the first method. Bold is under 0.05.",
}
_SIGNIFICANT = 0.05
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class MeasuresPage(Page):
    def __init__(
        self, lanes: Lanes, library: OpenLibrary, coding: OpenCoding, results: Results, thumbnails: Thumbnails
    ) -> None:
        super().__init__(lanes, results)
        self._coding = coding
        self._measurer: Measurer | None = None  # until the ranking or the truth changes
        self._measured = Measured([], None)
        self.truth, self.methods = TruthChooser(), MethodChooser()
        self.table, self.curves = _MeasureTable(), CurvePlot()
        self.moved, self._moved_title = ShotRows(thumbnails, "Shots that moved"), ElidedLabel("heading")
        self.note = plain_label(wrap=True)

        holder = QVBoxLayout(self.body)
        holder.setContentsMargins(0, 0, 0, 0)
        holder.addWidget(self.table)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.truth, 0, 0, 1, 3)
        grid.addWidget(self.methods, 1, 0, Qt.AlignmentFlag.AlignTop)
        grid.addLayout(self.stack, 1, 1, 1, 2)
        grid.addWidget(self.note, 2, 0, 1, 3)
        grid.addWidget(self.curves, 3, 0, 2, 2)
        grid.addWidget(self._moved_title, 3, 2)
        grid.addWidget(self.moved, 4, 2)
        grid.setColumnStretch(1, 2)
        grid.setColumnStretch(2, 3)
        grid.setRowStretch(1, 2)
        grid.setRowStretch(4, 3)
        for earlier, later in pairwise([*self.methods.boxes.values(), self.retry, self.table, self.moved]):
            self.setTabOrder(earlier, later)

        self.truth.changed.connect(self.refresh)
        for signal in (self.truth.rules_changed, self.methods.changed):
            signal.connect(self._measure_again)
        self.table.currentCellChanged.connect(self._show_picked)
        self.moved.chosen.connect(self.chosen)
        coding.changed.connect(self._follow_labels)
        library.opened.connect(self.truth.use_file)

    def refresh(self) -> None:
        self._measurer = None
        super().refresh()

    def _measure_again(self) -> None:
        super().refresh()

    def _follow_labels(self) -> None:
        if self.truth.source == LABELS:
            self.refresh()

    def inspect(self, ranking: Ranking) -> None:
        answer, source = self.results.answer, self.truth.source
        assert answer
        if not self._measurer:
            labels = self._coding.current if source == LABELS else None
            truth = source if isinstance(source, Path) else labels
            self._measurer = Measurer(answer.question, truth, self.truth.picked)
        self.methods.hold(System.of(ranking.settings).name)
        systems = systems_for(ranking.settings, self.methods.names)
        self.lane.replace(partial(self._measurer.measure, systems, self.truth.rules), self._show)

    def say(self, message: str, *, retry: bool = False) -> None:
        super().say(message, retry=retry)
        self.curves.draw([], 0)
        self.moved.empty()
        self.note.clear()
        self._moved_title.clear()

    def recolour(self) -> None:
        self.curves.recolour()

    def _show(self, measured: Measured) -> None:
        self._measured = measured
        self.truth.offer(measured.topics, measured.topic)
        if not (comparison := measured.comparison):
            self.say(measured.problem)
            return
        truth = comparison.trials[0].truth
        self.truth.overlap.setVisible(bool((truth.rows < 0).any()))
        found = f"{counted(truth.relevant, 'relevant shot')}, from {comparison.trials[0].about}."
        self.note.setText(" ".join([found, *comparison.notices[-2:]]))
        self.table.fill(comparison)
        self._show_picked()
        self.stack.setCurrentWidget(self.body)

    def _show_picked(self) -> None:
        if not (comparison := self._measured.comparison):
            return
        picked, results = self.table.currentRow(), comparison.results
        self.curves.draw([result.measures.curve for result in results], picked)
        self._moved_title.setText(f"Moved by {method_title(results[picked].system.name)}" if picked else "Moved")
        remedy = "Pick another method in the table" if len(results) > 1 else "Tick another method"
        empty = "No judged shot moved." if picked else f"{remedy} to see which shots it moves."
        self.moved.fill(comparison.trials[0].truth.catalogue, list(map(_move_row, self._measured.moves[picked])), empty)


def _move_row(move: Move) -> ShotRow:
    before, after = (f"{rank:,}" if rank else "not found" for rank in (move.before, move.after))
    remark = f"{'Better' if move.better else 'Worse'}: {before} → {after}, {'' if move.relevant else 'not '}relevant"
    return ShotRow(move.span, remark, "wanted" if move.better else "unwanted")


class _MeasureTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, len(_HEADINGS))
        self.setObjectName("side")
        self.setAccessibleName("Measures")
        self.setShowGrid(False)
        # The theme's focus colour would hide the swatch.
        self.setStyleSheet("#side::item:selected:focus { background: palette(base); color: palette(text); }")
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(28, 12))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("<0.001") + 24)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, (heading, tip) in enumerate(_HEADINGS.items()):
            item = _cell(column, heading)
            item.setToolTip(tip)
            self.setHorizontalHeaderItem(column, item)

    def fill(self, comparison: Comparison) -> None:
        """The method that was picked stays picked."""
        current = self.item(self.currentRow(), 0)
        picked, names = current and current.text(), [method_title(each.system.name) for each in comparison.results]
        with QSignalBlocker(self):
            self.setRowCount(len(names))
            for row, result in enumerate(comparison.results):
                figures = (f"{value:.3f}" for value in (result.measures.average_precision, *result.measures.precisions))
                cells = [_cell(*pair) for pair in enumerate((names[row], *figures, p_text(result.p_value)))]
                cells[0].setIcon(method_swatch(row))
                font = self.font()
                font.setBold(result.p_value is not None and result.p_value < _SIGNIFICANT)
                cells[-1].setFont(font)
                for column, cell in enumerate(cells):
                    self.setItem(row, column, cell)
            self.setCurrentCell(names.index(picked) if picked and picked in names[1:] else int(len(names) > 1), 0)


def _cell(column: int, text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setTextAlignment(_RIGHT if column else _LEFT)
    return item
