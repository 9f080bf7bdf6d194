"""The library's videos. Choosing one narrows both lists to it."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QWidget

from shotseek.engine.library.records import Video
from shotseek.engine.timeline import clock
from shotseek.gui.labels import plain_tip
from shotseek.gui.session import Session
from shotseek.gui.shots.model import Index
from shotseek.gui.side_list import SideList


class _VideoModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.videos: list[Video | None] = [None]  # None stands for all of them

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.videos)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        video = self.videos[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return video.path.name if video else f"All videos  {len(self.videos) - 1:,}"
        if role == Qt.ItemDataRole.ToolTipRole and video:
            track = video.track
            return plain_tip(f"{video.path}\n{track.width}×{track.height}, {clock(track.seconds(track.duration))}")
        return None


class VideoList(SideList):
    chosen = Signal(object)  # a video's id, or None

    def __init__(self, session: Session) -> None:
        super().__init__("Videos")
        self._session = session
        self._model = _VideoModel(self)
        self._chosen: int | None = None
        self.setModel(self._model)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.selectionModel().currentChanged.connect(self._choose)
        session.opened.connect(self._forget)
        session.catalogue_changed.connect(self._refresh)

    @property
    def video(self) -> Video | None:
        catalogue = self._session.catalogue
        return catalogue.videos.get(self._chosen) if catalogue and self._chosen else None

    def _forget(self) -> None:
        self._chosen = None

    def _refresh(self) -> None:
        videos = self._session.catalogue.videos if self._session.catalogue else {}
        scrolled = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.videos = [None, *videos.values()]
        self._model.endResetModel()
        self.setCurrentIndex(self._model.index(list(videos).index(self._chosen) + 1 if self._chosen in videos else 0))
        self.verticalScrollBar().setValue(scrolled)

    def _choose(self, current: QModelIndex) -> None:
        video = self._model.videos[current.row()]
        if current.isValid() and (video and video.id) != self._chosen:
            self._chosen = video.id if video else None
            self.chosen.emit(self._chosen)
