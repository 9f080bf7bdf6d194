"""The Neural checkbox, and the choice of models."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from shotseek.engine.indexing.neural import NeuralChoice, model_names
from shotseek.engine.neural import models
from shotseek.engine.neural.host import INSTALLING, has_extra
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.labels import plain_label

_ABOUT = (
    "With neural models you can search by description, rankings and concepts also go by what shots look like, "
    "and videos without subtitles are transcribed. It all runs on this computer, in the background."
)
_NAMING = (
    "Each is a name on the Hugging Face Hub, or a folder. A model is downloaded once: about 820 MB and 300 MB for "
    f"the usual two. To transcribe nothing, write {models.NO_MODEL} as the speech model."
)


class NeuralSwitch(QCheckBox):
    def __init__(self, session: Session, action: QAction) -> None:
        super().__init__("Neural")
        self._session, self._work, self._action = session, session.neural, action
        self.setToolTip("Embed keyframes, to search by description, and transcribe speech")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(action.trigger)
        for signal in (session.catalogue_changed, session.neural.lane.busy_changed):
            signal.connect(self._show)

    def switch(self) -> None:
        """Only the first time does turning it on need any explaining."""
        if self._work.is_on or (self._work.chosen and has_extra()):
            self._work.turn(NeuralChoice(not self._work.is_on))
        else:
            self.choose_models()
        self._show()

    def offer(self) -> None:
        if not self._work.is_on and has_extra():  # without it, the search itself says what to do
            self.choose_models()

    def go_on(self) -> None:
        if self._work.is_on:
            self._work.turn(NeuralChoice(True))
        else:
            self.switch()

    def choose_models(self) -> None:
        if not has_extra():
            self._session.failed.emit(f"This needs the neural extra: {INSTALLING}, and start Shotseek again.")
            return
        dialog = ModelsDialog(self.window(), *model_names(self._work.chosen), is_on=self._work.is_on)
        dialog.accepted.connect(lambda: self._work.turn(dialog.choice))
        dialog.open()

    def _show(self) -> None:
        for shown in (self, self._action):
            shown.setChecked(self._work.is_on)


class ModelsDialog(QDialog):
    def __init__(self, window: QWidget, image: str, speech: str, *, is_on: bool) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Neural Models")
        self.image = QLineEdit(image, placeholderText=models.IMAGE_MODEL)
        self.speech = QLineEdit(speech, placeholderText=models.SPEECH_MODEL)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        go = buttons.addButton("Use These" if is_on else "Turn On", QDialogButtonBox.ButtonRole.AcceptRole)
        go.setObjectName("primary")
        go.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setContentsMargins(18, 16, 18, 14)
        form.setVerticalSpacing(10)
        form.addRow(plain_label(_ABOUT, wrap=True))
        for title, box in (("&Image model", self.image), ("&Speech model", self.speech)):
            box.setObjectName("box")
            box.setMinimumWidth(26 * self.fontMetrics().height())
            form.addRow(title, box)
        form.addRow(plain_label(_NAMING, "quiet", wrap=True))
        form.addRow(buttons)

    @property
    def choice(self) -> NeuralChoice:
        return NeuralChoice(True, *(box.text().strip() or box.placeholderText() for box in (self.image, self.speech)))
