"""The labels' own keys. No key ever belongs to a label and a command at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.timeline.bouts import OpenBouts
from shotseek.gui.state.timeline.video_coding import VideoCoding

_OFFERED = "123456789bzacdefghinpstuvwxy"


def keystroke(key: str) -> str:
    """As Qt writes it, or "" if it is neither one character nor a function key."""
    sequence = QKeySequence(key)
    if sequence.count() != 1 or sequence[0].keyboardModifiers() != Qt.KeyboardModifier.NoModifier:  # type: ignore[index]
        return ""
    text = sequence.toString()
    return text if len(text) == 1 or (text[:1] == "F" and text[1:].isdigit()) else ""


class LabelKeys(QObject):
    """They work while the timeline is on show. One that is a command's too works only while they `come_first`."""

    changed = Signal()

    def __init__(
        self,
        timeline: QWidget,
        coding: OpenCoding,
        video_coding: VideoCoding,
        bouts: OpenBouts,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__(timeline)
        self._timeline, self._coding, self._video_coding, self._bouts = timeline, coding, video_coding, bouts
        self._usual = {action: action.shortcuts() for action in commands.values()}
        self._commands = {keys.toString(): action for action, own in self._usual.items() for keys in own}
        self._come_first, self._hidden = commands["label_keys"], commands["hide_timeline"]
        self._labels: dict[str, list[str]] = {}  # by keystroke, of those that work now
        self._shortcuts: list[QShortcut] = []
        for signal in (video_coding.changed, self._come_first.toggled, self._hidden.toggled):
            signal.connect(self._bind)
        self._hidden.toggled.connect(bouts.end_all)

    def works(self, label: str) -> bool:
        return any(label in labels for labels in self._labels.values())

    @property
    def any_give_way(self) -> bool:
        ethogram = self._coding.current.ethogram
        return any(self.command_with(each.key) and not self.works(label) for label, each in ethogram.items())

    def stroke(self, key: str) -> str:
        """BORIS tells a from A. Where only the capital is in use, it needs no Shift."""
        twinned = key.isupper() and any(each.key == key.lower() for each in self._coding.current.ethogram.values())
        return keystroke(key) and "Shift+" * twinned + keystroke(key)

    def command_with(self, key: str) -> str:
        """The text of the command whose key it is, if any."""
        action = self._commands.get(self.stroke(key))
        return action.text().removesuffix("…") if action else ""

    def unused(self) -> Iterator[str]:
        """Those that no command has come first."""
        taken = {keystroke(each.key) for each in self._coding.current.ethogram.values()}
        return (key for key in _OFFERED if keystroke(key) not in taken)

    def _bind(self) -> None:
        ethogram, labels = self._coding.current.ethogram, defaultdict(list)
        for label, each in () if self._hidden.isChecked() else sorted(ethogram.items()):
            if (stroke := self.stroke(each.key)) and (self._come_first.isChecked() or stroke not in self._commands):
                labels[stroke].append(label)
        if labels != self._labels:
            self._labels = dict(labels)
            self._make_shortcuts(labels)
            self.changed.emit()

    def _make_shortcuts(self, strokes: Iterable[str]) -> None:
        for shortcut in self._shortcuts:
            shortcut.setEnabled(False)
            shortcut.deleteLater()
        for action, own in self._usual.items():
            action.setShortcuts([keys for keys in own if keys.toString() not in self._labels])
        self._shortcuts = []
        for stroke in strokes:
            self._shortcuts.append(shortcut := QShortcut(QKeySequence(stroke), self._timeline, autoRepeat=False))
            shortcut.activated.connect(partial(self._press, stroke))

    def _press(self, stroke: str) -> None:
        """Where subjects share a key, the current lane's is meant."""
        behaviour, current = self._video_coding.behaviour, self._video_coding.label
        subject = behaviour(current).subject if current else ""
        label = min(self._labels[stroke], key=lambda label: behaviour(label).subject != subject)
        self._bouts.press(label)
