"""What is known of the library's files: their facts, and the text of imported catalogues."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Change, Library, Outcome, Progress
from shotseek.engine.api.window.archive import Inventory, inventory_of
from shotseek.engine.api.window.text_files import TextChoices
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.undoing import Done


class Archive(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, library: OpenLibrary, indexing: Indexing) -> None:
        super().__init__(library)
        self._library, self._indexing, self._lane = library, indexing, lanes.add(after=[library.saving])
        self.inventory = Inventory()
        self._again = False
        for signal in (library.catalogue_changed, library.outdated):
            signal.connect(self._reload)

    def adopt(self, inventory: Inventory) -> None:
        """Quietly."""
        self._lane.withdraw()
        self.inventory = inventory

    def import_catalogue(self, file: Path, how: TextChoices) -> None:
        def work(library: Library, _: Progress) -> Outcome:
            outcome = library.archive.import_catalogue(file, encoding=how.encoding, columns=how.columns)
            steps.append(outcome.undo)
            return outcome

        def reverse() -> None:
            self._library.save(lambda _: steps.append(steps.pop()().undo))
            self._reload()

        steps: list[Callable[[], Change]] = []  # the one that undoes the import, or that redoes it
        self._indexing.submit(work, lambda: self._library.history.push(Done("Import the Catalogue", reverse)))

    def _reload(self) -> None:
        self._again, api = self._lane.busy, self._library.api
        if api and not self._again:
            before = self.inventory
            self._lane.submit(lambda _: before if (now := inventory_of(api)) == before else now, self._take)

    def _take(self, inventory: Inventory) -> None:
        before, self.inventory = self.inventory, inventory
        if self._again:
            self._reload()
        if inventory is not before:
            self.changed.emit()
