"""For the window, and not promised: changes that are shown at once, and saved a moment later on another thread.

It keeps `SavedSearch`es and a `Labelling` in memory. The rules say what an action changes, and touch no disk.
They are the ones that `Search` and `Library` go by. The functions below then save just that.
"""

from shotseek.engine.api.library import Library
from shotseek.engine.api.search import Search
from shotseek.engine.library import labels, marks
from shotseek.engine.library.labelling import LabelChanges, Labelling, Names
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.marks import MarkChanges, mark_changes
from shotseek.engine.search import saved
from shotseek.engine.search.saved import SavedSearch, following_concept, free_name, new_search_id, unused_name

__all__ = [
    "LabelChanges",
    "Labelling",
    "MarkChanges",
    "Names",
    "SavedSearch",
    "add_search",
    "concept_name",
    "following_concept",
    "free_name",
    "load_labelling",
    "load_searches",
    "mark_changes",
    "new_search_id",
    "save_labels",
    "save_marks",
    "save_search",
    "search_with_id",
    "unused_name",
]


def load_searches(library: Library) -> tuple[list[SavedSearch], int]:
    """In the order made, and the id of the current one."""
    return saved.load_searches(library._stored)


def search_with_id(library: Library, number: int) -> Search:
    return Search(library._stored, number)


def add_search(library: Library, search: SavedSearch) -> Search:
    """Under the id that it has, with its marks."""
    return search_with_id(library, saved.add_search(library._stored, search).id)


def save_search(library: Library, search: SavedSearch) -> None:
    """Its name, terms and settings."""
    saved.save_search(library._stored, search)


def save_marks(library: Library, search_id: int, changes: MarkChanges) -> None:
    marks.save_marks(library._stored, changes, search_id)


def load_labelling(library: Library) -> Labelling:
    return Labelling(labels.load_labels(library._stored))


def save_labels(library: Library, changes: LabelChanges) -> None:
    labels.save_labels(library._stored, changes)
