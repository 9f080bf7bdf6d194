"""What the inspector's pages share: work in the background, for the ranking of the moment, and only while on show."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedLayout, QVBoxLayout, QWidget

from shotseek.engine.api import Ranking
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import plain_label


class Page(QWidget):
    """A subclass fills `body`, and starts its work in `inspect`."""

    chosen = Signal(Span)

    def __init__(self, lanes: Lanes, results: Results) -> None:
        super().__init__()
        self.results, self.lane = results, lanes.add(quiet=True)
        self._stale = True
        self.body = QWidget()
        self.message = plain_label(style="quiet", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.retry = QPushButton("Start Again", autoDefault=False)
        self.retry.clicked.connect(self.refresh)
        empty = QWidget()
        column = QVBoxLayout(empty)
        column.addStretch()
        column.addWidget(self.message)
        column.addWidget(self.retry, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        self.stack = QStackedLayout()
        self.stack.addWidget(empty)
        self.stack.addWidget(self.body)
        self.lane.failed.connect(self.say)
        self.lane.cancelled.connect(lambda: self.say("Stopped.", retry=True))
        results.changed.connect(self.refresh)

    def inspect(self, ranking: Ranking) -> None:
        raise NotImplementedError

    def recolour(self) -> None:
        """The theme has changed."""

    def refresh(self) -> None:
        ranking, self._stale = self.results.ranking, not self.isVisible()
        if self._stale:
            return
        if ranking:
            if self.stack.currentWidget() is not self.body:
                self.say("")
            self.inspect(ranking)
        else:
            self.lane.cancel()
            nothing = "There is no ranking to inspect yet. In the main window, press + on a few shots that you want."
            self.say(nothing if ranking is None else "The search finds nothing. Loosen its words or its filters.")

    def say(self, message: str, *, retry: bool = False) -> None:
        """In place of the body."""
        self.message.setText(message)
        self.retry.setVisible(retry)
        self.stack.setCurrentIndex(0)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.say("")
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stale = self._stale or self.lane.busy
        self.lane.cancel()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.recolour()
