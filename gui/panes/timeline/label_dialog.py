"""Making a label, or changing its name, key, subject, group or kind."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.window.coding import Behaviour
from shotseek.gui.panes.timeline.keys import LabelKeys, keystroke
from shotseek.gui.widgets.labels import plain_label


class LabelDialog(QDialog):
    chosen = Signal(Behaviour)

    def __init__(
        self,
        parent: QWidget,
        keys: LabelKeys,
        behaviours: list[Behaviour],
        old: Behaviour | None,
        like: Behaviour | None,
    ) -> None:
        """A new one starts in the subject and group of `like`."""
        super().__init__(parent)
        self._keys, self._old = keys, old
        self._others = {each.label: each for each in behaviours if each != old}
        self.setWindowTitle("Edit the Label" if old else "New Label")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        model = old or like
        self.name = QLineEdit(old.name if old else "")
        self.key = QLineEdit(old.key if old else next(keys.unused(), ""), placeholderText="None")
        self.subject = _choices({each.subject for each in behaviours}, model.subject if model else "", "Who does it")
        self.group = _choices({each.group for each in behaviours}, model.group if model else "", "Such as: posture")
        self.point = QCheckBox("A point event, which has no duration")
        self.point.setChecked(bool(old and old.point))
        self.note = plain_label(style="quiet", wrap=True)
        self.note.setFixedSize(self.fontMetrics().averageCharWidth() * 60, self.fontMetrics().lineSpacing() * 3)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self._ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        form = QFormLayout(self)
        for text, field in (("Name", self.name), ("Key", self.key), ("Subject", self.subject), ("Group", self.group)):
            form.addRow(text, field)
        form.addRow("", self.point)
        form.addRow(self.note)
        form.addRow(buttons)
        for signal in (self.name.textChanged, self.key.textChanged, self.point.toggled):
            signal.connect(self._check)
        for box in (self.subject, self.group):
            box.editTextChanged.connect(self._check)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.chosen.emit(self._behaviour()))
        (self.key if old else self.name).setFocus()
        self.key.selectAll()
        self._check()

    def _behaviour(self) -> Behaviour:
        texts = self.name.text(), self.subject.currentText(), self.group.currentText()
        behaviour = Behaviour(*texts, self.point.isChecked(), self.key.text())
        if behaviour.key and not keystroke(behaviour.key) and behaviour.key != (self._old and self._old.key):
            raise ShotseekError("A key is one character, or a function key such as F3.")
        if not self._old and behaviour.label in self._others:
            raise ShotseekError("There is a label of that name already.")
        return behaviour

    def _check(self) -> None:
        try:
            self.note.setText(self._about(self._behaviour()))
            self._ok.setEnabled(True)
        except ShotseekError as error:
            self.note.setText(str(error))
            self._ok.setEnabled(False)

    def _about(self, behaviour: Behaviour) -> str:
        notes, key = [], self._keys.stroke(behaviour.key)
        if behaviour.label in self._others:
            notes.append("There is a label of that name, and the two will be merged.")
        if sharing := [each for each in self._others.values() if each.shares_key(behaviour)]:
            notes.append(f"{sharing[0].title} has that key now, and will lose it.")
        if command := self._keys.command_with(behaviour.key):
            notes.append(f"{key} also means {command}, so it codes only while Label Keys is on.")
        return " ".join(notes) or "Labels of one subject and group exclude each other, unless they are point events."


def _choices(known: set[str], text: str, hint: str) -> QComboBox:
    box = QComboBox(editable=True)
    box.addItems(sorted(known - {""}))
    box.setEditText(text)
    if line := box.lineEdit():
        line.setPlaceholderText(hint)
    return box
