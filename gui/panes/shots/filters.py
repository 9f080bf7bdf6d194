"""Filters, which narrow a search's lists or a bin: by length, faces, and conditions on anything that is known."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QHBoxLayout, QListWidget, QPushButton, QWidget

from shotseek.engine.api import Settings, ShotseekError
from shotseek.engine.api.window.archive import Condition, FieldChoices, checked, field_choices
from shotseek.gui.panes.controls import Controls, HasSettings
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.buttons import popover
from shotseek.gui.widgets.labels import plain_label, plain_tip

_FACES = {"With or without": (False, False), "With a face": (False, True), "Without a face": (True, False)}
_OPERATORS = {"=": "is", "!=": "is not", "~": "contains", "!~": "lacks", ">=": "from", "<=": "up to"}
_FILTERS = ("where", "min_seconds", "max_seconds", "no_faces", "only_faces", "zone")
_HINT = "Choose a field and a value above, and press Add."
_LONGEST_SECONDS = 360_000


class Filters(QWidget):
    def __init__(
        self,
        owner: HasSettings,
        lanes: Lanes,
        library: OpenLibrary,
        archive: Archive,
        coding: OpenCoding,
        *,
        zoned: bool,
    ) -> None:
        super().__init__()
        self._owner, self._lane, self._library, self._archive, self._coding = (
            owner,
            lanes.add(),
            library,
            archive,
            coding,
        )
        self.controls = controls = Controls(owner, self)
        self.faces = QComboBox()
        self.faces.addItems(list(_FACES))
        self.faces.textActivated.connect(self._choose_faces)
        shortest, longest = (QDoubleSpinBox(decimals=1, suffix=" s") for _ in range(2))
        self._form = form = QFormLayout(self)
        form.addRow(self._condition_row())
        self.problem, self.conditions = plain_label(style="quiet", wrap=True), QListWidget()
        self.conditions.setObjectName("box")
        self.conditions.setAccessibleName("Conditions")
        self.conditions.setToolTip("Double-click one to take it away")
        self.conditions.itemActivated.connect(lambda item: self._remove(self.conditions.row(item)))
        self.conditions.setFixedHeight(4 * self.fontMetrics().height() + 12)
        form.addRow(self.conditions)
        form.addRow(self.problem)
        form.addRow("Shortest", controls.number("min_seconds", shortest, 0, _LONGEST_SECONDS))
        form.addRow("Longest", controls.optional_number("max_seconds", longest, _LONGEST_SECONDS, "Any"))
        form.addRow("Frontal faces", self.faces)
        self.zone = plain_label(style="quiet")
        form.addRow("Zone", self.zone)
        form.setRowVisible(self.zone, zoned)
        self.clear = QPushButton("Clear the Filters")
        self.clear.clicked.connect(self._clear)
        form.addRow(self.clear)
        self.button = popover("Filter…", self)
        self.button.setObjectName("small")
        owner.settings_changed.connect(self._show)
        library.opened.connect(self._show)

    def _condition_row(self) -> QHBoxLayout:
        self.field, self.operator, self.value = QComboBox(maxVisibleItems=24), QComboBox(), QComboBox(editable=True)
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        add, row = QPushButton("Add"), QHBoxLayout()
        for box, name, characters in ((self.field, "Field", 12), (self.operator, "Test", 7), (self.value, "Value", 16)):
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(characters)
            row.addWidget(box)
        row.addWidget(add)
        self.field.currentIndexChanged.connect(self._offer_values)
        add.clicked.connect(self._add)
        if line := self.value.lineEdit():
            line.setPlaceholderText("Type or choose")
            line.returnPressed.connect(self._add)
        return row

    def showEvent(self, event: QShowEvent) -> None:
        if catalogue := self._library.catalogue:
            known = catalogue, self._archive.inventory, list(self._coding.labelling.counts)
            self._lane.replace(lambda _: field_choices(*known), self._offer_fields)

    def _offer_fields(self, fields: list[FieldChoices]) -> None:
        if fields != [self.field.itemData(place) for place in range(self.field.count())]:
            heading = self.field.currentText() or "Rating"
            self.field.clear()
            for each in fields:
                self.field.addItem(each.heading, each)
            self.field.setCurrentText(heading)

    def _offer_values(self) -> None:
        self.operator.clear()
        self.value.clear()
        if field := self.field.currentData():
            for operator in filter(field.operators.__contains__, _OPERATORS):
                self.operator.addItem(_OPERATORS[operator], operator)
            self.value.addItems(field.values)
            self.value.clearEditText()
            if field.name == "rating":
                self.operator.setCurrentText(_OPERATORS[">="])

    def _add(self) -> None:
        if not (field := self.field.currentData()):
            return
        settings, text = (
            self._owner.settings,
            str(Condition(field.name, self.operator.currentData(), self.value.currentText())),
        )
        try:
            checked(text)
        except ShotseekError as error:
            self.problem.setText(str(error))
            return
        self._owner.set_settings(replace(settings, where=list(dict.fromkeys([*settings.where, text]))))

    def _remove(self, place: int) -> None:
        where = self._owner.settings.where
        self._owner.set_settings(replace(self._owner.settings, where=[*where[:place], *where[place + 1 :]]))

    def _clear(self) -> None:
        unset = {name: getattr(Settings(), name) for name in _FILTERS}
        self._owner.set_settings(replace(self._owner.settings, **unset))

    def _choose_faces(self, text: str) -> None:
        without, only = _FACES[text]
        self._owner.set_settings(replace(self._owner.settings, no_faces=without, only_faces=only))

    def _show(self) -> None:
        settings = self._owner.settings
        self.faces.setCurrentIndex(list(_FACES.values()).index((settings.no_faces, settings.only_faces)))
        self.zone.setText(
            "Results keep to it. Z takes it away." if settings.zone else "Drag a box on the picture, and press Z."
        )
        self.conditions.clear()
        self.conditions.addItems(list(map(_in_words, settings.where)))
        self.problem.setText("All must hold. Double-click one to take it away." if settings.where else _HINT)
        self.button.setText("Filtered…" if (lit := settings.filters or bool(settings.zone)) else "Filter…")
        self.button.setToolTip(plain_tip("\n".join(map(_in_words, settings.where))) if settings.where else "")
        self.button.setProperty("lit", lit)
        self.button.style().polish(self.button)
        self.clear.setEnabled(lit)


def _in_words(text: str) -> str:
    condition = Condition.parsed(text)
    return f"{condition.field} {_OPERATORS.get(condition.operator, condition.operator)} {condition.value}".strip()
