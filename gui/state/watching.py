"""Watched folders, whose new footage is added while the window is open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from shotseek.engine.api import Library
from shotseek.engine.api.window.archive import Watcher, watcher_of
from shotseek.engine.api.window.footage import is_writable
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary

_MILLISECONDS = 5_000  # between looks


class Watching(QObject):
    """Once the person has cancelled indexing, or it has failed, nothing is added until they add footage again."""

    def __init__(self, lanes: Lanes, library: OpenLibrary, indexing: Indexing) -> None:
        super().__init__(library)
        self._library, self._indexing, self._lane = library, indexing, lanes.add(after=[library.saving])
        self.folders: list[Path] = []
        self.watcher: Watcher | None = None
        self.timer = QTimer(self, interval=_MILLISECONDS)
        self.timer.timeout.connect(self._look)
        library.opened.connect(self._start_afresh)
        for signal in (indexing.lane.cancelled, indexing.lane.failed):
            signal.connect(self.timer.stop)
        indexing.footage_added.connect(self.timer.start)

    def watch(self, folder: Path, *, whole_files: bool, sensitivity: float | None) -> None:
        self._change(lambda api: api.archive.watch(folder, whole_files=whole_files, sensitivity=sensitivity))
        self._indexing.add_footage([folder], whole_files=whole_files, sensitivity=sensitivity)

    def unwatch(self, folder: Path) -> None:
        self._change(lambda api: api.archive.unwatch(folder))

    def _start_afresh(self) -> None:
        self._lane.withdraw()
        self.folders, self.watcher = [], watcher_of(api) if (api := self._library.api) else None
        self._library.read(_watched, self._take)

    def _change(self, work: Callable[[Library], object]) -> None:
        self._library.save(work)
        self._library.read(_watched, self._take)

    def _take(self, folders: list[Path]) -> None:
        self.folders = folders
        self.timer.start()

    def _look(self) -> None:
        if self.folders and self.watcher and not (self._lane.busy or self._indexing.lane.busy):
            self._lane.submit(self.watcher.look, self._add)

    def _add(self, paths: list[Path]) -> None:
        if paths and not self._indexing.lane.busy:
            self._indexing.add_footage(paths, whole_files=False)


def _watched(library: Library) -> list[Path]:
    return [Path(row["folder"]) for row in library.archive.watched()] if is_writable(library) else []
