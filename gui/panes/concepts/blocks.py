"""Where in the selected shot's keyframe the HMM sees the chosen concept."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from shotseek.engine.api import BlockMap
from shotseek.engine.api.window.answers import Question
from shotseek.engine.api.window.explaining import COLUMNS, ROWS, blocks_of
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.wording import clock
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.pictures import read_still
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.pictures import fitted
from shotseek.gui.widgets.theme import current_theme

_PICTURE_BOX = (960, 720)
_DARKEST = 165  # the shade's opacity where the concept is surely absent
_ALIGNED = QColor("#ffb000")


@dataclass(frozen=True)
class MappedKeyframe:
    concept: str
    blocks: BlockMap
    moment: int  # in the video's ticks
    picture: QImage


def _map_keyframe(question: Question, span: Span) -> MappedKeyframe | str:
    assert question.training
    if not (blocks := blocks_of(question, span)):
        return f"The {question.training.settings.system} system has no HMM, so it has no blocks to show."
    moment = question.catalogue.videos[span.video_id].track.ticks(blocks.seconds)
    picture = read_still(question.library, Span(span.video_id, moment, moment + 1), _PICTURE_BOX)
    return MappedKeyframe(question.query.concept, blocks, moment, picture)


def _mapped_by(question: Question) -> tuple[object, ...]:
    """Marks and settings change no map."""
    return question.catalogue, question.training, question.query.concept


class BlockView(QWidget):
    def __init__(self, lanes: Lanes, results: Results, player: Player) -> None:
        super().__init__()
        self._results, self._player = results, player
        self._maps: Loader[Span, MappedKeyframe | str] = Loader(lanes, capacity=12)
        self._question: Question | None = None
        self.setAccessibleName("Concepts by block")
        results.changed.connect(self._follow_ranking)
        for signal in (player.shot_changed, self._maps.loaded):
            signal.connect(self.update)

    def _follow_ranking(self) -> None:
        """Once there is a ranking the footage is scored, and a map is quick."""
        answer, before = self._results.answer, self._question
        self._question = now = answer.question if answer and answer.question.training else None
        if not (now and before and _mapped_by(now) == _mapped_by(before)):
            self._maps.use(partial(_map_keyframe, now) if now else None)

    @property
    def shown(self) -> MappedKeyframe | str:
        """Or why there is none."""
        if not self._question:
            return "Pick a trained concept on the left to see where in the picture it is found."
        if not (span := self._player.span):
            return "Select a shot to see where the concept is found."
        return (self._question.catalogue.holds(span) and self._maps.get(span)) or ""

    def block_box(self, keyframe: MappedKeyframe, row: int, column: int) -> QRectF:
        frame = self._frame(keyframe)
        left, right = (round(frame.left() + frame.width() * edge / COLUMNS) for edge in (column, column + 1))
        top, bottom = (round(frame.top() + frame.height() * edge / ROWS) for edge in (row, row + 1))
        return QRectF(left, top, right - left, bottom - top)

    def _frame(self, keyframe: MappedKeyframe) -> QRectF:
        room = QRectF(self.rect()).adjusted(0, self.fontMetrics().height() + 8, 0, 0)
        frame = fitted(keyframe.picture, room)
        frame.moveTop(room.top())
        return frame

    def paintEvent(self, event: QPaintEvent) -> None:
        keyframe = self.shown
        with QPainter(self) as painter:
            painter.setPen(QColor(current_theme().quiet))
            if isinstance(keyframe, str):
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), flags, keyframe)
                return
            caption = f"Bright where one HMM sees “{keyframe.concept}”, at {clock(keyframe.blocks.seconds)}"
            caption = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideMiddle, self.width())
            painter.drawText(self.rect().adjusted(0, 3, 0, 0), Qt.AlignmentFlag.AlignLeft, caption)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self._frame(keyframe), keyframe.picture)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.85)
            painter.setFont(font)
            for row, column in np.ndindex(ROWS, COLUMNS):
                self._paint_block(painter, keyframe, row, column)

    def _paint_block(self, painter: QPainter, keyframe: MappedKeyframe, row: int, column: int) -> None:
        box, name = self.block_box(keyframe, row, column), keyframe.blocks.aligned[row][column]
        painter.fillRect(box, QColor(0, 0, 0, round(_DARKEST * (1 - keyframe.blocks.posteriors[row, column]))))
        own = name == keyframe.concept
        painter.setPen(QPen(_ALIGNED if own else QColor(255, 255, 255, 36)))
        painter.drawRect(box.adjusted(0, 0, -1, -1))
        if name:
            metrics = painter.fontMetrics()
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()) - 4)
            tag = QRectF(
                box.left(), box.bottom() - metrics.height(), metrics.horizontalAdvance(text) + 4, metrics.height()
            )
            if own:
                painter.fillRect(tag, _ALIGNED)
            painter.setPen(QColor("black") if own else QColor(255, 255, 255, 215))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and isinstance(keyframe := self.shown, MappedKeyframe):
            for row, column in np.ndindex(ROWS, COLUMNS):
                if self.block_box(keyframe, row, column).contains(event.pos()):
                    name, chance = keyframe.blocks.aligned[row][column], keyframe.blocks.posteriors[row, column]
                    tip = f"{keyframe.concept}: {chance:.0%}\nAligned to: {name or 'the background'}"
                    QToolTip.showText(event.globalPos(), plain_tip(tip), self)
                    return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if isinstance(keyframe := self.shown, MappedKeyframe):
            self._player.set_rate(0)
            self._player.seek(keyframe.moment)
