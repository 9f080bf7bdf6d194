"""The transcript of the video in the player, following the playhead."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextBlock, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QWidget

from shotseek.engine.timeline import Span, clock
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.reading import Reading
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.theme import current_theme

_FOUND = QColor("#f0c542")
_NONE = (
    "This video has no transcript. Subtitle files beside a video are read when it is added; File > Import takes others."
)


class TranscriptView(QPlainTextEdit):
    """Only the lines in sight are coloured, so a long transcript costs no more than a short one."""

    chosen = Signal(Span)  # the moment at which a clicked line begins

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._session, self._player = session, player
        self.reading: Reading | None = None
        self.in_shot: list[int] = []
        self.spoken: list[int] = []
        self._times = _Times(self)
        self.setAccessibleName("Transcript")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportMargins(self.fontMetrics().horizontalAdvance("0:00:00.0  "), 0, 0, 0)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalScrollBar().valueChanged.connect(self._colour)
        for signal in (player.shot_changed, session.readings.loaded):
            signal.connect(self._show_shot)
        player.picture_changed.connect(self._follow_playhead)

    def showEvent(self, event: QEvent) -> None:
        self._show_shot()

    def _show_shot(self) -> None:
        if not self.isVisible():
            return
        span = self._player.span
        reading = self._session.readings.get(span.video_id) if span else None
        in_shot = reading.during(span) if reading and span else []
        if reading is not self.reading:
            self.reading, self.in_shot, self.spoken = reading, [], []
            self.setPlainText("\n".join(reading.lines) if reading else "")
            self.setPlaceholderText(_NONE if reading else "")
        elif in_shot == self.in_shot and in_shot:
            return
        self.in_shot = in_shot
        if reading and reading.lines and span:
            best = reading.best_during(span)
            self._scroll_to(
                min(int(reading.starts.searchsorted(span.start)), len(reading.lines) - 1) if best is None else best
            )
        self._follow_playhead()
        self._colour()

    def _follow_playhead(self) -> None:
        span, picture, spoken = self._player.span, self._player.picture, []
        if self.isVisible() and self.reading and span and picture:
            spoken = self.reading.during(Span(span.video_id, picture.start, picture.start + 1))
        if spoken != self.spoken:
            self.spoken = spoken
            in_sight = [block.blockNumber() for block, _ in self.lines_in_sight()][:-1]
            if spoken and spoken[-1] not in in_sight and self._player.share and not self.underMouse():
                self._scroll_to(spoken[-1])
            self._colour()

    def _scroll_to(self, line: int) -> None:
        cursor, hits = (
            QTextCursor(self.document().findBlockByNumber(line)),
            self.reading.hits[line] if self.reading else [],
        )
        cursor.setPosition(cursor.position() + (hits[0][0] if hits else 0))
        self.setTextCursor(cursor)
        self.centerCursor()

    def lines_in_sight(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while self.reading and self.reading.lines and block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if box.top() > self.viewport().height():
                return
            yield block, box
            block = block.next()

    def _colour(self) -> None:
        theme, selections = current_theme(), []
        for block, _ in self.lines_in_sight():
            line = block.blockNumber()
            whole = _selection(block, 0, block.length() - 1)
            whole.format.setForeground(QColor(theme.text if line in self.in_shot else theme.quiet))
            selections.append(whole)
            for start, end in self.reading.hits[line] if self.reading else ():
                selections.append(hit := _selection(block, start, end))
                hit.format.setBackground(_FOUND)
                hit.format.setForeground(QColor("black"))
        self.setExtraSelections(selections)
        self._times.update()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for block, box in self.lines_in_sight():
                if block.blockNumber() in self.spoken:
                    height = block.layout().boundingRect().height()
                    painter.fillRect(QRectF(0, box.top(), self.width(), height), QColor(current_theme().selected))
        super().paintEvent(event)

    def paint_times(self, painter: QPainter, width: int) -> None:
        if (video := self._player.video) and self.reading:
            painter.setPen(QColor(current_theme().quiet))
            for block, box in self.lines_in_sight():
                time = clock(video.track.seconds(int(self.reading.starts[block.blockNumber()])))
                top = box.top() + block.layout().lineAt(0).y()
                painter.drawText(QRectF(0, top, width - 6, box.height()), Qt.AlignmentFlag.AlignRight, time)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._times.setGeometry(0, 0, self.viewportMargins().left(), self.height())
        self._colour()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._colour()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        clicked = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if clicked and self.reading and self.reading.lines and (span := self._player.span):
            start = int(self.reading.starts[self.cursorForPosition(event.position().toPoint()).blockNumber()])
            self.chosen.emit(Span(span.video_id, start, start + 1))


class _Times(QWidget):
    def __init__(self, view: TranscriptView) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(current_theme().base))
            self._view.paint_times(painter, self.width())


def _selection(block: QTextBlock, start: int, end: int) -> QTextEdit.ExtraSelection:
    selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(block)
    cursor.setPosition(block.position() + start)
    cursor.setPosition(block.position() + end, QTextCursor.MoveMode.KeepAnchor)
    selection.cursor = cursor
    return selection
