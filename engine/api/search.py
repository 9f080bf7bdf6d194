"""A search that a library keeps."""

from dataclasses import asdict, dataclass, replace

from shotseek.engine.api import changes, listings
from shotseek.engine.api.arguments import FilePath, Shots, path_of
from shotseek.engine.api.examples import examples_of
from shotseek.engine.api.results import Change, Outcome
from shotseek.engine.formats.reading.annotations import import_marks
from shotseek.engine.formats.reading.columns import Headings, Reading
from shotseek.engine.formats.searches import export_search
from shotseek.engine.formats.writing.annotations import export_marks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.filtering import Filter
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.saved import SavedSearch, load_search, remove_search, save_search, turn_to_search
from shotseek.engine.search.settings import Settings
from shotseek.engine.table import Table


class Search:
    """One of those that the window lists. It is read afresh at each use, and each change is saved at once."""

    def __init__(self, library: StoredLibrary, number: int) -> None:
        self._library, self._id = library, number

    def __repr__(self) -> str:
        return f"Search({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Search) and (other._library.folder, other._id) == (self._library.folder, self._id)

    def __hash__(self) -> int:
        return hash(self._id)

    @property
    def name(self) -> str:
        return self._now().name

    @property
    def query(self) -> Query:
        return self._now().query.replace(folder=self._library.folder)

    @property
    def settings(self) -> Settings:
        return Settings(**self._now().settings)

    def marks(self) -> Table:
        """In the order made."""
        return listings.marks(self._library.catalogue(), self._now().marks)

    def mark(self, shots: Shots, wanted: bool = True) -> Change:
        """A mark takes the place of any that is on much the same range."""
        if wanted not in (True, False):
            raise TypeError(f"wanted must be True or False, not {wanted!r}")
        return changes.mark(self._library, self._id, examples_of(self._library, shots, wanted=wanted), bool(wanted))

    def unmark(self, shots: Shots) -> Change:
        """Takes away any mark that is on much the same range."""
        return changes.mark(self._library, self._id, examples_of(self._library, shots), None)

    def update(
        self,
        *,
        label: str | None = None,
        text: str | None = None,
        concept: str | None = None,
        said: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        """What is None stays as it is, and "" takes words out."""
        terms = {"label": label, "text": text, "concept": concept, "said": said}
        if settings:
            Filter.of(self._library, self._library.catalogue(), settings.where)  # refuses unknown fields
        with self._library.database.as_one():
            search = self._now().looking_for(**{name: words for name, words in terms.items() if words is not None})
            save_search(self._library, search if settings is None else replace(search, settings=asdict(settings)))

    def rename(self, name: str) -> None:
        with self._library.database.as_one():
            save_search(self._library, replace(self._now(), name=name, named=True))

    def make_current(self) -> None:
        """The current search is the one that the window opens with."""
        turn_to_search(self._library, self._now().id)

    def delete(self) -> None:
        """With its marks. A library that loses its last search gets an empty one."""
        remove_search(self._library, self._now().id)

    def rank(self, *, progress: Progress | None = None) -> Ranking:
        from shotseek.engine.search.searching import search

        library, saved = self._library, self._now()
        return search(library, library.catalogue(), saved.query, Settings(**saved.settings), progress or Progress())

    def import_marks(self, file: FilePath, *, encoding: str | None = None, columns: Headings | None = None) -> Outcome:
        with Reading.of(encoding, columns).explaining() as reading:
            return Outcome(import_marks(self._library, path_of(file), self._now().id, reading), reading.notes)

    def export_marks(self, file: FilePath, *, overwrite: bool = False) -> Outcome:
        return Outcome(export_marks(self._library, path_of(file), self._now().id, overwrite=overwrite))

    def export(self, file: FilePath, *, overwrite: bool = False, progress: Progress | None = None) -> Outcome:
        """For another library's `import_search`. The file holds a clip of each mark."""
        path, progress = path_of(file), progress or Progress()
        return Outcome(export_search(self._library, self._now(), path, progress, overwrite=overwrite))

    def _now(self) -> SavedSearch:
        return load_search(self._library, self._id)


@dataclass(frozen=True, kw_only=True)
class ImportedSearch(Outcome):
    search: Search
