"""The examples' alignments, one above another."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from shotseek.engine.api import Ranking
from shotseek.engine.api.window.explaining import FEWEST_TO_JUDGE, AlignedExample, align_examples
from shotseek.engine.api.window.footage import Catalogue
from shotseek.gui.panes.inspection.page import Page
from shotseek.gui.panes.inspection.shot_rows import ShotRow, ShotRows
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import ElidedLabel, plain_label


class ExamplesPage(Page):
    def __init__(self, lanes: Lanes, results: Results, thumbnails: Thumbnails) -> None:
        super().__init__(lanes, results)
        self.rows = ShotRows(thumbnails, "The examples' alignments")
        self.rows.chosen.connect(self.chosen)
        self.verdict = ElidedLabel("quiet")
        row = QHBoxLayout()
        row.addWidget(plain_label("Examples", "heading"))
        row.addWidget(self.verdict, 1)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.rows)
        self.setLayout(self.stack)

    def refresh(self) -> None:
        super().refresh()
        if not self.results.ranking:
            self.say("")  # the scores above say why

    def inspect(self, ranking: Ranking) -> None:
        if ranking.aligner:
            self.lane.replace(partial(align_examples, ranking.aligner), partial(self._show, ranking.catalogue))
        else:
            self.lane.cancel()
            remedy = "Rank by Modified or Fisher" if ranking.examples.positives else "Mark a few shots with +"
            self.say(f"This ranking used no HMM. {remedy} to see the examples' alignments.")

    def _show(self, catalogue: Catalogue, examples: list[AlignedExample]) -> None:
        def row(example: AlignedExample) -> ShotRow:
            edges = example.alignment.edges
            remark = f"{edges[-1] - edges[0]:.1f} s" + ", odd one out" * example.odd
            return ShotRow(example.span, remark, "label" if example.odd else "quiet", example.alignment)

        self.rows.fill(catalogue, list(map(row, sorted(examples, key=lambda each: not each.odd))))
        if any(each.odd for each in examples):
            self.verdict.setText("The first is unlike the others. Play it, and unmark it if it is a mistake.")
        elif len(examples) < FEWEST_TO_JUDGE:
            self.verdict.setText(f"With {FEWEST_TO_JUDGE} or more, an odd one is flagged.")
        else:
            self.verdict.setText("None stands out from the others.")
        self.stack.setCurrentWidget(self.body)
