"""Shots as a Qt model. A row is made only when a view asks for it, so a million cost nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from shotseek.engine.library.records import Video
from shotseek.engine.timeline import Span, clock
from shotseek.gui.labels import plain_tip

Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Entry:
    video: Video
    span: Span
    rank: int | None = None
    score: float | None = None
    held: bool = False  # shown out of its ranked place, because the user had passed it when the ranking changed


def time_range(video: Video, span: Span) -> str:
    return f"{clock(video.track.seconds(span.start))} – {clock(video.track.seconds(span.end))}"


class ShotModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._count = 0
        self.entry: Callable[[int], Entry] = [].__getitem__

    def reset(self, count: int, entry: Callable[[int], Entry]) -> None:
        self.beginResetModel()
        self._count, self.entry = count, entry
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self._count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        entry = self.entry(index.row())
        times = time_range(entry.video, entry.span)
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{entry.video.path}\n{times}")
        return (f"Rank {entry.rank}, " if entry.rank else "") + f"{entry.video.path.name}, {times}"
