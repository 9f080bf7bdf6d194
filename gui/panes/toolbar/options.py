"""The method, the stream and the other options of a search, one click away."""

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QHBoxLayout, QPushButton, QSpinBox, QWidget

from shotseek.engine.api import Settings
from shotseek.engine.api.options import METHODS, MOST_GAUSSIANS, MOST_STATES, single_streams
from shotseek.gui.panes.controls import Controls
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.buttons import popover
from shotseek.gui.widgets.labels import plain_label


class SearchOptions(QWidget):
    def __init__(self, searches: Searches) -> None:
        super().__init__()
        self.controls = Controls(searches, self)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        self.button = popover("Options…", self._form(searches))
        row.addWidget(self.button)
        searches.settings_changed.connect(lambda: self._name_button(searches.settings))

    def _name_button(self, settings: Settings) -> None:
        """Another method or a single stream changes every result, so it is never out of sight."""
        unusual = [each.title() for each in (settings.method, settings.stream) if each not in (None, "auto")]
        self.button.setText(f"{', '.join(unusual) or 'Options'}…")

    def _form(self, searches: Searches) -> QWidget:
        page, controls = QWidget(), self.controls
        form = QFormLayout(page)
        form.addRow("Find moments inside shots", controls.choice("moments", (None, True, False)))
        form.addRow(plain_label("Model", "heading"))
        form.addRow("Method", controls.choice("method", METHODS))
        form.addRow("Stream", controls.choice("stream", (None, *single_streams())))
        form.addRow("States", controls.optional_number("states", QSpinBox(), MOST_STATES))
        form.addRow("SVM's C", controls.optional_number("c", QDoubleSpinBox(decimals=3), 1e6))
        form.addRow("Candidates", controls.number("candidates", QSpinBox(singleStep=500), 1, 1_000_000))
        form.addRow(plain_label("Modified and Fisher", "heading"))
        form.addRow("Gaussians, positive", controls.number("gaussians", QSpinBox(), 1, MOST_GAUSSIANS))
        form.addRow("Gaussians, negative", controls.number("negative_gaussians", QSpinBox(), 1, MOST_GAUSSIANS))
        form.addRow(controls.switch("covariance_gradients", "Covariance gradients"))
        form.addRow(controls.switch("diagonal_information", "Diagonal information matrix"))
        reset = QPushButton("Restore Defaults")
        reset.clicked.connect(lambda: searches.set_settings(Settings()))
        form.addRow(reset)
        return page
