"""The transcript of the video in the player, following the playhead."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextBlock, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QWidget

from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.wording import clock
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.transcripts import TranscriptLines, Transcripts
from shotseek.gui.widgets.theme import current_theme

_FOUND = QColor("#f0c542")
_NONE = (
    "This video has no transcript. Subtitle files beside a video are read when it is added; File > Import takes others."
)


class TranscriptView(QPlainTextEdit):
    """Only the lines in sight are coloured, so a long transcript costs no more than a short one."""

    chosen = Signal(Span)  # the moment at which a clicked line begins

    def __init__(self, transcripts: Transcripts, player: Player) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._transcripts, self._player = transcripts, player
        self.transcript: TranscriptLines | None = None
        self.in_shot: list[int] = []
        self.spoken: list[int] = []
        self._times = _Times(self)
        self.setAccessibleName("Transcript")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportMargins(self.fontMetrics().horizontalAdvance("0:00:00.0  "), 0, 0, 0)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalScrollBar().valueChanged.connect(self._colour)
        for signal in (player.shot_changed, transcripts.loaded):
            signal.connect(self._show_shot)
        player.picture_changed.connect(self._follow_playhead)

    def showEvent(self, event: QEvent) -> None:
        self._show_shot()

    def _show_shot(self) -> None:
        if not self.isVisible():
            return
        span = self._player.span
        transcript = self._transcripts.get(span.video_id) if span else None
        in_shot = transcript.during(span) if transcript and span else []
        if transcript is not self.transcript:
            self.transcript, self.in_shot, self.spoken = transcript, [], []
            self.setPlainText("\n".join(transcript.lines) if transcript else "")
            self.setPlaceholderText(_NONE if transcript else "")
        elif in_shot == self.in_shot and in_shot:
            return
        self.in_shot = in_shot
        if transcript and transcript.lines and span:
            best = transcript.best_during(span)
            self._scroll_to(
                min(int(transcript.starts.searchsorted(span.start)), len(transcript.lines) - 1)
                if best is None
                else best
            )
        self._follow_playhead()
        self._colour()

    def _follow_playhead(self) -> None:
        span, picture, spoken = self._player.span, self._player.picture, []
        if self.isVisible() and self.transcript and span and picture:
            spoken = self.transcript.during(Span(span.video_id, picture.start, picture.start + 1))
        if spoken != self.spoken:
            self.spoken = spoken
            in_sight = [block.blockNumber() for block, _ in self.lines_in_sight()][:-1]
            if spoken and spoken[-1] not in in_sight and self._player.share and not self.underMouse():
                self._scroll_to(spoken[-1])
            self._colour()

    def _scroll_to(self, line: int) -> None:
        cursor, found = (
            QTextCursor(self.document().findBlockByNumber(line)),
            self.transcript.found[line] if self.transcript else [],
        )
        cursor.setPosition(cursor.position() + (found[0][0] if found else 0))
        self.setTextCursor(cursor)
        self.centerCursor()

    def lines_in_sight(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while self.transcript and self.transcript.lines and block.isValid():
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
            for start, end in self.transcript.found[line] if self.transcript else ():
                selections.append(lit := _selection(block, start, end))
                lit.format.setBackground(_FOUND)
                lit.format.setForeground(QColor("black"))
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
        if (video := self._player.video) and self.transcript:
            painter.setPen(QColor(current_theme().quiet))
            for block, box in self.lines_in_sight():
                time = clock(video.track.seconds(int(self.transcript.starts[block.blockNumber()])))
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
        if clicked and self.transcript and self.transcript.lines and (span := self._player.span):
            start = int(self.transcript.starts[self.cursorForPosition(event.position().toPoint()).blockNumber()])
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
