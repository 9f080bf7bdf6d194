"""The toolbar's choices of method, stream and options. Each control is tied to one field of `Settings`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSpinBox,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from shotseek.engine.features.streams import STREAMS
from shotseek.engine.ranking.settings import METHODS, MOST_GAUSSIANS, MOST_STATES, Settings
from shotseek.gui.labels import plain_label
from shotseek.gui.session import Session


class SearchOptions(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.controls: dict[str, QWidget] = {}
        self._setters: dict[str, Callable[[Any], None]] = {}

        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for field, choices in (("method", METHODS), ("stream", tuple(STREAMS))):
            row.addWidget(plain_label(field.title(), "quiet"))
            row.addWidget(self._choice(field, choices))
            row.addSpacing(6)
        more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setText("Options…")
        more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        more.setMenu(QMenu(more))
        page = QWidgetAction(more)
        page.setDefaultWidget(self._form())
        more.menu().addAction(page)
        row.addWidget(more)
        session.settings_changed.connect(self._show_settings)
        self._show_settings()

    def _form(self) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        form.setContentsMargins(14, 12, 14, 12)
        form.addRow(plain_label("Filters", "heading"))
        form.addRow(self._switch("no_faces", "Leave out shots with a frontal face"))
        form.addRow("Shortest shot", self._number("min_seconds", QDoubleSpinBox(decimals=1, suffix=" s"), 0, 3600))
        form.addRow(plain_label("Model", "heading"))
        form.addRow("States", self._number("states", QSpinBox(), 1, MOST_STATES))
        form.addRow("Gaussians, positive", self._number("gaussians", QSpinBox(), 1, MOST_GAUSSIANS))
        form.addRow("Gaussians, negative", self._number("negative_gaussians", QSpinBox(), 1, MOST_GAUSSIANS))
        form.addRow("SVM's C", self._number("c", QDoubleSpinBox(decimals=3), 0.001, 1e6))
        form.addRow(self._switch("covariance_gradients", "Covariance gradients"))
        form.addRow(self._switch("diagonal_information", "Diagonal information matrix"))
        reset = QPushButton("Restore Defaults")
        reset.clicked.connect(lambda: self._session.set_settings(Settings()))
        form.addRow(reset)
        return page

    def _choice(self, field: str, choices: tuple[str, ...]) -> QWidget:
        box = QComboBox()
        box.setAccessibleName(field.title())
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for choice in choices:
            box.addItem("RBF" if choice == "rbf" else choice.title(), choice)
        box.currentIndexChanged.connect(lambda: self._change(field, box.currentData()))
        return self._tie(field, box, lambda value: box.setCurrentIndex(box.findData(value)))

    def _number(self, field: str, box: Any, least: float, most: float) -> QWidget:
        box.setRange(least, most)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(lambda value: self._change(field, value))
        return self._tie(field, box, box.setValue)

    def _switch(self, field: str, text: str) -> QWidget:
        box = QCheckBox(text)
        box.toggled.connect(lambda value: self._change(field, value))
        return self._tie(field, box, box.setChecked)

    def _tie(self, field: str, control: QWidget, setter: Callable[[Any], None]) -> QWidget:
        self.controls[field], self._setters[field] = control, setter
        return control

    def _change(self, field: str, value: Any) -> None:
        self._session.set_settings(replace(self._session.settings, **{field: value}))

    def _show_settings(self) -> None:
        for field, control in self.controls.items():
            with QSignalBlocker(control):
                self._setters[field](getattr(self._session.settings, field))
