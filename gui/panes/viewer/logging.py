"""What a person says of the shot in the player: its labels, its rating, and in a bin its note."""

from PySide6.QtWidgets import QGridLayout, QWidget

from shotseek.engine.api.window.selects import MOST_STARS
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.labels import plain_label
from shotseek.gui.widgets.stars import Stars


class LoggingRows(QWidget):
    def __init__(self, bins: OpenBins, player: Player, label_box: QWidget, note_box: QWidget) -> None:
        super().__init__()
        self._bins, self._player = bins, player
        self.stars = Stars(MOST_STARS, "Rating (Alt+1 to Alt+5, and Alt+0 for none)")
        self._note = plain_label("Note", "quiet"), note_box
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        for column, part in enumerate((plain_label("Labels", "quiet"), label_box, self.stars)):
            grid.addWidget(part, 0, column)
        grid.addWidget(self._note[0], 1, 0)
        grid.addWidget(note_box, 1, 1, 1, 2)
        self.stars.chosen.connect(lambda stars: bins.rate([*filter(None, [player.chosen])], stars, player.chosen))
        for signal in (player.state_changed, bins.rated):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        span = self._player.chosen
        self.stars.show_rating(self._bins.ratings.of(span) if span else 0)
        for part in self._note:
            part.setVisible(self._player.is_clip)
