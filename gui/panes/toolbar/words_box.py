"""The toolbar's searches by words: for what is shown, and for what is said."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QGuiApplication, QImage, QKeyEvent, QKeySequence

from shotseek.gui.state.pictures import from_image
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.file_dialogs import local_paths
from shotseek.gui.widgets.text_box import TextBox

# For each of a query's terms: the box's name, its placeholder and its tip.
_KINDS = {
    "text": (
        "Description",
        "Describe it, or drop a picture or clip  (D)",
        "Finds shots and moments that look like your words. Marks then refine it. "
        "A picture or a clip that you drop or paste here becomes an example.",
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
    given_files = Signal(list)  # of paths
    given_picture = Signal(object)  # BGR
    refused = Signal(str)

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

    def paste_example(self) -> None:
        if not self._take(QGuiApplication.clipboard().mimeData()):
            self.refused.emit("There is no picture or clip to paste. Copy one first.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste) and self._take(QGuiApplication.clipboard().mimeData()):
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        data = event.mimeData()
        if local_paths(data) or data.hasImage() or data.hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the source would delete the files
            event.accept()

    dragMoveEvent = dragEnterEvent

    def dropEvent(self, event: QDropEvent) -> None:
        if self._take(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
        else:
            super().dropEvent(event)

    def _take(self, data: QMimeData | None) -> bool:
        """Returns whether it held an example."""
        if data and (paths := local_paths(data)):
            self.given_files.emit(paths)
        elif data and data.hasImage() and not (image := QImage(data.imageData())).isNull():
            self.given_picture.emit(from_image(image))
        else:
            return False
        return True

    def show_current(self) -> None:
        self.setText(self._searches.query.terms.get(self._field, ""))

    def _follow_terms(self) -> None:
        if not self.hasFocus():
            self.show_current()
