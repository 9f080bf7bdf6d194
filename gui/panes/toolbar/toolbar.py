"""The bar along the top of the window."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from shotseek.gui.panes.library.cuttings import CUTTINGS
from shotseek.gui.widgets.buttons import command_button


def make_toolbar(
    actions: Mapping[str, QAction], neural: QWidget, boxes: Sequence[QWidget], options: QWidget
) -> QToolBar:
    add = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    add.setText("Add Footage…")
    add.setMenu(QMenu(add))
    add.menu().addActions([actions[name] for name in ("add_files", "add_folder")])
    add.menu().addSeparator()
    add.menu().addActions([actions[name] for name in CUTTINGS])
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    for box, stretch in zip(boxes, (3, 2), strict=True):
        (policy := box.sizePolicy()).setHorizontalStretch(stretch)
        box.setSizePolicy(policy)
    toolbar = QToolBar("Search", movable=False)
    for widget in (
        add,
        neural,
        *boxes,
        gap,
        options,
        command_button(actions["export"], "Export…"),
        command_button(actions["rank"], "Rank", "primary"),
    ):
        toolbar.addWidget(widget)
    toolbar.toggleViewAction().setVisible(False)
    return toolbar
