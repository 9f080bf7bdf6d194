"""Named searches, each with its marks and settings. A library always has at least one."""

import json
import sqlite3
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import MarkChanges, Marks, open_search, read_marks, write_marks
from shotseek.engine.library.titles import find_name, free_name
from shotseek.engine.search.query import LABEL_TERMS, Query
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span


@dataclass(frozen=True)
class SavedSearch:
    """One as it was at some moment."""

    name: str
    marks: Marks = field(default_factory=dict)
    terms: Mapping[str, str] = field(default_factory=dict)  # as in a `Query`
    settings: Mapping[str, Any] = field(default_factory=dict)  # fields of `Settings`
    id: int = 0
    named: bool = True  # by a person. Otherwise the window names it after what it looks for.

    @classmethod
    def of(cls, name: str, query: Query, settings: Settings) -> "SavedSearch":
        marks = dict.fromkeys(query.like, True) | dict.fromkeys(query.unlike, False)
        return cls(name, marks, settings=asdict(settings)).looking_for(**query.terms)

    @cached_property
    def query(self) -> Query:
        """The same in whatever order the marks were made."""
        return Query(sorted(self.examples(True)), sorted(self.examples(False))).replace(**self.terms)

    @cached_property
    def by_range(self) -> dict[Span, bool]:
        """The marks without their boxes. A range is wanted if anything in it is."""
        return {span.unboxed: mark for span, mark in sorted(self.marks.items(), key=itemgetter(1))}

    def examples(self, positive: bool) -> list[Span]:
        """In the order made."""
        return [span for span, mark in self.marks.items() if mark is positive]

    def looking_for(self, **terms: str) -> "SavedSearch":
        """With these in place of its own. A blank one is taken out."""
        tidied = {name: concept_name(words) if name in LABEL_TERMS else words.strip() for name, words in terms.items()}
        return replace(self, terms=Query().replace(**{**self.terms, **tidied}).terms)

    def marked(self, changes: MarkChanges) -> "SavedSearch":
        return replace(self, marks={span: mark for span, mark in {**self.marks, **changes}.items() if mark is not None})


def terms_naming(searches: Iterable[SavedSearch], label: str) -> list[tuple[int, str]]:
    """The searches' ids and terms that follow a label when it is renamed. Their marks are still for the same thing."""
    return [(each.id, term) for each in searches for term in LABEL_TERMS if each.terms.get(term) == label]


def new_search_id(greatest: int) -> int:
    """From the clock, so that it is neither a deleted search's nor one that another program gives out meanwhile."""
    return max(greatest + 1, time.time_ns() // 10**6)


def load_searches(library: StoredLibrary) -> tuple[list[SavedSearch], int]:
    """In the order made, and the id of the one that is open."""
    with library.database.reading() as connection:
        return _read(connection), open_search(connection)


def load_search(library: StoredLibrary, number: int) -> SavedSearch:
    with library.database.reading() as connection:
        if found := _read(connection, number):
            return found[0]
    raise ShotseekError("That search is no longer in the library.")


def find_search(library: StoredLibrary, name: str | None = None) -> SavedSearch:
    """In any letter case. With no name, the one that is open."""
    searches, shown = load_searches(library)
    number = shown if name is None else find_name(name, {each.id: each.name for each in searches}, "saved search")
    return next(each for each in searches if each.id == number)


def add_search(library: StoredLibrary, search: SavedSearch) -> SavedSearch:
    """Returns it with its id, which is chosen here unless it has one."""
    with library.database.writing() as connection:
        return _insert(connection, search)


def save_search(library: StoredLibrary, search: SavedSearch) -> None:
    """Everything but its marks, which are saved one by one."""
    with library.database.writing() as connection:
        values = (_free_name(connection, search.name, search.id), *_as_json(search), search.named, search.id)
        connection.execute("UPDATE searches SET name = ?, subject = ?, settings = ?, named = ? WHERE id = ?", values)


def turn_to_search(library: StoredLibrary, search: int) -> None:
    with library.database.writing() as connection:
        connection.execute("UPDATE searches SET shown = (SELECT max(shown) + 1 FROM searches) WHERE id = ?", (search,))


def remove_search(library: StoredLibrary, search: int) -> None:
    with library.database.writing() as connection:
        connection.execute("DELETE FROM searches WHERE id = ?", (search,))
        if not connection.execute("SELECT 1 FROM searches").fetchone():
            _insert(connection, SavedSearch("Search 1", named=False))


def _read(connection: sqlite3.Connection, only: int | None = None) -> list[SavedSearch]:
    query = "SELECT id, name, subject, settings, named FROM searches WHERE id = coalesce(?, id) ORDER BY id"
    return [
        SavedSearch(
            name,
            read_marks(connection, number),
            Query(**json.loads(terms)).terms,
            json.loads(settings),
            number,
            bool(named),
        )
        for number, name, terms, settings, named in connection.execute(query, (only,))
    ]


def _insert(connection: sqlite3.Connection, search: SavedSearch) -> SavedSearch:
    name = _free_name(connection, search.name, 0)
    number = search.id or new_search_id(connection.execute("SELECT coalesce(max(id), 0) FROM searches").fetchone()[0])
    query = "INSERT INTO searches (id, name, subject, settings, named) VALUES (?, ?, ?, ?, ?)"
    connection.execute(query, (number, name, *_as_json(search), search.named))
    write_marks(connection, number, search.marks)
    return replace(search, name=name, id=number)


def _free_name(connection: sqlite3.Connection, text: str, own: int) -> str:
    others = connection.execute("SELECT name FROM searches WHERE id != ?", (own,))
    return free_name(text, (name for (name,) in others), "search")


def _as_json(search: SavedSearch) -> tuple[str, str]:
    return json.dumps(search.terms), json.dumps(search.settings)
