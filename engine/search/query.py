"""What a search looks for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import concept_name
from shotseek.engine.timeline import Span

LABEL_TERMS = ("label", "concept")  # those that name a label
_IN_WORDS = {"label": "the label", "text": "the description", "concept": "the concept", "said": "the words"}


@dataclass(frozen=True, init=False)
class Query:
    """Examples, a label that gives more, and words for the other scorers, under their names. Blanks are left out."""

    like: tuple[Span, ...]
    unlike: tuple[Span, ...]
    terms: Mapping[str, str]
    folder: Path | None = field(compare=False)  # of the library that the examples are in, where that is known

    def __init__(
        self, like: Iterable[Span] = (), unlike: Iterable[Span] = (), folder: Path | None = None, **terms: str
    ) -> None:
        object.__setattr__(self, "folder", folder)
        object.__setattr__(self, "like", tuple(like))
        object.__setattr__(self, "unlike", tuple(unlike))
        in_order = dict.fromkeys(_IN_WORDS, "") | terms
        object.__setattr__(self, "terms", {name: words for name, words in in_order.items() if words and words.strip()})

    def __hash__(self) -> int:
        return hash((self.like, self.unlike, frozenset(self.terms.items())))

    def __bool__(self) -> bool:
        """Whether there is anything to look for."""
        return bool(self.like or self.terms)

    @property
    def text(self) -> str:
        """A description of what is shown."""
        return self.terms.get("text", "")

    @property
    def concept(self) -> str:
        return self.terms.get("concept", "")

    @property
    def said(self) -> str:
        return self.terms.get("said", "")

    @property
    def label(self) -> str:
        """Its ranges are examples."""
        return self.terms.get("label", "")

    @property
    def labels(self) -> list[str]:
        """Its label and its concept, as the coding spells them."""
        return [concept_name(self.terms[name]) for name in LABEL_TERMS if name in self.terms]

    @property
    def terms_in_words(self) -> str:
        plain = {name: words[1:-1] if re.fullmatch(r'"[^"]*"', words) else words for name, words in self.terms.items()}
        return " and ".join(f"{_IN_WORDS.get(name, name)} “{words}”" for name, words in plain.items())

    def require_library(self, folder: Path | None) -> None:
        """In another, its spans would be of other videos."""
        if not all(isinstance(example, Span) for example in (*self.like, *self.unlike)):
            raise ShotseekError("A query with examples must be made by `Library.query`.")
        if (self.like or self.unlike) and self.folder and folder and self.folder.resolve() != folder.resolve():
            raise ShotseekError(f"That query's examples are from another library, {self.folder}.")

    def joined(self, other: "Query") -> "Query":
        """The other's examples add to these, and overrule them. Its terms take the place of these."""
        self.require_library(other.folder)
        given = {*other.like, *other.unlike}
        like, unlike = ([span for span in spans if span not in given] for spans in (self.like, self.unlike))
        return self.replace(
            like=[*like, *other.like], unlike=[*unlike, *other.unlike], folder=other.folder, **other.terms
        )

    def replace(self, **changes: Any) -> "Query":
        return Query(**{"like": self.like, "unlike": self.unlike, "folder": self.folder, **self.terms, **changes})
