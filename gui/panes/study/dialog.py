"""The time budget, the agreement, the confusion matrix and the ethogram, with the estimate always in view."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QImage, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from shotseek.engine.api import Outcome, Progress, ShotseekError
from shotseek.engine.api.options import FORMATS
from shotseek.engine.api.window.studying import ethogram_picture, without
from shotseek.engine.api.wording import typed_bin
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.panes.status.activity import Activity
from shotseek.gui.panes.study import tables
from shotseek.gui.panes.study.sheet import Contents, Sheet
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.pictures import to_image
from shotseek.gui.state.study import OpenStudy
from shotseek.gui.widgets.checklist import Checklist
from shotseek.gui.widgets.labels import ElidedLabel, plain_label

if TYPE_CHECKING:
    from shotseek.engine.api import Study

_TABS = {"budget": "Time &Budget", "agreement": "A&greement", "confusion": "&Confusion", "ethogram": "&Ethogram"}
_CAPTIONS = {
    "agreement": "Your coding against the machine's, on the time that you coded.",
    "confusion": "Seconds of your coding, by what the machine called them. The shade is the share of the row.",
}
_WHOLE = "Whole videos"
_BINS = (_WHOLE, "10 s", "30 s", "1:00", "5:00", "10:00", "1:00:00")
_TYPING_MILLISECONDS = 250
_NOTICE_LINES = 3  # any more scroll, and leave the room to the results
_SCREEN_DOTS = 125  # per inch
_TABLE = FORMATS["csv"]
_FOLDER = FORMATS["elan"]  # any kind that is written to a folder is asked for alike
_SAVES = {
    "csv": ("&Save as CSV…", _TABLE),
    "svg": ("&Save as SVG…", replace(_TABLE, title="SVG drawing", suffixes=(".svg",))),
    "png": ("Save as &PNG…", replace(_TABLE, title="PNG picture", suffixes=(".png",))),
    "all": ("Save &All…", _FOLDER),
}


class StudyDialog(QDialog):
    def __init__(
        self, window: QWidget, lanes: Lanes, study: OpenStudy, exports: Callable[[QWidget], ExportActions]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Results of the Study")
        self._study, self._exports, self._lane = study, exports(self), lanes.add(quiet=True)
        self._make_controls()
        self._make_pages()
        self._lay_out()
        for signal in (self._typed.timeout, self.videos.changed, self.labels.changed):
            signal.connect(self._refresh)
        self.tabs.currentChanged.connect(self._turn)
        self.machine.toggled.connect(study.use_machine)
        self.retry.clicked.connect(study.refresh)
        study.changed.connect(self._refresh)
        self._lane.failed.connect(self._say)
        self._lane.cancelled.connect(lambda: self._say("Stopped."))
        self._exports.done.connect(lambda outcome: self.status.setText(" ".join(str(outcome).splitlines())))
        self._exports.lane.failed.connect(self.status.setText)
        self.resize(QSize(1180, 700).boundedTo(self.screen().availableSize() * 0.9))

    def _make_controls(self) -> None:
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Results")
        for title in _TABS.values():
            self.tabs.addTab(title)
        self.videos, self.labels = Checklist("Videos"), Checklist("Behaviours")
        self.machine = QCheckBox("Include the &machine's segments")
        self.machine.setChecked(True)
        self.bins = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.bins.addItems(_BINS)
        self.bins.setToolTip("Choose a length, or type one in seconds or as m:ss")
        self.bins.setCompleter(QCompleter(self))  # an empty one, or "1" would become "10 s"
        self._typed = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self.bins.currentTextChanged.connect(lambda: self._typed.start())
        self._bins_title = QLabel("&Time bins:")
        self._bins_title.setBuddy(self.bins)
        self.saves = {kind: QPushButton(text, autoDefault=False) for kind, (text, _) in _SAVES.items()}
        for kind, button in self.saves.items():
            button.clicked.connect(lambda _, kind=kind: self._save(kind))

    def _make_pages(self) -> None:
        self.sheet, self.figure, self._paper = Sheet("Results"), QLabel(), QScrollArea(widgetResizable=True)
        self.figure.setAccessibleName("Ethogram")
        self.figure.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.figure.setStyleSheet("background: white")  # as it will be printed
        self._paper.setWidget(self.figure)
        self.message, self.retry = plain_label(style="quiet", wrap=True), QPushButton("Try Again", autoDefault=False)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._blank, self.pages = QWidget(), QStackedWidget()
        column = QVBoxLayout(self._blank)
        column.addStretch()
        column.addWidget(self.message)
        column.addWidget(self.retry, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        for page in (self._blank, self.sheet, self._paper):
            self.pages.addWidget(page)
        self.estimate, self.notices = plain_label(wrap=True), QPlainTextEdit(readOnly=True)
        self.notices.setObjectName("quiet")
        self.notices.setAccessibleName("Cautions")
        self.notices.setFrameShape(QFrame.Shape.NoFrame)
        self.notices.setFixedHeight(_NOTICE_LINES * self.fontMetrics().lineSpacing() + 10)
        self.estimate.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._caption, self.status = ElidedLabel("quiet"), ElidedLabel()

    def _lay_out(self) -> None:
        top, controls, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.tabs)
        top.addStretch()
        top.addWidget(Activity(self._study.lane, "Segmenting"), 1)
        top.addWidget(Activity(self._lane, "Counting"), 1)
        for control in (self.videos.button, self.labels.button, self.machine):
            controls.addWidget(control)
        controls.addSpacing(16)
        controls.addWidget(self._bins_title)
        controls.addWidget(self.bins)
        controls.addWidget(self._caption, 1)
        close = QPushButton("Close", autoDefault=False)
        close.clicked.connect(self.close)
        bottom.addWidget(self.status, 1)
        for button in (*self.saves.values(), close):
            bottom.addWidget(button)
        whole = QVBoxLayout(self)
        whole.addLayout(top)
        whole.addLayout(controls)
        whole.addWidget(self.pages, 1)
        whole.addWidget(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        whole.addWidget(self.estimate)
        whole.addWidget(self.notices)
        whole.addLayout(bottom)

    @property
    def _part(self) -> str:
        return list(_TABS)[self.tabs.currentIndex()]

    def _chosen(self) -> "Study | None":
        return self._study.current and without(self._study.current, self.videos.left_out, self.labels.left_out)

    def _bin_seconds(self) -> float | None:
        text = self.bins.currentText().strip()
        return None if text.lower() in ("", _WHOLE.lower()) else typed_bin(text)

    def _turn(self) -> None:
        self._say("")
        self.sheet.scrollToTop()
        self._refresh()

    def _refresh(self) -> None:
        part, whole = self._part, self._study.current
        self._lane.withdraw()
        self._show_controls(part)
        if whole:
            segments = whole.segments
            self.videos.offer(segments.names)
            self.labels.offer({label: segments.coding.behaviour(label).title for label in segments.labels})
        if not (study := self._chosen()):
            self._tell("", [])
            self._say("Waiting for the machine to retrain…" if self._study.waiting else self._study.failure)
            return
        try:
            if not (study.segments.videos and study.segments.labels):
                raise ShotseekError("Tick a video and a behaviour.")
            bin_seconds = self._bin_seconds() if part == "budget" else None
        except ShotseekError as error:
            self._say(str(error))
            return
        self._lane.submit(lambda _: (study.estimate, study.notices), lambda told: self._tell(*told))
        self._lane.submit(partial(_contents, study, part, bin_seconds, self.devicePixelRatioF()), self._show)

    def _show_controls(self, part: str) -> None:
        for control in (self.bins, self._bins_title):
            control.setVisible(part == "budget")
        self.videos.button.setEnabled(part in ("budget", "ethogram"))  # agreement is from all that are coded
        self._caption.setText(_CAPTIONS.get(part, ""))
        self.status.clear()
        for kind, button in self.saves.items():
            button.setVisible(kind in (("svg", "png", "all") if part == "ethogram" else ("csv", "all")))
            button.setEnabled(False)

    def _tell(self, estimate: str, notices: list[str]) -> None:
        self.estimate.setText(estimate)
        self.estimate.show()
        self.notices.setPlainText(
            "\n".join("• " + each.replace(":\n  ", ": ").replace("\n  ", ", ") for each in notices)
        )
        self.notices.setVisible(bool(notices))
        self.saves["all"].setEnabled(bool(estimate) and self._study.complete)

    def _show(self, contents: Contents | QImage) -> None:
        if isinstance(contents, QImage):
            self.figure.setPixmap(QPixmap.fromImage(contents))
        else:
            self.sheet.fill(contents)
        self.pages.setCurrentWidget(self._paper if isinstance(contents, QImage) else self.sheet)
        for button in self.saves.values():
            button.setEnabled(self._study.complete)

    def _say(self, message: str) -> None:
        """In place of the results."""
        self.message.setText(message)
        self.retry.setVisible(bool(self._study.failure))
        self.pages.setCurrentWidget(self._blank)
        self.estimate.setVisible(message != self.estimate.text())

    def _save(self, kind: str) -> None:
        part = "all" if kind == "all" else self._part
        try:
            study, bin_seconds = self._chosen(), self._bin_seconds() if part in ("budget", "all") else None
        except ShotseekError as error:
            self.status.setText(str(error))
            return

        def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
            assert study
            return study.export(part, path, bin_seconds=bin_seconds, overwrite=overwrite, progress=progress)

        self._exports.ask_where("All Results" if kind == "all" else f"the {part.title()}", part, _SAVES[kind][1], write)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._study.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._study.watch(False)


def _contents(
    study: "Study", part: str, bin_seconds: float | None, scale: float, progress: Progress
) -> Contents | QImage:
    if part == "ethogram":
        image = to_image(ethogram_picture(study, _SCREEN_DOTS * scale, progress))
        image.setDevicePixelRatio(scale)
        return image
    if part == "budget":
        return tables.budget(study, bin_seconds, progress)
    return tables.agreement(study) if part == "agreement" else tables.confusion(study)
