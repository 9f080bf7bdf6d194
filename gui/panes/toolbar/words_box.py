"""The search box: for what is shown, for what is said, and for examples from outside."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QGuiApplication, QImage, QKeyEvent, QKeySequence, QResizeEvent

from shotseek.engine.api.window.drafts import read_words, typed_words
from shotseek.gui.state.pictures import from_image
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.file_dialogs import local_paths
from shotseek.gui.widgets.text_box import TextBox

_HINTS = (  # the longest that fits is shown
    'Describe a shot, "quote what is said", or drop a picture or clip  (D)',
    'Describe it, "quote speech", or drop a picture',
    'Describe it, or "quote speech"',
)
_MARGINS = 44  # pixels, with the button that clears it
_TIP = (
    "A description finds shots and moments that look like your words.\n"
    'Words in "quotes" find where they are said. Quote words "one" "by" "one" if they may be apart.\n'
    "A picture or a clip that you drop or paste here becomes an example."
)


class WordsBox(TextBox):
    repeated = Signal()  # the words that are already looked for
    asked = Signal()
    given_files = Signal(list)  # of paths
    given_picture = Signal(object)  # BGR
    refused = Signal(str)

    def __init__(self, searches: Searches) -> None:
        super().__init__("Search", _TIP)
        self._searches = searches
        self.setClearButtonEnabled(True)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance(_HINTS[-1]) + _MARGINS)
        self.textEdited.connect(lambda text: text or self.accept())
        searches.terms_changed.connect(self._follow_terms)

    def begin_quotation(self) -> None:
        """Beside the description, and in the place of any earlier one."""
        self.setFocus()
        self.setText(f'{read_words(self.text())["text"]} ""'.lstrip())
        self.cursorBackward(False)

    def accept(self) -> bool:
        self.setModified(False)
        query, words = self._searches.query, read_words(self.text())
        if words == read_words(typed_words(query)):
            if any(words.values()):
                self.repeated.emit()
        else:
            self._searches.look_for(**words)
        if words["text"]:
            self.asked.emit()
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        fitting = (hint for hint in _HINTS if self.fontMetrics().horizontalAdvance(hint) + _MARGINS <= self.width())
        self.setPlaceholderText(next(fitting, _HINTS[-1]))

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
        self.setText(typed_words(self._searches.query))

    def _follow_terms(self) -> None:
        if not self.hasFocus():
            self.show_current()
