"""Controls that are each tied to one field of the session's `Settings`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QToolButton, QWidget, QWidgetAction

from shotseek.gui.state.session import Session

_NAMES = {None: "Auto", "rbf": "RBF", True: "Always", False: "Never"}


class Controls(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._tied: dict[str, tuple[QWidget, Callable[[Any], None]]] = {}
        session.search.settings_changed.connect(self._show_settings)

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
        self._session.search.set_settings(replace(self._session.settings, **changes))

    def _show_settings(self) -> None:
        settings = self._session.settings
        for field, (control, setter) in self._tied.items():
            control.setEnabled(settings.applies(field))
            with QSignalBlocker(control):
                setter(getattr(settings, field))


def popover(text: str, page: QWidget) -> QToolButton:
    """A button that drops a page of controls."""
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setMenu(_Popover(button))
    page.setContentsMargins(5, 3, 5, 3)
    holder = QWidgetAction(button)
    holder.setDefaultWidget(page)
    button.menu().addAction(holder)
    return button


class _Popover(QMenu):
    """Tab goes through its controls, where a menu's would go through its actions."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, lambda: self._move_focus(1, None))

    def focusNextPrevChild(self, forward: bool) -> bool:
        self._move_focus(1 if forward else -1, self.focusWidget())
        return True

    def _move_focus(self, step: int, current: QWidget | None) -> None:
        usable = [
            each
            for each in self.findChildren(QWidget)
            if each.isEnabled() and each.isVisible() and not each.focusProxy()
        ]
        if controls := [each for each in usable if each.focusPolicy() & Qt.FocusPolicy.TabFocus]:
            controls.sort(key=lambda each: each.mapTo(self, QPoint()).y())
            place = controls.index(current) + step if current in controls else 0
            controls[place % len(controls)].setFocus(Qt.FocusReason.TabFocusReason)


def command_button(action: QAction, text: str, style: str = "") -> QToolButton:
    """With a shorter text than the command's own."""
    action.setIconText(text)
    button = QToolButton()
    button.setDefaultAction(action)
    button.setObjectName(style)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
