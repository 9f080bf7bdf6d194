"""Changes that are shown at once, and saved a moment later on another thread.

It keeps `SavedSearch`es and a `Labelling` in memory. The rules say what an action changes, and touch no disk.
They are the ones that `Search` and `Library` go by. The functions below then save just that.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from shotseek.engine.api.library import Library
from shotseek.engine.api.search import Search
from shotseek.engine.formats.cells import as_item, items
from shotseek.engine.library import marks
from shotseek.engine.library.labelling import Labelling, Names
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.marks import MarkChanges, mark_changes
from shotseek.engine.library.titles import free_name, unused_name
from shotseek.engine.search import saved
from shotseek.engine.search.saved import SavedSearch, new_search_id, terms_naming
from shotseek.engine.timeline import Span

__all__ = [
    "Labelling",
    "MarkChanges",
    "Names",
    "SavedSearch",
    "add_search",
    "concept_name",
    "free_name",
    "labels_in_words",
    "load_searches",
    "mark_changes",
    "new_search",
    "read_names",
    "save_marks",
    "save_search",
    "search_for",
    "search_with_id",
    "terms_naming",
    "write_names",
]


def new_search(searches: Collection[SavedSearch], copying: SavedSearch | None = None) -> SavedSearch:
    """With a name and an id that none of the others has."""
    model = copying or SavedSearch(f"Search {len(searches) + 1}")
    name = unused_name(model.name, (each.name for each in searches))
    return replace(model, name=name, id=new_search_id(max(each.id for each in searches)))


def search_for(searches: Collection[SavedSearch], current: SavedSearch, **terms: str) -> SavedSearch:
    """The search that takes a change of words, as it is once it has them.

    Marks that were made for something else stay behind, so it may be an unused search or a new one.
    """
    changed = current.looking_for(**terms)
    old, new = current.query, changed.query
    narrowed = (new.labels and new.labels == old.labels) or (new.text and new.text == old.text)
    if not new.terms or new.terms == old.terms or not current.marks or narrowed:
        return changed
    unused = [each for each in searches if not each.marks and re.fullmatch(r"Search \d+", each.name)]
    return replace(unused[-1] if unused else new_search(searches), terms=changed.terms)


def read_names(text: str) -> Names:
    """As in a cell of a table of labels."""
    return Names(map(concept_name, items(text))) - {""}


def write_names(names: Iterable[str]) -> str:
    return ", ".join(map(as_item, sorted(names)))


def labels_in_words(labelling: Labelling, span: Span) -> str:
    """Those on all of it, and then those on only parts."""
    whole, parts = write_names(labelling.throughout(span)), write_names(labelling.in_parts(span))
    return " · ".join(filter(None, [whole, parts and f"in parts: {parts}"]))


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
