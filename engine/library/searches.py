"""Named searches, each with its marks and settings. A library always has at least one."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain, count
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import Marks, open_search, read_marks, write_marks
from shotseek.engine.library.names import folded
from shotseek.engine.phrases import listed
from shotseek.engine.timeline import Span

LONGEST_NAME = 120  # characters


@dataclass(frozen=True)
class Subject:
    """What a search looks for besides its examples."""

    concept: str = ""
    said: str = ""
    text: str = ""  # describes what is shown

    def __bool__(self) -> bool:
        return bool(self.concept or self.said or self.text)

    def __str__(self) -> str:
        parts = {
            f"the description “{self.text}”": self.text,
            f"the concept “{self.concept}”": self.concept,
            f"the words “{self.said}”": self.said,
        }
        return " and ".join(part for part, given in parts.items() if given)


@dataclass(frozen=True)
class Search:
    name: str
    marks: Marks = field(default_factory=dict)
    subject: Subject = field(default_factory=Subject)
    settings: Mapping[str, Any] = field(default_factory=dict)  # fields of the ranker's `Settings`
    id: int = 0

    def examples(self, positive: bool) -> list[Span]:
        return [span for span, mark in self.marks.items() if mark is positive]


def search_name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name or len(name) > LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise ShotseekError(f"A search's name must be 1 to {LONGEST_NAME} characters of plain text.")
    return name


def free_name(text: str, taken: Iterable[str]) -> str:
    name = search_name(text)
    for other in taken:
        if folded(other) == folded(name):
            raise ShotseekError(f'The library already has a search called "{other}". Choose another name.')
    return name


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """With a number after it, if need be."""
    used, stem = set(map(folded, taken)), re.sub(r" \d+$", "", wanted)[: LONGEST_NAME - 8]
    names = chain([wanted[:LONGEST_NAME]], (f"{stem} {number}" for number in count(2)))
    return next(name for name in names if folded(name) not in used)


def load_searches(library: StoredLibrary) -> tuple[list[Search], int]:
    """In the order made, and the id of the one that is open."""
    with library.database.reading() as connection:
        searches = [
            Search(name, read_marks(connection, number), Subject(**json.loads(subject)), json.loads(settings), number)
            for number, name, subject, settings in connection.execute(
                "SELECT id, name, subject, settings FROM searches ORDER BY id"
            )
        ]
        return searches, open_search(connection)


def find_search(library: StoredLibrary, name: str | None = None) -> Search:
    """In any letter case. With no name, the one that is open."""
    searches, shown = load_searches(library)
    for search in searches:
        if search.id == shown if name is None else folded(search.name) == folded(search_name(name)):
            return search
    names = [search.name for search in searches]
    near = get_close_matches(name or "", names, n=1)
    hint = f'Did you mean "{near[0]}"?' if near else f"The library has:{listed(names, 20)}"
    raise ShotseekError(f'There is no saved search called "{name}". {hint}')


def add_search(library: StoredLibrary, search: Search) -> Search:
    """Returns it with its id, which is chosen here unless it has one."""
    with library.database.writing() as connection:
        return _insert(connection, search)


def save_search(library: StoredLibrary, search: Search) -> None:
    """Everything but its marks, which are saved one by one."""
    with library.database.writing() as connection:
        values = (_free_name(connection, search.name, search.id), *_as_json(search), search.id)
        connection.execute("UPDATE searches SET name = ?, subject = ?, settings = ? WHERE id = ?", values)


def turn_to_search(library: StoredLibrary, search: int) -> None:
    with library.database.writing() as connection:
        connection.execute("UPDATE searches SET shown = (SELECT max(shown) + 1 FROM searches) WHERE id = ?", (search,))


def remove_search(library: StoredLibrary, search: int) -> None:
    with library.database.writing() as connection:
        connection.execute("DELETE FROM searches WHERE id = ?", (search,))
        if not connection.execute("SELECT 1 FROM searches").fetchone():
            _insert(connection, Search("Search 1"))


def _insert(connection: sqlite3.Connection, search: Search) -> Search:
    name = _free_name(connection, search.name, 0)
    query = "INSERT INTO searches (id, name, subject, settings) VALUES (?, ?, ?, ?) RETURNING id"
    (number,) = connection.execute(query, (search.id or None, name, *_as_json(search))).fetchone()
    write_marks(connection, number, search.marks)
    return replace(search, name=name, id=number)


def _free_name(connection: sqlite3.Connection, text: str, own: int) -> str:
    return free_name(text, (name for (name,) in connection.execute("SELECT name FROM searches WHERE id != ?", (own,))))


def _as_json(search: Search) -> tuple[str, str]:
    return json.dumps(vars(search.subject)), json.dumps(search.settings)
