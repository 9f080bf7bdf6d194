"""Changes that are shown at once, and saved a moment later on another thread.

It keeps `SavedSearch`es and a `Labelling` in memory. The rules say what an action changes, and touch no disk.
They are the ones that `Search` and `Library` go by. The functions below then save just that.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from shotseek.engine.api.library import Library
from shotseek.engine.api.search import Search
from shotseek.engine.formats.cells import as_item, items
from shotseek.engine.formats.writing.excerpts import one_line
from shotseek.engine.library import marks
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labelling import Labelling, Names
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.marks import MarkChanges, mark_changes
from shotseek.engine.library.titles import free_name, unused_name
from shotseek.engine.search import saved
from shotseek.engine.search.query import Query
from shotseek.engine.search.saved import SavedSearch, new_search_id, terms_naming
from shotseek.engine.timeline import Span

__all__ = [
    "Labelling",
    "MarkChanges",
    "Names",
    "SavedSearch",
    "add_search",
    "concept_name",
    "delete_search",
    "free_name",
    "labels_in_words",
    "load_searches",
    "mark_changes",
    "new_search",
    "read_names",
    "read_words",
    "save_marks",
    "save_search",
    "search_for",
    "search_with_id",
    "self_named",
    "terms_naming",
    "typed_words",
    "unused_name",
    "unused_search",
    "write_names",
]

_LONGEST_OWN_NAME = 60  # characters


def new_search(searches: Collection[SavedSearch], copying: SavedSearch | None = None) -> SavedSearch:
    """With a name and an id that none of the others has."""
    model = copying or SavedSearch(f"Search {len(searches) + 1}", named=False)
    name = unused_name(model.name, (each.name for each in searches))
    return replace(model, name=name, id=new_search_id(max(each.id for each in searches)))


def search_for(searches: Collection[SavedSearch], current: SavedSearch, **terms: str) -> SavedSearch:
    """The search that takes a change of words, as it is once it has them.

    Marks that were made for something else stay behind, as do the words of a search that a person has named.
    So it may be one that has those words and nothing else, an empty one, or a new one.
    """
    changed = current.looking_for(**terms)
    old, new = current.query, changed.query
    narrowed = (new.labels and new.labels == old.labels) or (new.text and new.text == old.text)
    if not new.terms or new.terms == old.terms or not (current.marks or (current.named and old.terms)) or narrowed:
        return changed
    asked = {name: words for name, words in changed.terms.items() if name in terms}
    return replace(unused_search(searches, asked), terms=asked)


def unused_search(searches: Collection[SavedSearch], terms: Mapping[str, str]) -> SavedSearch:
    """One that only has a concept serves for any other, or stepping down their list would leave a trail of searches."""

    def serves(search: SavedSearch) -> bool:
        return search.terms in (terms, {}) or bool(terms and {*terms, *search.terms} <= {"concept", "label"})

    spare = [each for each in searches if not (each.marks or each.named) and serves(each)]
    return max(spare, key=lambda each: (each.terms == terms, bool(each.terms), each.id), default=new_search(searches))


def self_named(search: SavedSearch, searches: Iterable[SavedSearch], catalogue: Catalogue) -> SavedSearch:
    """After its words or its first example, unless a person has named it."""
    if search.named:
        return search
    query, others = search.query, [each.name for each in searches if each.id != search.id]
    first = next((span for span in search.examples(True) if catalogue.holds(span)), None)
    words = ", ".join(filter(None, [*query.labels, typed_words(query)]))
    name = words or (f"Like {catalogue.videos[first.video_id].path.stem}" if first else "")
    if not name and re.fullmatch(r"Search \d+", search.name):
        return search
    name = " ".join(one_line(name).split()) or f"Search {len(others) + 1}"
    return replace(search, name=unused_name(name[:_LONGEST_OWN_NAME].strip(), others))


def read_words(typed: str) -> dict[str, str]:
    """A query's `text` and `said`, from one box. What is in quotation marks is said, closed or not."""
    parts = [" ".join(part.split()) for part in re.split('["“”„«»]', typed)]
    return {"text": " ".join(filter(None, parts[::2])), "said": " ".join(f'"{part}"' for part in parts[1::2] if part)}


def typed_words(query: Query) -> str:
    """The other way. Spoken words that need not be side by side are quoted one by one."""
    parts = re.split('["“”„«»]', query.said)
    phrases = (phrase for place, part in enumerate(parts) for phrase in ([part] if place % 2 else part.split()))
    return " ".join(filter(None, [query.text.replace('"', "'"), *(f'"{phrase}"' for phrase in phrases if phrase)]))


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


def delete_search(library: Library, number: int) -> None:
    saved.remove_search(library._stored, number)


def save_search(library: Library, search: SavedSearch) -> None:
    """Its name, terms and settings."""
    saved.save_search(library._stored, search)


def save_marks(library: Library, search_id: int, changes: MarkChanges) -> None:
    marks.save_marks(library._stored, changes, search_id)
