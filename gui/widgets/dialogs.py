"""Questions that do not block the GUI thread."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

Choice = TypeVar("Choice")


def confirm(window: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    choose(window, question, {verb: then})


def choose(window: QWidget, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    box = QMessageBox(window, textFormat=Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setText(question)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    for verb, then in answers.items():
        box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda _, then=then: then())
    box.open()


def wait_for_saving(saving: Callable[[], bool]) -> None:
    """For when the window has gone. It returns once the saving has ended, or has been given up."""
    box = QMessageBox(icon=QMessageBox.Icon.Warning)
    box.setText("Your last changes are not saved yet. Shotseek is still trying, and will quit as soon as they are.")
    box.setDefaultButton(box.addButton("Keep Waiting", QMessageBox.ButtonRole.RejectRole))
    give_up = box.addButton("Quit Without Saving", QMessageBox.ButtonRole.DestructiveRole)
    watch = QTimer(box, interval=100)
    watch.timeout.connect(lambda: None if saving() else box.reject())
    watch.start()
    while saving() and box.clickedButton() is not give_up:
        box.exec()
    watch.stop()


def tell_of_unsaved(causes: list[str]) -> None:
    """For when the window has gone. It returns once the message is dismissed."""
    box = QMessageBox(icon=QMessageBox.Icon.Warning, textFormat=Qt.TextFormat.PlainText)
    box.setText("\n\n".join(["Your last changes could not be saved.", *dict.fromkeys(causes)]))
    box.exec()


def ask_for_name(window: QWidget, title: str, question: str, name: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(name)
    dialog.textValueSelected.connect(lambda text: then(text) if text.strip() else None)
    dialog.open()


def ask_for_choice(
    window: QWidget, title: str, question: str, choices: Mapping[str, Choice], then: Callable[[Choice], object]
) -> None:
    dialog = QInputDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setComboBoxItems(list(choices))
    dialog.textValueSelected.connect(lambda text: then(choices[text]))
    dialog.open()
