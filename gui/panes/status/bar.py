"""The bar along the bottom: what to do next, what is under way, and how it ended."""

from collections.abc import Mapping

from PySide6.QtWidgets import QStatusBar

from shotseek.engine.api import ConceptReport, Outcome
from shotseek.gui.panes.status.activity import Activity, Notice
from shotseek.gui.state.lane import Lane
from shotseek.gui.widgets.labels import ElidedLabel

_KEYS = "Space plays    ↑ ↓ shots    + wanted    − not wanted    Enter ranks    P to bin    T labels    F1 all keys"
_PAUSED = "Stopped. What was finished is kept: File > Go On Updating the Library does the rest."


class StatusBar(QStatusBar):
    """What must not be missed goes to the notice."""

    def __init__(self, lanes: Mapping[str, tuple[Lane, str]], notice: Notice) -> None:
        """`lanes` are those to show while they are busy, by name, each with what to say until it names a stage."""
        super().__init__(sizeGripEnabled=False)
        self._notice = notice
        self.line = ElidedLabel("quiet")
        self.line.setContentsMargins(8, 3, 0, 3)
        self.addWidget(self.line, 1)
        self.activities = {name: Activity(*each) for name, each in lanes.items()}
        for activity in self.activities.values():
            self.addPermanentWidget(activity, 1)
            activity.hide()

    def cancel_work(self) -> None:
        for activity in self.activities.values():
            activity.cancel.click()

    def suggest(self, *, unseen_ranking: bool) -> None:
        self.line.setText("Mark a few more, or press Enter to see the ranking." if unseen_ranking else _KEYS)

    def report_pause(self) -> None:
        self.line.setText(_PAUSED)

    def report(self, outcome: Outcome, topic: str = "outcome") -> None:
        """It takes the place of an earlier notice on that topic."""
        self.line.setText(outcome.summary)
        if outcome.notes:
            self._notice.tell(outcome.summary, outcome.notes, topic)
        else:
            self._notice.withdraw(topic)

    def report_training(self, report: ConceptReport, *, picked: bool) -> None:
        self.line.setText(report.summary() + " Pick one to see its ranking." * (not picked))
