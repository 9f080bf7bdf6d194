"""Which concepts a person has seen in which ranges."""

import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Set

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.database import of_videos
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import listed
from shotseek.engine.timeline import Span

LONGEST_CONCEPT = 80  # characters

_LOOKED_AT = ""  # every labelled range has a row with this for its concept
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))  # these come along with pasted text


def tidy_name(text: str) -> str:
    """Without what cannot be seen: the letter case is kept."""
    return " ".join(text.translate(_UNSEEN).split())


def concept_name(text: str) -> str:
    """One spelling for each concept. Blank text gives "", which names none."""
    name = unicodedata.normalize("NFC", tidy_name(text).lower())
    if len(name) > LONGEST_CONCEPT:
        raise ShotseekError(f"A concept's name can have {LONGEST_CONCEPT} characters at most, not {len(name):,}.")
    if not name.isprintable() and any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise ShotseekError(f"A concept's name must be plain text, and {name!a} is not.")
    return name


def load_labels(library: StoredLibrary, video_ids: Set[int] | None = None) -> dict[Span, frozenset[str]]:
    """Of some videos, or of all. An empty set means that the range was looked at and has no concept."""
    concepts, query = defaultdict(set), f"SELECT video_id, start, end, concept FROM labels {of_videos(video_ids)}"
    with library.database.reading() as connection:
        for video_id, start, end, concept in connection.execute(query):
            concepts[video_id, start, end].add(concept)
    return {Span(*span): frozenset(names - {_LOOKED_AT}) for span, names in concepts.items()}


def is_labelled(library: StoredLibrary, concept: str) -> bool:
    """Whether any range has the concept."""
    with library.database.reading() as connection:
        query = "SELECT 1 FROM labels WHERE concept = ? AND concept != ?"
        return connection.execute(query, (concept_name(concept), _LOOKED_AT)).fetchone() is not None


def require_label(library: StoredLibrary, label: str) -> None:
    if not is_labelled(library, label):
        with library.database.reading() as connection:
            query = "SELECT DISTINCT concept FROM labels WHERE concept != ? ORDER BY concept"
            names = [name for (name,) in connection.execute(query, (_LOOKED_AT,))]
        hint = f"The labels are:{listed(names, 20)}" if names else "The library has no labels yet."
        raise ShotseekError(f'Nothing is labelled "{concept_name(label)}". {hint}')


def save_labels(library: StoredLibrary, changes: Mapping[Span, frozenset[str] | None]) -> None:
    """Replace some ranges' concepts, all or none of them. None forgets that a range was looked at."""
    kept = {span: names for span, names in changes.items() if names is not None}
    spellings = {text: concept_name(text) for text in set().union(*kept.values())}
    rows = (
        (span.video_id, span.start, span.end, name)
        for span, names in kept.items()
        for name in (_LOOKED_AT, *map(spellings.get, names))
    )
    with library.database.writing() as connection:
        connection.executemany(
            "DELETE FROM labels WHERE (video_id, start, end) = (?, ?, ?)",
            ((span.video_id, span.start, span.end) for span in changes),
        )
        try:
            connection.executemany("INSERT INTO labels VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)
        except sqlite3.IntegrityError as error:
            raise ShotseekError("A labelled shot is no longer in the library. No labels were saved.") from error
