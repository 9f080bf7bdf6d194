"""The toolbar's searches by words: for what is shown, and for what is said."""

from PySide6.QtCore import Signal

from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.text_box import TextBox

# For each of a query's terms: the box's name, its placeholder and its tip.
_KINDS = {
    "text": (
        "Description",
        "Describe what is shown  (D)",
        "Finds shots and moments that look like your words. Marks then refine it.",
    ),
    "said": (
        "Words that are said",
        "Spoken words  (Ctrl+F)",
        'Finds where all the words are said. Put a phrase in "quotes".',
    ),
}


class WordsBox(TextBox):
    repeated = Signal()  # the words that are already looked for
    asked = Signal()

    def __init__(self, searches: Searches, field: str) -> None:
        name, placeholder, tip = _KINDS[field]
        super().__init__(name, tip)
        self._searches, self._field = searches, field
        self.setPlaceholderText(placeholder)
        self.setClearButtonEnabled(True)
        self.setMaximumWidth(22 * self.fontMetrics().height())
        self.textEdited.connect(lambda text: text or self.accept())
        searches.terms_changed.connect(self._follow_terms)

    def accept(self) -> bool:
        self.setModified(False)
        words = " ".join(self.text().split())
        if words and words == self._searches.query.terms.get(self._field, ""):
            self.repeated.emit()
        self._searches.look_for(**{self._field: words})
        if words:
            self.asked.emit()
        return True

    def show_current(self) -> None:
        self.setText(self._searches.query.terms.get(self._field, ""))

    def _follow_terms(self) -> None:
        if not self.hasFocus():
            self.show_current()
