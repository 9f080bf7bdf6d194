"""Choosing the truth, and the methods to compare."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSpinBox,
    QWidget,
)

from shotseek.engine.api.options import METHODS, single_streams
from shotseek.engine.api.window.measuring import OVERLAP, TREC_TOP, Rules
from shotseek.gui.widgets.labels import plain_label

MARKS, LABELS = "Held-out examples", "The library's labels"
_TICKED_AT_FIRST = "modified/motion"


def method_title(name: str) -> str:
    return name.capitalize().replace("Rbf", "RBF").replace("/", ", ")


class TruthChooser(QWidget):
    changed = Signal()
    rules_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._path = Path.home()
        self.sources, self.topics = _combo("Truth"), _combo("Relevant concept or topic")
        self.sources.addItems([MARKS, LABELS])
        self.topics.setPlaceholderText("What is relevant?")
        self.open = QPushButton("&Open File…", autoDefault=False)
        self.open.setToolTip("Measure against a table of labels, or TREC qrels")
        self.top, self.judged_only = QCheckBox(f"To&p {TREC_TOP:,}"), QCheckBox("&Judged only")
        self.top.setToolTip("Measure only that many results, as TRECVID does")
        self.judged_only.setToolTip("Pass over shots that nobody has judged. Otherwise they count as not relevant.")
        self.overlap = QSpinBox(prefix="Overlap ", suffix="%", maximum=100, singleStep=10)
        self.overlap.setKeyboardTracking(False)
        self.overlap.setValue(round(100 * OVERLAP))
        self.overlap.setAccessibleName("Least overlap")
        self.overlap.setToolTip("The intersection over union at which a result finds a judged range")
        label = plain_label("&Truth")
        label.setBuddy(self.sources)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (label, self.sources, self.topics, self.open, self.overlap, self.top, self.judged_only):
            row.addWidget(widget)
        row.insertStretch(row.indexOf(self.overlap))
        self.topics.hide()
        self.overlap.hide()
        self.open.clicked.connect(self._ask_for_file)
        self.sources.currentIndexChanged.connect(self._turn)
        for signal in (self.top.toggled, self.judged_only.toggled, self.overlap.valueChanged):
            signal.connect(self.rules_changed)
        self.topics.activated.connect(self._pick_topic)
        self.picked: str | None = None  # the topic, once the user has chosen it

    @property
    def source(self) -> str | Path:
        return self._path if self.sources.currentIndex() == 2 else self.sources.currentText()

    @property
    def rules(self) -> Rules:
        top, overlap = TREC_TOP * self.top.isChecked(), self.overlap.value() / 100
        return Rules(top=top, judged_only=self.judged_only.isChecked(), overlap=overlap)

    def offer(self, topics: list[str], used: str | None) -> None:
        if topics != [self.topics.itemText(place) for place in range(self.topics.count())]:
            self.topics.clear()
            self.topics.addItems(topics)
        self.topics.setCurrentIndex(-1 if used is None else topics.index(used))
        self.topics.setVisible(bool(topics))

    def use_file(self, path: Path | None = None) -> None:
        """None goes back to the marks, since a file names the shots of one library."""
        with QSignalBlocker(self.sources):
            self.sources.removeItem(2)
            if path:
                self._path = path
                self.sources.addItem(path.name)
            self.sources.setCurrentIndex(2 if path else 0)
        self._turn()

    def _turn(self) -> None:
        self.picked = None
        self.offer([], None)
        self.changed.emit()

    def _pick_topic(self) -> None:
        self.picked = self.topics.currentText()
        self.changed.emit()

    def _ask_for_file(self) -> None:
        folder = self._path.parent if self.sources.count() > 2 else self._path
        dialog = QFileDialog(self, "Open Labels or TREC Qrels", str(folder), fileMode=QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self.use_file(Path(name)))
        dialog.open()


class MethodChooser(QWidget):
    """A tick for each method on each stream."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self.setStyleSheet("QCheckBox:focus { background: palette(placeholder-text); }")  # no text to frame
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 7, 10, 0)
        grid.addWidget(plain_label("Compare", "heading"), 0, 0)
        streams = ("", *single_streams())
        for column, stream in enumerate(streams, 1):
            grid.addWidget(plain_label(stream.title() or "All", "quiet"), 0, column, Qt.AlignmentFlag.AlignCenter)
        for row, method in enumerate(METHODS, 1):
            grid.addWidget(plain_label(method_title(method)), row, 0)
            for column, stream in enumerate(streams, 1):
                if stream or method == "auto":
                    name = f"{method}/{stream}".rstrip("/")
                    box = self.boxes[name] = QCheckBox()
                    box.setAccessibleName(method_title(name))
                    box.setChecked(name == _TICKED_AT_FIRST)
                    box.setToolTip(method_title(name))
                    box.toggled.connect(self.changed)
                    grid.addWidget(box, row, column, Qt.AlignmentFlag.AlignCenter)

    def hold(self, own: str) -> None:
        """The search's own method is always measured."""
        for name, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setChecked(box.isChecked() or name == own)
            box.setEnabled(name != own)

    @property
    def names(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked() and box.isEnabled()]


def _combo(name: str) -> QComboBox:
    box = QComboBox(minimumContentsLength=15)
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box
