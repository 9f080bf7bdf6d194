"""The toolbar's search of the transcripts."""

from PySide6.QtCore import Signal

from shotseek.gui.session import Session
from shotseek.gui.text_box import TextBox


class SaidBox(TextBox):
    repeated = Signal()  # the words that are already looked for

    def __init__(self, session: Session) -> None:
        super().__init__(
            "Words that are said", 'Finds shots whose transcript has all the words. Put a phrase in "quotes".'
        )
        self._session = session
        self.setPlaceholderText("Find words that are said  (Ctrl+F)")
        self.setClearButtonEnabled(True)
        self.setMaximumWidth(22 * self.fontMetrics().height())
        self.textEdited.connect(lambda text: text or self.accept())
        session.search.subject_changed.connect(self._follow_subject)

    def accept(self) -> bool:
        self.setModified(False)
        said = " ".join(self.text().split())
        if said and said == self._session.search.subject.said:
            self.repeated.emit()
        self._session.search.look_for(said=said)
        return True

    def show_current(self) -> None:
        self.setText(self._session.search.subject.said)

    def _follow_subject(self) -> None:
        if not self.hasFocus():
            self.show_current()
