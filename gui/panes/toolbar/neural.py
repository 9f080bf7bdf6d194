"""The Neural checkbox, and the choice of models."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from shotseek.engine.api.options import ANY_LANGUAGE, IMAGE_MODEL, NO_MODEL, SPEECH_MODEL, VIDEO_MODEL
from shotseek.engine.api.window.networks import (
    INSTALLING,
    NeuralChoice,
    has_extra,
    language_name,
    model_names,
    video_model_name,
)
from shotseek.gui.state.catch_up import CatchUp
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.labels import plain_label

_ABOUT = (
    "With neural models you can search by description, rankings and concepts also go by what shots look like, "
    "and videos without subtitles are transcribed. It all runs on this computer, in the background."
)
_NAMING = (
    "A model is a name on the Hugging Face Hub, or a folder. Each is downloaded once: about 820, 790 and 300 MB "
    f"for the usual three. To do without the video or the speech model, write {NO_MODEL}. The language is a name or "
    f"a code, such as German or de, or {ANY_LANGUAGE} to have it detected."
)


class NeuralSwitch(QCheckBox):
    refused = Signal(str)

    def __init__(self, library: OpenLibrary, catch_up: CatchUp, action: QAction) -> None:
        super().__init__("Neural")
        self._catch_up, self._action = catch_up, action
        self.setToolTip("Embed the pictures, to search by description, and transcribe speech")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(action.trigger)
        for signal in (library.catalogue_changed, catch_up.lane.busy_changed):
            signal.connect(self._show)

    def switch(self) -> None:
        """Only the first time does turning it on need any explaining."""
        if self._catch_up.is_on or (self._catch_up.chosen and has_extra()):
            self._catch_up.turn(NeuralChoice(not self._catch_up.is_on))
        else:
            self.choose_models()
        self._show()

    def offer(self) -> None:
        if not self._catch_up.is_on and has_extra():  # without it, the search itself says the same
            self.choose_models()

    def choose_models(self) -> None:
        if not has_extra():
            self.refused.emit(
                f"Neural adds search by description and transcribes speech: to get it, {INSTALLING} and start again."
            )
            return
        dialog = ModelsDialog(
            self.window(),
            *model_names(self._catch_up.chosen),
            video_model_name(self._catch_up.chosen),
            language_name(self._catch_up.chosen),
            is_on=self._catch_up.is_on,
        )
        dialog.accepted.connect(lambda: self._catch_up.turn(dialog.choice))
        dialog.open()

    def _show(self) -> None:
        for shown in (self, self._action):
            shown.setChecked(self._catch_up.is_on)


class ModelsDialog(QDialog):
    def __init__(self, window: QWidget, image: str, speech: str, video: str, language: str, *, is_on: bool) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Neural Models")
        self.image = QLineEdit(image, placeholderText=IMAGE_MODEL)
        self.speech = QLineEdit(speech, placeholderText=SPEECH_MODEL)
        self.video = QLineEdit(video, placeholderText=VIDEO_MODEL)
        self.language = QLineEdit(language, placeholderText=ANY_LANGUAGE)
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
        titles = "&Image model", "&Video model", "&Speech model", "Speech &language"
        for title, box in zip(titles, (self.image, self.video, self.speech, self.language), strict=True):
            box.setObjectName("box")
            box.setMinimumWidth(26 * self.fontMetrics().height())
            form.addRow(title, box)
        form.addRow(plain_label(_NAMING, "quiet", wrap=True))
        form.addRow(buttons)

    @property
    def choice(self) -> NeuralChoice:
        boxes = self.image, self.speech, self.video, self.language
        image, speech, video, language = (box.text().strip() or box.placeholderText() for box in boxes)
        return NeuralChoice(True, image, speech, video, None if speech.lower() == NO_MODEL else language)
