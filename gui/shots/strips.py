"""The main list: a row for each shot, with its keyframe strip, its ribbon and its mark."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.gui.concepts.labelling import write_names
from shotseek.gui.pictures import paint_thumbnail
from shotseek.gui.playback.player import Player
from shotseek.gui.ribbon import paint_playhead, paint_ribbon
from shotseek.gui.session import Session
from shotseek.gui.shots.model import Entry, Index, ShotModel, time_range
from shotseek.gui.speech.line import paint_said
from shotseek.gui.theme import current_theme, mark_colour

_PAD = 6
_BUTTON = 26
_RIBBON = 12
_WIDEST_STRIP = 900
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class RowLayout:
    score: QRectF
    caption: QRectF
    strip: QRectF
    ribbon: QRectF
    said: QRectF
    buttons: dict[bool, QRectF]  # by the mark that each gives

    @classmethod
    def of(cls, top: float, width: float, line: float, *, scored: bool, aligned: bool, said: bool) -> "RowLayout":
        """`line` is the height of a line of text."""
        left = 4.2 * line if scored else 2 * _PAD
        across = min(_WIDEST_STRIP, width - left - _BUTTON - 3 * _PAD)
        caption = QRectF(left, top + _PAD - 2, across, line + 3)
        strip = QRectF(left, caption.bottom(), across, max(2 * _BUTTON, round(across / STRIP_LENGTH * 9 / 16)))
        ribbon = QRectF(left, strip.bottom() + 2, across, _RIBBON * aligned)
        words = QRectF(left, ribbon.bottom(), across, (line + 2) * said)
        wanted = QRectF(strip.right() + _PAD + 2, strip.center().y() - _BUTTON - 2, _BUTTON, _BUTTON)
        buttons = {True: wanted, False: wanted.translated(0, _BUTTON + 4)}
        return cls(QRectF(0, strip.top(), left, strip.height()), caption, strip, ribbon, words, buttons)


class StripList(QTableView):
    """A table of one column, because QListView measures every row and a table does not."""

    opened = Signal(Entry, object)  # a click, with the share along the ribbon if it was on that

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self.session, self.player = session, player
        self.shots = ShotModel(self)
        self.empty_text = ""
        self._parts = dict.fromkeys(("scored", "aligned", "said"), False)
        self.setObjectName("flat")
        self.setModel(self.shots)
        self.setItemDelegate(_RowPainter(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.shots.modelReset.connect(self._fit_rows)
        loaded = (session.strips.loaded, session.alignments.loaded, session.readings.loaded)
        for signal in (
            *loaded,
            session.search.marks_changed,
            session.search.subject_changed,
            session.concepts.labels_changed,
        ):
            signal.connect(self.viewport().update)
        player.picture_changed.connect(self._repaint_current)

    def row_layout(self, row: int) -> RowLayout:
        return self._layout_at(self.rowViewportPosition(row))

    def _layout_at(self, top: int) -> RowLayout:
        return RowLayout.of(top, self.viewport().width(), self.fontMetrics().height(), **self._parts)

    def _fit_rows(self) -> None:
        scored, ranked = self.shots.rowCount() > 0 and self.shots.entry(0).rank is not None, self.session.ranked
        aligned, said = bool(ranked and ranked.aligner), bool(self.session.search.subject.said)
        self._parts = {"scored": scored, "aligned": scored and aligned, "said": scored and said}
        layout, header = self._layout_at(0), self.verticalHeader()
        height = round(layout.said.bottom()) + _PAD + 1
        if height != header.defaultSectionSize():
            rows_above = self.verticalScrollBar().value() / header.defaultSectionSize()
            header.setDefaultSectionSize(height)
            self.updateGeometries()
            self.verticalScrollBar().setValue(round(rows_above * height))

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(32)

    def _repaint_current(self) -> None:
        self.viewport().update(self.visualRect(self.currentIndex()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        index = self.indexAt(point.toPoint())
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton:
            return
        entry, layout = self.shots.entry(index.row()), self.row_layout(index.row())
        self.setAutoScroll(False)  # nothing may move under the pointer
        self.setCurrentIndex(index)
        self.setAutoScroll(True)
        for positive, box in layout.buttons.items():
            if box.adjusted(-4, -2, 4, 2).contains(point):
                self.session.search.toggle_mark(entry.span, positive)
                return
        on_ribbon = self._parts["aligned"] and layout.ribbon.adjusted(0, -2, 0, _PAD).contains(point)
        self.opened.emit(entry, (point.x() - layout.ribbon.left()) / layout.ribbon.width() if on_ribbon else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A second click would take back the mark that the first one made."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.shots.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(current_theme().quiet))
                box = self.viewport().rect().adjusted(40, 0, -40, 0)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: StripList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        entry, layout = view.shots.entry(index.row()), view.row_layout(index.row())
        mark = view.session.search.current.mark_of(entry.span)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(current_theme().selected))
        if mark is not None:
            painter.fillRect(0, option.rect.top() + 2, 3, option.rect.height() - 4, mark_colour(mark))
        self._caption(painter, layout.caption, entry)
        self._strip(painter, layout.strip, entry)
        timeline = layout.strip
        if entry.rank is not None:
            self._score(painter, layout.score, entry)
        if layout.said.height():
            paint_said(painter, layout.said, view.session.readings.get(entry.video.id), entry.span)
        if layout.ribbon.height():
            paint_ribbon(painter, layout.ribbon, view.session.alignment(entry.span))
            timeline = timeline.united(layout.ribbon)
        if entry.span == view.player.span and (view.player.rate or view.player.share):
            paint_playhead(painter, timeline, view.player.share)
        for positive, box in layout.buttons.items():
            self._button(painter, box, positive, lit=mark is positive)
        painter.restore()

    def _caption(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, metrics = current_theme(), painter.fontMetrics()
        length = entry.video.track.seconds(entry.span.end - entry.span.start)
        times = f"{time_range(entry.video, entry.span)}     {length:.1f} s"
        painter.setPen(QColor(theme.quiet))
        painter.drawText(box, _RIGHT, times)
        room = int(box.width()) - metrics.horizontalAdvance(times) - 2 * _PAD
        names = self._view.session.concepts.labelling.of(entry.span)
        labels = "" if names is None else write_names(names) or "no concept"
        own_room = max(room // 2, room - metrics.horizontalAdvance(labels) - 2 * _PAD) if labels else room
        name = metrics.elidedText(entry.video.path.name, Qt.TextElideMode.ElideMiddle, own_room)
        painter.setPen(QColor(theme.text))
        painter.drawText(box, _LEFT, name)
        used = metrics.horizontalAdvance(name) + 2 * _PAD
        painter.setPen(QColor(theme.label if names else theme.quiet))
        labels = metrics.elidedText(labels, Qt.TextElideMode.ElideRight, room - used)
        painter.drawText(box.adjusted(used, 0, 0, 0), _LEFT, labels)

    def _strip(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        images = self._view.session.strips.get(entry.span)
        width = (box.width() + 1) / STRIP_LENGTH
        for slot in range(STRIP_LENGTH):
            left, right = (round(box.left() + edge * width) for edge in (slot, slot + 1))
            frame = QRectF(left, box.top(), right - left - 1, box.height())
            paint_thumbnail(painter, frame, images[slot] if images else None)

    def _score(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, half = current_theme(), box.height() / 2
        painter.setPen(QColor(theme.quiet))
        top = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
        painter.drawText(box.adjusted(0, half + 2, 0, 0), top, f"{entry.score:+.2f}".replace("-", "−"))
        painter.save()
        font = painter.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * (1.3 if (entry.rank or 0) < 10_000 else 0.95))
        painter.setFont(font)
        painter.setPen(QColor(theme.quiet if entry.held else theme.text))
        bottom = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(box.adjusted(0, 0, 0, -half), bottom, f"{entry.rank:,}")
        painter.restore()

    def _button(self, painter: QPainter, box: QRectF, positive: bool, *, lit: bool) -> None:
        theme, colour = current_theme(), mark_colour(positive)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour if lit else QColor(theme.line))
        painter.setBrush(colour if lit else QColor(theme.raised))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        painter.setPen(QPen(QColor("white" if lit else theme.quiet), 2))
        x, y = round(box.center().x()), round(box.center().y())
        painter.drawLine(x - 4, y, x + 4, y)
        if positive:
            painter.drawLine(x, y - 4, x, y + 4)
