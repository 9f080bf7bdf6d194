"""The bar along the top of the window."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from shotseek.gui.panes.library.cuttings import CUTTINGS
from shotseek.gui.widgets.buttons import command_button


def make_toolbar(actions: Mapping[str, QAction], neural: QWidget, box: QWidget, options: QWidget) -> QToolBar:
    add = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    add.setText("Add Footage…")
    add.setMenu(QMenu(add))
    add.menu().addActions([actions[name] for name in ("add_files", "add_folder")])
    add.menu().addAction(actions["watch"])
    add.menu().addSeparator()
    add.menu().addActions([actions[name] for name in CUTTINGS])
    toolbar = QToolBar("Search", movable=False)
    for widget in (
        add,
        box,
        neural,
        options,
        command_button(actions["export"], "Export…"),
        command_button(actions["rank"], "Rank", "primary"),
    ):
        toolbar.addWidget(widget)
    toolbar.toggleViewAction().setVisible(False)
    return toolbar
