"""The bar along the bottom: what to do next, what is under way, and how it ended."""

from PySide6.QtWidgets import QStatusBar

from shotseek.engine.concepts.stored import ConceptReport
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.phrases import counted
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.panes.shots.browser import Browser
from shotseek.gui.panes.status.activity import Activity, Notice
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.labels import ElidedLabel

_KEYS = "Space plays    ← → frames    ↑ ↓ shots    + wanted    − not wanted    Enter ranks    T labels    F1 all keys"
_PAUSED = "Stopped. What was finished is kept: File > Go On Embedding and Transcribing does the rest."


class StatusBar(QStatusBar):
    """What must not be missed goes to the notice."""

    def __init__(self, session: Session, browser: Browser, exports: ExportActions, notice: Notice) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._browser, self._notice = session, browser, notice
        self.line = ElidedLabel("quiet")
        self.line.setContentsMargins(8, 3, 0, 3)
        self.addWidget(self.line, 1)
        self.activities = {
            "opening": Activity(session.opening, "Opening"),
            "indexing": Activity(session.indexing, "Indexing"),
            "neural": Activity(session.neural.lane, "Preparing the neural models"),
            "training": Activity(session.concepts.training, "Training the concepts"),
            "exporting": Activity(exports.lane, "Exporting"),
            "ranking": Activity(session.ranking, "Ranking"),
        }
        for activity in self.activities.values():
            self.addPermanentWidget(activity, 1)
            activity.hide()
        session.indexed.connect(self._report_indexing)
        session.neural.reported.connect(lambda report: self._report_indexing(report, True))
        session.neural.paused.connect(lambda: self.line.setText(_PAUSED))
        session.concepts.trained.connect(self._report_training)
        exports.done.connect(self._report_export)
        for signal in (session.search.marks_changed, browser.page_changed):
            signal.connect(self._suggest)

    def cancel_work(self) -> None:
        for activity in self.activities.values():
            activity.cancel.click()

    def _suggest(self) -> None:
        waiting = self._session.search.current.examples(True) and self._browser.page is self._browser.everything
        self.line.setText("Mark a few more, or press Enter to see the ranking." if waiting else _KEYS)

    def _report_indexing(self, report: IndexReport, finished: bool) -> None:
        stopped = f"Stopped after {counted(len(report.added), 'file')}. Add the same footage again to go on."
        self.line.setText(report.summary() if finished else stopped)
        if problems := report.problems():
            self._notice.tell(self.line.text(), problems)

    def _report_training(self, report: ConceptReport) -> None:
        self.line.setText(report.summary() + " Pick one to see its ranking." * (not self._session.query.concept))

    def _report_export(self, outcome: str) -> None:
        summary, *notes = outcome.splitlines()
        self.line.setText(summary)
        if notes:
            self._notice.tell(summary, notes)
