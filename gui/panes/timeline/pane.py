"""The timeline, under its buttons and a line that says what the machine has to say."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from shotseek.engine.api import Outcome
from shotseek.engine.api.window.coding import EVERY_LABEL
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.timeline.keys import LabelKeys
from shotseek.gui.panes.timeline.label_rows import LabelRow
from shotseek.gui.panes.timeline.view import TimelineView
from shotseek.gui.state.segmenting import Segmenting
from shotseek.gui.state.timeline.travel import Travel
from shotseek.gui.state.timeline.video_coding import VideoCoding
from shotseek.gui.widgets.buttons import command_button
from shotseek.gui.widgets.labels import ElidedLabel, plain_tip

_BUTTONS = (
    {"new_label": "New Label…", "label_keys": "Label Keys"},
    {"segment": "Segment", "doubt": "Least Certain", "accept": "Accept", "reject": "Reject"},
    {"zoom_out": "−", "zoom_in": "+", "zoom_whole": "All"},
)


class TimelinePane(QWidget):
    room_needed = Signal(int)  # the height at which every row is in sight
    use_changed = Signal()
    refused = Signal(str)
    segmented = Signal(Outcome)  # after the person asked for it

    def __init__(
        self,
        segmenting: Segmenting,
        video_coding: VideoCoding,
        travel: Travel,
        view: TimelineView,
        keys: LabelKeys,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self._segmenting, self._video_coding, self._travel, self.view = segmenting, video_coding, travel, view
        self._keys = keys
        self.line = ElidedLabel("quiet", Qt.TextElideMode.ElideRight)
        self._bar = bar = QHBoxLayout()
        bar.setContentsMargins(8, 4, 8, 2)
        bar.setSpacing(3)
        bar.addWidget(self.line, 1)
        for together in _BUTTONS:
            bar.addSpacing(9)
            for name, text in together.items():
                bar.addWidget(command_button(commands[name], text, "small"))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(view, 1)
        for signal in (video_coding.changed, keys.changed, view.shown):
            signal.connect(self._explain)
        view.rows_changed.connect(self._ask_for_room)
        segmenting.answered.connect(self._report)
        video_coding.selection_changed.connect(self._follow_lane)
        video_coding.revisited.connect(self._revisit)
        travel.arrived.connect(view.show_span)
        self._lane = EVERY_LABEL

    def _ask_for_room(self) -> None:
        """Concepts on whole shots are no reason to take room from the lists."""
        bars = self._bar.sizeHint().height() + self.view.horizontalScrollBar().sizeHint().height()
        rows = [row for row in self.view.rows if self._video_coding.has_behaviours or not isinstance(row, LabelRow)]
        self.room_needed.emit(bars + sum(row.height for row in [self.view.ruler, *rows]) + 4)
        self.use_changed.emit()

    @property
    def is_in_use(self) -> bool:
        return not self.isHidden() and self._video_coding.has_behaviours

    def hideEvent(self, event: QHideEvent) -> None:
        self.use_changed.emit()

    def _follow_lane(self) -> None:
        before, self._lane = self._lane, self._video_coding.label
        if self._lane != before and (row := self.view.lane(self._lane)):
            self.view.scroll_to_row(row)

    def _revisit(self, span: Span) -> None:
        """Nothing is changed out of sight, and a video that is being coded plays on."""
        scale = self.view.scale
        if not (self.isVisible() and scale and scale.video.id == span.video_id and scale.shows(span.start, span.end)):
            self._travel.go_to(span)

    def _report(self) -> None:
        if segments := self._segmenting.segments:
            counts = [sum(not each.by_person for each in own) for own in segments.in_videos.values()]
            found = f"{counted(sum(counts), 'segment')} in {counted(sum(map(bool, counts)), 'video')}"
            self.segmented.emit(Outcome(f"The machine found {found}. Each correction retrains it.", segments.notices))
        else:
            self.refused.emit(self._segmenting.failure)

    def _explain(self) -> None:
        if self.isVisible():
            self.line.setText(text := " ".join(self._advice().split()))
            self.line.setToolTip(plain_tip("\n".join(self._notices()) or text))

    def _notices(self) -> list[str]:
        segmenting = self._segmenting
        return (
            [segmenting.failure] if segmenting.failure else segmenting.segments.notices if segmenting.segments else []
        )

    def _advice(self) -> str:
        if self._segmenting.segments and not self._segmenting.started:
            return "Retraining has stopped. Segment starts it again."
        if notices := self._notices():
            return notices[0] + f" (and {len(notices) - 1} more)" * (len(notices) > 1)
        return self._next_step() + " Crossed keys need Label Keys on." * self._keys.any_give_way

    def _next_step(self) -> str:
        if self._segmenting.segments:
            return "Solid: yours. Outlined: the machine's, with its confidence."
        if self._segmenting.started:
            return "The machine is learning from your coding. You can go on meanwhile."
        if not self._video_coding.labels:
            return "Make a label to code what happens when."
        return "Drag along a lane, or press a label's key. Then Segment."
