"""Controls that are each tied to one field of some `Settings`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.searches import Searches

_NAMES = {None: "Auto", "rbf": "RBF", True: "Always", False: "Never"}


HasSettings = Searches | OpenBins


class Controls(QObject):
    def __init__(self, owner: HasSettings, parent: QObject) -> None:
        super().__init__(parent)
        self._owner = owner
        self._tied: dict[str, tuple[QWidget, Callable[[Any], None]]] = {}
        owner.settings_changed.connect(self._show_settings)

    def __getitem__(self, field: str) -> QWidget:
        return self._tied[field][0]

    def choice(self, field: str, choices: tuple[str | bool | None, ...]) -> QWidget:
        box = QComboBox()
        box.setAccessibleName(field.title())
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.addItems([_NAMES.get(choice) or str(choice).title() for choice in choices])
        box.currentIndexChanged.connect(lambda index: self._change(field, choices[index]))
        return self._tie(field, box, lambda value: box.setCurrentIndex(choices.index(value)))

    def number(self, field: str, box: Any, least: float, most: float) -> QWidget:
        box.setRange(least, most)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(
            lambda value: self._change(field, None if box.text() == box.specialValueText() else value)
        )
        return self._tie(field, box, lambda value: box.setValue(value or 0))

    def optional_number(self, field: str, box: Any, most: float, text: str = "Auto") -> QWidget:
        """Zero stands for None."""
        box.setSpecialValueText(text)
        return self.number(field, box, 0, most)

    def switch(self, field: str, text: str) -> QWidget:
        box = QCheckBox(text)
        box.toggled.connect(lambda value: self._change(field, value))
        return self._tie(field, box, box.setChecked)

    def _tie(self, field: str, control: QWidget, setter: Callable[[Any], None]) -> QWidget:
        self._tied[field] = control, setter
        self._show_settings()
        return control

    def _change(self, field: str, value: Any) -> None:
        changes = {field: value}
        if field == "stream":
            changes["weights"] = {}  # they were shares of other streams
        self._owner.set_settings(replace(self._owner.settings, **changes))

    def _show_settings(self) -> None:
        settings = self._owner.settings
        for field, (control, setter) in self._tied.items():
            control.setEnabled(settings.applies(field))
            with QSignalBlocker(control):
                setter(getattr(settings, field))
