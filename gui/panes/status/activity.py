"""What is going on, and what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QProgressBar, QPushButton, QVBoxLayout, QWidget

from shotseek.gui.state.lane import Lane
from shotseek.gui.widgets.labels import ElidedLabel, plain_label

_BAR_STEPS = 1000


class Activity(QWidget):
    """One lane's stage, progress and Cancel button, shown while it is busy."""

    def __init__(self, lane: Lane, name: str) -> None:
        super().__init__()
        self._name = name
        self.stage = ElidedLabel()
        self.stage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName(name)
        self.cancel = _small_button("Cancel")
        self.cancel.clicked.connect(lane.cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 6, 0)
        row.addWidget(self.stage, 1)
        row.addWidget(self._bar)
        row.addWidget(self.cancel)
        lane.progressed.connect(self._show_progress)
        lane.busy_changed.connect(self._show_busy)
        self.hide()

    def _show_busy(self, busy: bool) -> None:
        if busy and self.isHidden():
            self._show_progress(self._name, None)
        self.setVisible(busy)

    def _show_progress(self, stage: str, share: float | None) -> None:
        self.stage.setText(stage)
        self._bar.setRange(0, _BAR_STEPS if share else 0)  # an empty bar would look stuck
        self._bar.setValue(round((share or 0) * _BAR_STEPS))


class Notice(QFrame):
    """A banner that stays until it is dismissed or its cause has gone, and never takes the keyboard."""

    def __init__(self) -> None:
        super().__init__()
        self._topic = ""
        self.setObjectName("notice")
        self.message = plain_label(wrap=True)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Details")
        self.details.setFrameShape(QFrame.Shape.NoFrame)
        self.details.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        dismiss = _small_button("Dismiss")
        dismiss.clicked.connect(self.hide)
        row = QHBoxLayout()
        row.addWidget(self.message, 1)
        row.addWidget(dismiss, 0, Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 8, 10, 8)
        column.addLayout(row)
        column.addWidget(self.details)
        self.hide()

    def withdraw(self, topic: str = "") -> None:
        """If it is about that. A refusal has no topic, and goes when the person next changes something."""
        if topic == self._topic:
            self.hide()

    def tell(self, message: str, details: list[str] | None = None, topic: str = "") -> None:
        """The topic "outcome" is for notes on work that succeeded, which are not shown in red."""
        self._topic = topic
        self.setProperty("calm", topic == "outcome")
        self.style().polish(self)
        self.message.setText(message)
        self.details.setPlainText("\n".join(details or []))
        self.details.setFixedHeight(12 + self.fontMetrics().lineSpacing() * min(self.details.blockCount(), 5))
        self.details.setVisible(bool(details))
        self.show()


def _small_button(text: str) -> QPushButton:
    button = QPushButton(text)
    button.setObjectName("small")
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button
