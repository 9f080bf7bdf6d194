"""Accepting or rejecting many of the machine's segments at once."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QSpinBox, QWidget

from shotseek.engine.api.window.claims import Claim
from shotseek.engine.api.wording import counted
from shotseek.gui.state.timeline.video_coding import VideoCoding
from shotseek.gui.widgets.labels import plain_label


class BulkDialog(QDialog):
    def __init__(self, parent: QWidget, video_coding: VideoCoding) -> None:
        super().__init__(parent)
        self._video_coding = video_coding
        self._in_scope: list[Claim] = []
        self.setWindowTitle("Accept or Reject Segments")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.videos, self.label = QComboBox(), QComboBox()
        self.videos.addItems(["This video", "Every video"])
        self.label.addItem("Every label", None)
        for label in video_coding.labels:
            self.label.addItem(video_coding.behaviour(label).title, label)
        self.least, self.most = (QSpinBox(suffix="%", maximum=100, value=value) for value in (0, 100))
        self.least.setAccessibleName("Least confidence")
        self.most.setAccessibleName("Most confidence")
        self.count = plain_label(style="quiet")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.accepting = buttons.addButton("Accept", QDialogButtonBox.ButtonRole.AcceptRole)
        self.rejecting = buttons.addButton("Reject", QDialogButtonBox.ButtonRole.DestructiveRole)
        self.accepting.setDefault(True)
        confidence = QHBoxLayout()
        for part in (self.least, plain_label("to"), self.most):
            confidence.addWidget(part, int(isinstance(part, QSpinBox)))
        form = QFormLayout(self)
        form.addRow("In", self.videos)
        form.addRow("Of", self.label)
        form.addRow("Confidence", confidence)
        form.addRow(self.count)
        form.addRow(buttons)
        for signal in (self.videos.currentIndexChanged, video_coding.changed):
            signal.connect(self._gather)
        for signal in (self.label.currentIndexChanged, self.least.valueChanged, self.most.valueChanged):
            signal.connect(self._count)
        self.accepting.clicked.connect(lambda: video_coding.accept(self._chosen()))
        self.rejecting.clicked.connect(lambda: video_coding.remove(self._chosen()))
        buttons.clicked.connect(self.close)
        self._gather()

    def _gather(self) -> None:
        self._in_scope = self._video_coding.machines(everywhere=bool(self.videos.currentIndex()))
        self._count()

    def _chosen(self) -> list[Claim]:
        """By the confidence as the timeline writes it."""
        label, allowed = self.label.currentData(), range(self.least.value(), self.most.value() + 1)
        return [
            each for each in self._in_scope if label in (None, each.label) and round(100 * each.confidence) in allowed
        ]

    def _count(self) -> None:
        chosen = len(self._chosen())
        self.count.setText(f"{chosen:,} of the machine's {counted(len(self._in_scope), 'segment')} there.")
        for button in (self.accepting, self.rejecting):
            button.setEnabled(bool(chosen))
