"""Shots as a Qt model. A row is made only when a view asks for it, so a million cost nothing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from shotseek.engine.api.window.footage import Span, Video
from shotseek.engine.api.window.timecodes import timecode_at
from shotseek.engine.api.wording import clock
from shotseek.gui.state.listing import Entry
from shotseek.gui.widgets.item_views import Index
from shotseek.gui.widgets.labels import plain_tip


def length_of(video: Video, span: Span) -> str:
    return "" if video.source.is_still else f"{video.track.seconds(span.end - span.start):.1f} s"


def time_range(video: Video, span: Span, *, is_clip: bool = False) -> str:
    """A bin's are all timecode, as in its exports."""
    if video.source.is_still:
        return "still"
    if video.track.timecode or is_clip:
        return f"{timecode_at(video.track, span.start)} – {timecode_at(video.track, span.end)}"
    return f"{clock(video.track.seconds(span.start))} – {clock(video.track.seconds(span.end))}"


class EntryModel(QAbstractTableModel):
    """Positions run along each row, and then down."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.count, self.columns = 0, 1
        self.entry: Callable[[int], Entry] = [].__getitem__

    def reset(self, count: int, entry: Callable[[int], Entry], columns: int = 1) -> None:
        self.beginResetModel()
        self.count, self.entry, self.columns = count, entry, columns
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else -(-self.count // self.columns)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.columns

    def position(self, index: Index) -> int | None:
        position = index.row() * self.columns + index.column()
        return position if index.isValid() and position < self.count else None

    def index_at(self, position: int) -> QModelIndex:
        return self.index(*divmod(position, self.columns))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if self.position(index) is None else super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        wanted = role in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole)
        if not wanted or (position := self.position(index)) is None:
            return None
        entry = self.entry(position)
        times = time_range(entry.video, entry.span, is_clip=bool(entry.clip))
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{entry.video.path}\n{times}\n{entry.clip.note if entry.clip else ''}".rstrip())
        return (f"Rank {entry.rank}, " if entry.rank else "") + f"{entry.video.path.name}, {times}"
