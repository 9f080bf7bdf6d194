"""The menu of a right click on a shot."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from shotseek.engine.api.window.selects import MOST_STARS


def show_shot_menu(
    parent: QWidget, actions: Mapping[str, QAction], fill_bins: Callable[[QMenu], None], in_bin: bool, point: QPoint
) -> None:
    """Its commands are for the shot in the player, or for the selection."""
    menu = QMenu(parent)
    menu.setObjectName("shot")
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(*names: str) -> None:
        menu.addActions([actions[name] for name in names])

    add("similar", "wanted", "unwanted", *(() if in_bin else ("unmark",)))
    menu.addSeparator()
    add(*(("note", "take_out") if in_bin else ("put",)))
    fill_bins(menu.addMenu("Put In"))
    menu.addMenu("Rate").addActions([actions[f"rate_{stars}"] for stars in range(MOST_STARS, -1, -1)])
    add("label")
    menu.addSeparator()
    add("in_video", "reveal_file", "copy_timecode")
    for action in menu.actions():
        action.setShortcutVisibleInContextMenu(True)
    menu.popup(point)
