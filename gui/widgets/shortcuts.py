"""The sheet of keys, made from the table of commands."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from shotseek.gui.widgets.labels import plain_label
from shotseek.gui.widgets.menus import Menus

_COLUMNS = 3


class ShortcutSheet(QDialog):
    def __init__(self, window: QWidget, menus: Menus, actions: Mapping[str, QAction]) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        page, grids, rows = QWidget(), [QGridLayout() for _ in range(_COLUMNS)], [0] * _COLUMNS
        keyed = {title: [each for each in commands if each and each.keys] for title, commands in menus.items()}
        for title, commands in sorted(keyed.items(), key=lambda menu: -len(menu[1])):
            column = rows.index(min(rows))
            heading = plain_label(title.replace("&", ""), "heading")
            heading.setContentsMargins(0, 10 if rows[column] else 0, 0, 2)
            grids[column].addWidget(heading, rows[column], 0)
            for row, command in enumerate(commands, rows[column] + 1):
                keys = actions[command.name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                grids[column].addWidget(plain_label(command.text.removesuffix("…")), row, 0)
                grids[column].addWidget(plain_label(keys, "quiet"), row, 1)
            rows[column] += len(commands) + 1
        across = QHBoxLayout(page)
        across.setSpacing(28)
        for grid, used in zip(grids, rows, strict=True):
            grid.setHorizontalSpacing(14)
            grid.setVerticalSpacing(3)
            grid.setRowStretch(used, 1)
            across.addLayout(grid)
        room = QScrollArea(widgetResizable=True)
        room.setFrameShape(QFrame.Shape.NoFrame)
        room.setAccessibleName("Keys")
        room.setWidget(page)
        QVBoxLayout(self).addWidget(room)
        self.resize((page.sizeHint() * 1.06).boundedTo(self.screen().availableSize() * 0.94))
