"""Questions about changes that could not be saved, for when the window has gone. Each returns with its answer."""

from enum import Enum
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox


class Way(Enum):
    AGAIN = "Try Again"
    COPY = "Save in a Copy of the Library…"
    QUIT = "Quit Without Saving"


def ask_how_to_save(cause: str) -> Way:
    """Escape gives nothing up, as no button is a way of cancelling."""
    box = QMessageBox(icon=QMessageBox.Icon.Warning, textFormat=Qt.TextFormat.PlainText)
    box.setText(f"Your last changes could not be saved.\n\n{cause}")
    roles = QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.ActionRole, QMessageBox.ButtonRole.DestructiveRole
    buttons = {way: box.addButton(way.value, role) for way, role in zip(Way, roles, strict=True)}
    box.setDefaultButton(buttons[Way.AGAIN])
    box.exec()
    return next((way for way, button in buttons.items() if button is box.clickedButton()), Way.QUIT)


def ask_for_folder(name: str) -> Path | None:
    dialog = QFileDialog(None, "Name a Folder for the Copy", str(Path.home()), fileMode=QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(name)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None
