"""The names that people give to searches and bins. Letter case does not tell two apart."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import chain, count

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.names import folded
from shotseek.engine.phrases import listed

LONGEST_NAME = 120  # characters


def plain_name(text: str, noun: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name or len(name) > LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise ShotseekError(f"A {noun}'s name must be 1 to {LONGEST_NAME} characters of plain text.")
    return name


def free_name(text: str, taken: Iterable[str], noun: str) -> str:
    name = plain_name(text, noun)
    for other in taken:
        if folded(other) == folded(name):
            raise ShotseekError(f'The library already has a {noun} called "{other}". Choose another name.')
    return name


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """With a number after it, if need be."""
    used, stem = set(map(folded, taken)), re.sub(r" \d+$", "", wanted)[: LONGEST_NAME - 8]
    names = chain([wanted[:LONGEST_NAME]], (f"{stem} {number}" for number in count(2)))
    return next(name for name in names if folded(name) not in used)


def find_name(text: str, names: Mapping[int, str], noun: str) -> int:
    """The id that has it."""
    wanted = folded(plain_name(text, noun))
    for number, name in names.items():
        if folded(name) == wanted:
            return number
    near = get_close_matches(text, names.values(), n=1)
    hint = f"The library has:{listed(list(names.values()), 20)}" if names else "The library has none."
    hint = f'Did you mean "{near[0]}"?' if near else hint
    raise ShotseekError(f'There is no {noun} called "{text}". {hint}')
