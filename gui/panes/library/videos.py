"""The library's videos, in their folders. Choosing either narrows the lists to it."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from shotseek.engine.api.window.answers import Tally
from shotseek.engine.api.window.archive import details
from shotseek.engine.api.window.claims import coded_share
from shotseek.engine.api.window.coding import labels_on_parts
from shotseek.engine.api.window.footage import Video
from shotseek.engine.api.wording import clock, counted
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.browsing import Browsing
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.folders import Folder, Row
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.offline import Offline
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.item_views import Index
from shotseek.gui.widgets.side_list import SideList, SideModel
from shotseek.gui.widgets.theme import current_theme, mark_colour

_VIDEO = ("Video", "Choose a video or a folder to see only its shots")
_FOUND = ("Found", "How many moments match, and their length in all")
_CODED = ("Coded", "How much of its time you have labelled, or said is fully coded")
_INDENT = 13  # pixels a level
_FEW = 40  # videos, with which every folder starts open
_MOST_FACTS = 14  # in a tooltip


class _VideoModel(SideModel[Row]):
    headings = (_VIDEO, _FOUND)

    def __init__(self, archive: Archive, offline: Offline) -> None:
        super().__init__()
        self._archive, self._offline = archive, offline
        self.tallies: dict[int, Tally] = {}
        self.coded: Callable[[int], float] | None = None  # each video's share, to show in place of the tallies
        self.totals: dict[Folder, Tally] = {}
        self.everything = "All videos"

    def cells(self, row: Row) -> tuple[str, ...]:
        item, own = row.item, self._tally(row.item)
        found = f"{own.count:,} · {clock(round(own.seconds)).removesuffix('.0')}" if own.count else "0"
        if self.coded:
            found = _percent(self.coded(item.id)) if isinstance(item, Video) else ""
        if isinstance(item, Video):
            return item.path.name, found
        return f"{item.name if item.path else self.everything}  {len(item.video_ids):,}", found

    def tip(self, row: Row) -> str:
        item, own = row.item, self._tally(row.item)
        found = f"{counted(own.count, 'moment')} found, {clock(own.seconds)} in all" if own.count else ""
        found += f"\n{own.confirmed:,} marked or labelled" * bool(own.confirmed)
        if isinstance(item, Folder):
            return f"{item.path or ''}\n{found}".strip()
        facts = (f"{heading}: {text[:80]}" for heading, text in details(item, self._archive.inventory)[:_MOST_FACTS])
        return "\n".join(["Offline" * (item.id in self._offline.ids), *facts, found]).strip()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item = self.items[index.row()].item
        if role == Qt.ItemDataRole.ForegroundRole and not index.column() and self._is_offline(item):
            return mark_colour(False)
        return super().data(index, role)

    def _is_offline(self, item: Folder | Video) -> bool:
        ids = self._offline.ids
        if isinstance(item, Video):
            return item.id in ids
        return bool(ids and item.path) and item.is_among(ids)

    def _tally(self, item: Folder | Video) -> Tally:
        if isinstance(item, Video):
            return self.tallies.get(item.id, Tally())
        if item not in self.totals:
            own = (
                [tally for each in item.video_ids.tolist() if (tally := self.tallies.get(each))] if self.tallies else []
            )
            self.totals[item] = Tally(*map(sum, zip(*(vars(each).values() for each in own), strict=True)))
        return self.totals[item]


def _percent(share: float) -> str:
    """Only the whole of it is 100%, and only none of it is nothing."""
    return "" if not share else "100%" if share == 1 else f"{min(max(share, 0.01), 0.99):.0%}"


class VideoList(SideList):
    """A table of the rows that are in sight, because QTreeView asks about every row of an open folder."""

    typed = Signal(str)

    def __init__(
        self,
        library: OpenLibrary,
        browsing: Browsing,
        archive: Archive,
        offline: Offline,
        coding: OpenCoding,
        results: Results,
    ) -> None:
        self._model = _VideoModel(archive, offline)
        super().__init__("Videos", self._model, ("000 · 00:00",))
        self._library, self._browsing, self._coding, self._results = library, browsing, coding, results
        self._opened: set[Path] | None = None  # until the person opens or closes one
        self.setItemDelegateForColumn(0, _Branches(self))
        self.picked.connect(lambda row: browsing.choose(self._model.items[row].item))
        self.doubleClicked.connect(lambda index: self._turn(index.row()))
        library.opened.connect(self._forget)
        browsing.shelved.connect(self._refresh)
        offline.changed.connect(self.viewport().update)
        for signal in (results.matches_changed, coding.changed, library.catalogue_changed):
            signal.connect(self._show_figures)
        self._show_figures()

    @property
    def video(self) -> Video | None:
        return self._browsing.video

    def row_at(self, row: int) -> Row:
        return self._model.items[row]

    def is_open(self, row: int) -> bool:
        rows = self._model.items
        return row + 1 < len(rows) and rows[row + 1].depth > rows[row].depth

    def _show_figures(self) -> None:
        ranking, matches = self._results.ranking, self._results.matches
        shown = ranking is not None and (ranking.counts_moments or self._results.threshold is not None)
        model, catalogue, coding = self._model, self._library.catalogue, self._coding.current
        model.tallies, model.totals, model.coded = matches.tallies() if shown and matches else {}, {}, None
        if not shown and catalogue and (coding.ethogram or labels_on_parts(catalogue, coding)):
            model.coded = cache(partial(coded_share, catalogue, coding))
        model.has_figures, model.headings = shown or bool(model.coded), (_VIDEO, _CODED if model.coded else _FOUND)
        model.headerDataChanged.emit(Qt.Orientation.Horizontal, 1, 1)
        self.horizontalHeader().setVisible(model.has_figures)
        self.fit_columns()
        self.viewport().update()

    def _forget(self) -> None:
        self._opened = None
        self.show_items([], -1)

    def _refresh(self) -> None:
        if not (shelf := self._browsing.shelf):
            return
        few, finding = len(shelf.tree.video_ids) <= _FEW, shelf.found is not None
        opened = None if finding or (few and self._opened is None) else self._opened or set()
        rows, current = shelf.tree.rows(opened, self._browsing.place)
        whole = len(shelf.tree.video_ids) == len(shelf.catalogue.footage)
        self._model.everything, self._model.totals = "All videos" if whole else "Videos found", {}
        self.show_items(rows, current)
        self._browsing.choose(rows[current].item)

    def _turn(self, row: int, opening: bool | None = None) -> None:
        """Opens or closes a folder."""
        folder, rows = self.row_at(row).item, self._model.items
        if not isinstance(folder, Folder) or not folder.path or opening == self.is_open(row):
            return
        if self._opened is None:
            self._opened = {each.item.path for at, each in enumerate(rows[:-1]) if self.is_open(at) and each.item.path}
        if self.is_open(row):
            self._opened.discard(folder.path)
            if (chosen := self._browsing.chosen) and chosen.path and chosen.path.is_relative_to(folder.path):
                self._browsing.choose(folder)
        else:
            self._opened.add(folder.path)
        self._refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(round(event.position().y()))
        own = self.row_at(row) if row > 0 else None
        if own and isinstance(own.item, Folder) and event.position().x() < own.depth * _INDENT + 6:
            self._turn(row)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.currentIndex().isValid():
            self._turn(self.currentIndex().row(), event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        self.typed.emit(search)


class _Branches(QStyledItemDelegate):
    def __init__(self, view: VideoList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        (item, depth), whole = self._view.row_at(index.row()), option.rect
        is_folder = isinstance(item, Folder) and depth
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(
                whole, QColor(current_theme().accent if self._view.hasFocus() else current_theme().selected)
            )
        inside = QStyleOptionViewItem(option)
        inside.rect = whole.adjusted(_INDENT * (depth if is_folder or depth > 1 else 0), 0, 0, 0)
        super().paint(painter, inside, index)
        if is_folder:
            shape = ((-4, -2), (4, -2), (0, 3)) if self._view.is_open(index.row()) else ((-2, -4), (-2, 4), (3, 0))
            middle = QPointF(inside.rect.left() - 1, whole.center().y() + 1)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(current_theme().quiet))
            painter.drawPolygon([middle + QPointF(*point) for point in shape])
            painter.restore()
