"""All that a person has said of the open library's footage: labels, absences and the ethogram."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.coding import Coding, CodingChanges, Group, StoredCoding, groups_of, save_coding
from shotseek.engine.api.window.drafts import Labelling
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.undoing import Place, Undoable


class OpenCoding(QObject):
    """The window's one copy. A change is on show at once, saved a moment later, and can be undone."""

    changed = Signal()

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self.adopt(StoredCoding(Coding(), Labelling({})))
        library.outdated.connect(self.reload)

    def adopt(self, stored: StoredCoding) -> None:
        """Quietly."""
        self.current, self.labelling = stored.coding, stored.labelling
        self._draft = CodingChanges()  # stored, but not in `current`

    @property
    def groups(self) -> list[Group]:
        return groups_of(self._library.catalogue, self.current) if self._library.catalogue else []

    def reload(self) -> None:
        """Show what is really stored."""
        draft = self._draft
        self.save_draft(CodingChanges())
        self._library.read(StoredCoding.of, partial(self._show, self.current))
        self.save_draft(draft)

    def _show(self, asked_at: Coding, stored: StoredCoding) -> None:
        if self.current is not asked_at:
            self.reload()
        elif stored.coding != self.current:
            self.save_draft(CodingChanges())
            self.adopt(stored)
            self.changed.emit()

    def change(self, name: str, changes: CodingChanges, place: Place = None) -> None:
        if changes := self.current.news_in(changes):
            self._library.history.push(Undoable(name, self._apply, self.current.undoing(changes), changes, place))

    def save_draft(self, changes: CodingChanges) -> None:
        """Unfinished work, which is stored only to outlast a crash. The next draft or change takes its place."""
        self._save(changes)
        self._draft = changes

    def _save(self, changes: CodingChanges) -> None:
        due, self._draft = self.current.undoing(self._draft).then(changes), CodingChanges()
        if due:
            self._library.save(lambda library: save_coding(library, due))

    def _apply(self, changes: CodingChanges) -> None:
        self._save(changes)
        self.current = self.current.changed(changes)
        self.labelling.apply(changes.labels)
        self.changed.emit()
