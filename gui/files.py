"""Choosing libraries and footage, by dialog or by drop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from shotseek.engine.indexing.discovery import SUFFIXES
from shotseek.engine.library.library import is_library
from shotseek.engine.progress import Progress
from shotseek.gui.session import Session


class FileActions(QObject):
    def __init__(self, window: QWidget, session: Session, whole_files: Callable[[], bool]) -> None:
        super().__init__(window)
        self._window, self._session, self._whole_files = window, session, whole_files
        self._dropped: list[Path] = []  # waiting for a library to go into
        self._last_folder = Path.home()
        session.opened.connect(self._add_dropped)

    def new_library(self) -> None:
        self._dropped = []
        self._ask_for_new_library()

    def _ask_for_new_library(self) -> None:
        dialog = self._dialog(
            "Name a Folder for the New Library", lambda paths: self._session.open(paths[0], create=True)
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Create")
        dialog.selectFile("Shotseek library")
        dialog.open()

    def open_library(self) -> None:
        self._ask_for_folder("Open a Library's Folder", lambda paths: self._session.open(paths[0]))

    def open_demo(self) -> None:
        def build(progress: Progress) -> Path:
            from shotseek.engine.demo.build import build_demo, default_demo_folder

            return build_demo(default_demo_folder(), progress)

        self._session.open(build)

    def add_files(self) -> None:
        dialog = self._dialog("Add Footage", self._add)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(SUFFIXES))
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([f"Videos and stills ({patterns})", "All files (*)"])
        dialog.open()

    def add_folder(self) -> None:
        self._ask_for_folder("Add a Folder of Footage", self._add)

    def drop(self, paths: list[Path]) -> None:
        """A library is opened. Footage is added, to a new library if none is open."""
        if is_library(paths[0]):
            self._session.open(paths[0])
        elif self._session.library:
            self._add(paths)
        else:
            self._dropped = paths
            self._ask_for_new_library()

    def _add(self, paths: list[Path]) -> None:
        self._session.add_footage(paths, whole_files=self._whole_files())

    def _add_dropped(self) -> None:
        paths, self._dropped = self._dropped, []
        if paths:
            self._add(paths)

    def _ask_for_folder(self, title: str, then: Callable[[list[Path]], None]) -> None:
        dialog = self._dialog(title, then)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.open()

    def _dialog(self, title: str, then: Callable[[list[Path]], None]) -> QFileDialog:
        def accept(names: list[str]) -> None:
            self._last_folder = Path(names[0]).parent
            then([Path(name) for name in names])

        dialog = QFileDialog(self._window, title, str(self._last_folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(accept)
        dialog.rejected.connect(self._dropped.clear)
        return dialog


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
