"""What a search looks for besides its examples. No Qt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from shotseek.engine.timeline import Span

Marks = Mapping[Span, bool]


@dataclass(frozen=True)
class Topic:
    """Marks from before it was chosen were given for another search, so they count only when asked to."""

    concept: str = ""
    said: str = ""
    earlier: Marks = field(default_factory=dict)
    with_earlier: bool = False

    def __bool__(self) -> bool:
        return bool(self.concept or self.said)

    def __str__(self) -> str:
        parts = {f"the concept “{self.concept}”": self.concept, f"the words “{self.said}”": self.said}
        return " and ".join(part for part, given in parts.items() if given)

    def turned_to(self, concept: str, said: str, marks: Marks) -> "Topic":
        return Topic(concept, said, marks, self.with_earlier) if concept or said else Topic()

    def counting(self, span: Span) -> "Topic":
        return replace(self, earlier={each: mark for each, mark in self.earlier.items() if each != span})

    def counts(self, span: Span, mark: bool) -> bool:
        return self.with_earlier or self.earlier.get(span) is not mark

    def earlier_among(self, marks: Marks) -> int:
        return len(self.earlier.items() & marks.items())
