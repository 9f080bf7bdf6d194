"""Makes the state objects, and opens a library in them all. Only the window holds it: a pane is given what it uses."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject

from shotseek.engine.api import Library, Progress
from shotseek.engine.api.refusals import DamagedLibraryError
from shotseek.engine.api.window.archive import Inventory, inventory_of
from shotseek.engine.api.window.coding import StoredCoding
from shotseek.engine.api.window.drafts import SavedSearch, load_searches
from shotseek.engine.api.window.footage import Catalogue, catalogue_of
from shotseek.engine.api.window.networks import Network, chosen_networks
from shotseek.engine.api.window.selects import Selects
from shotseek.engine.api.window.training import StoredConcepts
from shotseek.engine.api.window.upkeep import Damage
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.browsing import Browsing
from shotseek.gui.state.catch_up import CatchUp
from shotseek.gui.state.closing import Closing
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.guests import Guests
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.lists import Lists
from shotseek.gui.state.offline import Offline
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.state.segmenting import Segmenting
from shotseek.gui.state.transcripts import Transcripts
from shotseek.gui.state.watching import Watching


@dataclass(frozen=True)
class _Contents:
    """What is read of a library before any of it is shown."""

    api: Library
    catalogue: Catalogue
    searches: tuple[list[SavedSearch], int]
    coding: StoredCoding
    concepts: StoredConcepts
    networks: dict[str, Network]
    selects: Selects
    inventory: Inventory


class Session(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.lanes = lanes = Lanes(self)
        self.library = library = OpenLibrary(lanes)
        self.opening = lanes.add(after=[library.saving])
        self.indexing = Indexing(lanes, library)
        self.catch_up = CatchUp(lanes, library, self.indexing)
        self.thumbnails = Thumbnails(lanes, library)
        self.searches = searches = Searches(library)
        self.coding = coding = OpenCoding(library)
        self.bins = bins = OpenBins(library)
        self.archive = archive = Archive(lanes, library, self.indexing)
        self.concepts = Concepts(lanes, library, self.coding)
        self.segmenting = Segmenting(lanes, library, self.coding)
        self.results = Results(
            lanes, library, self.indexing, self.catch_up, searches, coding, self.concepts, bins, archive
        )
        self.transcripts = Transcripts(lanes, library, self.searches)
        self.guests = Guests(library, self.indexing, self.searches)
        self.offline = Offline(lanes, library)
        self.offline.returned.connect(self.catch_up.start)
        self.watching = Watching(lanes, library, self.indexing)
        self.browsing = Browsing(lanes, library, archive, self.offline, searches, coding, bins)
        self.lists = Lists(library, archive, self.browsing, searches, self.results, coding, bins)
        self.picks = self.lists.picks

    def open(
        self,
        folder: Path | Callable[[Progress], Path],
        *,
        create: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """`folder` may be work that makes the library first."""

        def read(progress: Progress) -> _Contents | Damage:
            try:
                return contents_of(folder if isinstance(folder, Path) else folder(progress), progress)
            except DamagedLibraryError as error:
                return Damage.of(error)

        def contents_of(place: Path, progress: Progress) -> _Contents:
            progress.report("Opening the library")
            api = Library(place, create=create, auto_catch_up=False)
            searches, coding, concepts = load_searches(api), StoredCoding.of(api), StoredConcepts.of(api)
            return _Contents(
                api,
                catalogue_of(api),
                searches,
                coding,
                concepts,
                chosen_networks(api),
                Selects.of(api),
                inventory_of(api),
            )

        def finish(contents: _Contents | Damage) -> None:
            if isinstance(contents, Damage):
                self.library.damaged.emit(contents)
            else:
                self._adopt(contents)
                then()

        self.opening.replace(read, finish, request=(folder, create, then))

    def close(self) -> Closing:
        """Cancels everything but the saving of a person's work."""
        self.library.leaving.emit()
        return self.lanes.close(self.library.api.close if self.library.api else lambda: None, self.library.unsaved)

    def _adopt(self, contents: _Contents) -> None:
        library, previous = self.library, self.library.api
        library.leave()
        self.indexing.lane.cancel()
        self.catch_up.adopt(contents.catalogue, contents.networks)
        library.adopt(contents.api, contents.catalogue)
        self.searches.adopt(*contents.searches)
        self.coding.adopt(contents.coding)
        self.archive.adopt(contents.inventory)
        self.bins.adopt(contents.selects)
        self.concepts.adopt(contents.concepts)
        self.results.forget()

        library.opened.emit()
        library.catalogue_changed.emit()
        self.searches.announce()
        self.results.changed.emit()
        self.catch_up.start()
        self.results.rank()
        if previous and previous.folder == contents.api.folder:  # it may have been changed since it was read
            library.refresh()
            self.coding.reload()
            self.bins.reload()
            self.concepts.reload()
            self.searches.reload(turning=True)
