"""The choice of how footage is cut as it is added."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup


class CuttingChoice(NamedTuple):
    text: str
    whole_files: bool = False
    sensitivity: float | None = None


CUTTINGS = {  # by the names of their commands
    "usual_cuts": CuttingChoice("Find Cuts"),
    "more_cuts": CuttingChoice("Find More Cuts", sensitivity=0.75),
    "fewer_cuts": CuttingChoice("Find Fewer Cuts", sensitivity=0.25),
    "whole_files": CuttingChoice("Keep Each File as One Shot", whole_files=True),
}


class CuttingGroup(QActionGroup):
    def __init__(self, parent: QObject, actions: Mapping[str, QAction]) -> None:
        super().__init__(parent)
        self._choices = {self.addAction(actions[name]): choice for name, choice in CUTTINGS.items()}
        actions["usual_cuts"].setChecked(True)

    @property
    def chosen(self) -> CuttingChoice:
        return self._choices[self.checkedAction()]
