"""How a condition is written: FIELD OPERATOR VALUE, or bare words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from shotseek.engine.errors import ShotseekError

OPERATORS = ("=", "!=", "~", "!~", "<", "<=", ">", ">=")

Conditions = str | Iterable[str]  # one, or several that must all hold

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "=~": "~"}
_SIGNS = "=~<>≠≤≥"
_OPERATOR = "|".join(sorted([*OPERATORS, *_SPELLINGS], key=len, reverse=True))
_COMPARISON = re.compile(rf'([^"“”{_SIGNS}]*?)({_OPERATOR})(.*)', re.DOTALL)
_QUOTED = re.compile(r'["“](.*)["”]', re.DOTALL)
_WORD = re.compile(r'["“]([^"”]*)["”]|([^\s"“”]+)')


@dataclass(frozen=True)
class Condition:
    """Bare words have neither a field nor an operator. `str` gives the text that `parsed` reads back."""

    field: str
    operator: str
    value: str

    @classmethod
    def parsed(cls, text: str) -> "Condition":
        """Whether there is such a field, and whether it takes such a value, is not checked here."""
        if not isinstance(text, str):
            raise ShotseekError(f'A condition is text, such as "camera=FX6", and {text!r} is not.')
        if not (match := _COMPARISON.fullmatch(text := text.strip())):
            if not words_in(text):  # an unset variable in a script must not widen the search
                raise ShotseekError("A condition is empty.")
            return cls("", "", text)
        name, operator, value = re.sub(r"[\s!]+$", "", match[1]), match[2], match[3].strip()
        if not name:
            raise ShotseekError(f'The condition "{text}" needs a field before its {operator}, as in camera=FX6.')
        quoted = _QUOTED.fullmatch(value)
        return cls(name, _SPELLINGS.get(operator, operator), quoted[1] if quoted else value)

    @classmethod
    def of_words(cls, text: str) -> "Condition":
        """Whatever signs they hold."""
        if _COMPARISON.fullmatch(text):
            text = " ".join(f'"{word}"' for word in words_in(text))
        return cls.parsed(text)

    def __str__(self) -> str:
        if not self.operator:
            return self.value
        value = self.value
        misread = value != value.strip() or value.startswith(tuple(_SIGNS)) or _QUOTED.fullmatch(value)
        name = re.sub(rf'["“”{_SIGNS}]', " ", self.field).strip()  # a heading is known by its letters and digits
        return name + self.operator + (f'"{value}"' if misread else value)


def words_in(text: str) -> list[str]:
    """A phrase in quotes is one."""
    return [word for phrase, single in _WORD.findall(text) if (word := phrase.strip() or single)]


def listed_conditions(conditions: Conditions | None) -> list[str]:
    if conditions is None:
        return []
    return list(conditions) if isinstance(conditions, Iterable) and not isinstance(conditions, str) else [conditions]
