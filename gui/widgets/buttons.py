"""Buttons that drop a page of controls, or run a command."""

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget, QWidgetAction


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
            boxes = {each: QRect(each.mapTo(self, QPoint()), each.size()) for each in controls}
            above = {each: sum(other.bottom() < box.top() for other in boxes.values()) for each, box in boxes.items()}
            controls.sort(key=lambda each: (above[each], boxes[each].left()))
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
