"""A window of its own on how good the ranking is. It follows the ranking while it is on show."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.inspection.examples import ExamplesPage
from shotseek.gui.panes.inspection.measures import MeasuresPage
from shotseek.gui.panes.inspection.scores import ScoresPage
from shotseek.gui.panes.status.activity import Activity


class Inspector(QDialog):
    threshold_chosen = Signal(float)
    chosen = Signal(Span)

    def __init__(self, window: QWidget, measures: MeasuresPage, scores: ScoresPage, examples: ExamplesPage) -> None:
        super().__init__(window)
        self.setWindowTitle("Inspect Ranking")
        self.measures, self.scores, self.examples = measures, scores, examples
        self.tabs, stack = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.tabs.setAccessibleName("Inspection")
        for title, pages in (("&Measures", [self.measures]), ("Scores and &Examples", [self.scores, self.examples])):
            tab = QWidget()
            column = QVBoxLayout(tab)
            column.setContentsMargins(0, 4, 0, 0)
            for page in pages:
                column.addWidget(page, 1)
                page.chosen.connect(self.chosen)
            self.tabs.addTab(title)
            stack.addWidget(tab)
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.scores.threshold_chosen.connect(self.threshold_chosen)

        row = QHBoxLayout()
        row.addWidget(self.tabs)
        row.addStretch()
        row.addWidget(Activity(self.measures.lane, "Measuring"), 1)
        row.addWidget(Activity(self.examples.lane, "Aligning the examples"), 1)
        whole = QVBoxLayout(self)
        whole.addLayout(row)
        whole.addWidget(stack, 1)
        self.resize(QSize(920, 620).boundedTo(self.screen().availableSize() * 0.9))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc stops the measuring, if there is any, before it closes the window."""
        if event.key() == Qt.Key.Key_Escape and self.measures.lane.busy:
            self.measures.lane.cancel()
        else:
            super().keyPressEvent(event)
