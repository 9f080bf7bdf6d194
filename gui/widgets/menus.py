"""Menus and their keys, made from a table of commands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Target = TypeVar("Target", bound=QMainWindow)


@dataclass(frozen=True)
class Command(Generic[Target]):
    name: str
    text: str
    keys: tuple[str, ...]
    run: Callable[[Target], object]
    always: bool = False  # whether it works with nothing open
    checkable: bool = False
    repeats: bool = False  # while its key is held down


Menus = Mapping[str, Sequence[Command[Target] | None]]  # by title. None is a separator.


def commands_in(menus: Menus[Target]) -> Iterator[Command[Target]]:
    return (command for commands in menus.values() for command in commands if command)


def install_menus(window: Target, menus: Menus[Target]) -> dict[str, QAction]:
    """Returns the actions by their commands' names."""
    actions = {command.name: _action(command, window) for command in commands_in(menus)}
    for title, commands in menus.items():
        menu = QMenu(title, window)
        menu.setObjectName(title)
        window.menuBar().addMenu(menu)
        for command in commands:
            if command:
                menu.addAction(actions[command.name])
            else:
                menu.addSeparator()
    return actions


def _action(command: Command[Target], window: Target) -> QAction:
    action = QAction(command.text, window, checkable=command.checkable, autoRepeat=command.repeats)
    action.setShortcuts([QKeySequence(key) for key in command.keys])
    if command.keys:
        action.setToolTip(f"{command.text} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    action.triggered.connect(lambda: command.run(window))
    return action
