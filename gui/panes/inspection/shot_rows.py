"""A short list of shots, each with a line about it. Clicking one, or Enter or Space on it, chooses it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from shotseek.engine.api import Alignment
from shotseek.engine.api.window.footage import Catalogue, Span
from shotseek.engine.api.wording import clock
from shotseek.gui.panes.ribbon import paint_ribbon
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.widgets.item_views import Index, paint_empty_text
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.pictures import paint_thumbnail
from shotseek.gui.widgets.text_box import ENTER
from shotseek.gui.widgets.theme import current_theme

_PAD = 4
_CAPTION_LINES = 15  # its width beside a ribbon, in heights of a line
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


@dataclass(frozen=True)
class ShotRow:
    span: Span
    remark: str
    tone: str = "quiet"  # the theme's colour for the remark
    alignment: Alignment | None = None


class ShotRows(QListWidget):
    chosen = Signal(Span)

    def __init__(self, thumbnails: Thumbnails, name: str) -> None:
        super().__init__()
        self.thumbnails, self.rows, self.empty_text = thumbnails, list[ShotRow](), ""
        self.setObjectName("flat")
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_RowPainter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._choose)
        thumbnails.strips.loaded.connect(self.viewport().update)

    def empty(self, text: str = "") -> None:
        self.clear()
        self.rows, self.empty_text = [], text

    def fill(self, catalogue: Catalogue, rows: Sequence[ShotRow], empty_text: str = "") -> None:
        self.empty(empty_text)
        self.rows = list(rows)
        for row in rows:
            video = catalogue.videos[row.span.video_id]
            start = clock(video.track.seconds(row.span.start))
            item = QListWidgetItem(f"{video.path.name}  {start}", self)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{item.text()}, {row.remark}")
            item.setToolTip(plain_tip(f"{video.path}\n{start} – {clock(video.track.seconds(row.span.end))}"))

    def _choose(self) -> None:
        if self.currentRow() >= 0:
            self.chosen.emit(self.rows[self.currentRow()].span)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space):
            self._choose()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_empty_text(self, self.empty_text, 20)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: ShotRows) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 3 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme, metrics = self._view.rows[index.row()], current_theme(), option.fontMetrics
        box = QRectF(option.rect).adjusted(_PAD, _PAD / 2, -_PAD, -_PAD / 2)
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(option.rect, QColor(theme.selected))
        picture = QRectF(box.left(), box.top(), box.height() * 16 / 9, box.height())
        strip = self._view.thumbnails.strips.get(row.span)
        paint_thumbnail(painter, picture, strip[len(strip) // 2] if strip else None)
        words = box.adjusted(picture.width() + 2 * _PAD, _PAD / 2, 0, -box.height() / 2)
        if row.alignment:
            words.setWidth(min(_CAPTION_LINES * metrics.height(), words.width() / 2))
            ribbon = box.adjusted(words.right() - box.left() + 2 * _PAD, 2 * _PAD, -_PAD, -2 * _PAD)
            paint_ribbon(painter, ribbon, row.alignment)
            if row.tone != "quiet":
                painter.setPen(QColor(getattr(theme, row.tone)))
                painter.drawRect(QRectF(option.rect).adjusted(0.5, 0.5, -1, -1))
        for line, text, tone in ((0, index.data(), "text"), (1, row.remark, row.tone)):
            painter.setPen(QColor(getattr(theme, tone)))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(words.width()))
            painter.drawText(words.translated(0, line * words.height()), _LEFT, text)
        painter.restore()
