"""Asking for files and folders without blocking the GUI thread."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QProcess, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget


class FileDialogs:
    """Each begins where the last choice was made."""

    def __init__(self, window: QWidget) -> None:
        self._window, self._last_folder = window, Path.home()

    def ask_for_file(self, title: str, kinds: str, then: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, lambda paths: then(paths[0]), QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters([kinds, "All files (*)"])
        dialog.open()

    def ask_for_files(self, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
        dialog = self._dialog(title, then, QFileDialog.FileMode.ExistingFiles)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([kinds, "All files (*)"])
        dialog.open()

    def ask_for_folder(self, title: str, then: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, lambda paths: then(paths[0]), QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.open()

    def ask_for_new_folder(self, title: str, name: str, then: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, lambda paths: then(paths[0]), QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Create")
        dialog.selectFile(name)
        dialog.open()

    def _dialog(self, title: str, then: Callable[[list[Path]], object], mode: QFileDialog.FileMode) -> QFileDialog:
        def accept(names: list[str]) -> None:
            self._last_folder = Path(names[0]).parent
            then([Path(name) for name in names])

        dialog = QFileDialog(self._window, title, str(self._last_folder), fileMode=mode)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(accept)
        return dialog


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def reveal(file: Path) -> None:
    """In the system's file manager. On Linux that opens its folder, without selecting it."""
    if sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", str(file)])
    elif sys.platform == "win32":
        QProcess.startDetached("explorer", ["/select,", str(file)])
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent))
