"""Typed words as the terms that are looked for in transcripts."""

import re

from shotseek.engine.library.words import is_word_character, searchable

MOST_TERMS = 32
_QUOTE = re.compile('["“”„＂]')
_JOINERS = "'’.,:"
_WORD = re.compile(rf"[^ {_JOINERS}]+(?:(?:['’]|(?<=\d)[.,:](?=\d))[^ {_JOINERS}]+)*")  # don't and 3.5 are one each


def query_words(words: str) -> list[str]:
    """The words that a query looks for, as they were typed."""
    return list(dict.fromkeys(word for term in _terms(words) for word in term))


def searchable_terms(words: str) -> dict[tuple[str, ...], bool]:
    """Each term's words as they are indexed, and whether it is a quoted phrase."""
    return {tuple(searchable(" ".join(term)).split()): len(term) > 1 for term in _terms(words)}


def _terms(query: str) -> list[list[str]]:
    """Each is a word, or the words of a phrase. Nothing else that was typed reaches SQLite."""
    parts, terms = _QUOTE.split(query), []
    for place, part in enumerate(parts):
        spaced = "".join(each if is_word_character(each) or each in _JOINERS else " " for each in part)
        words = [word for word in _WORD.findall(spaced) if any(map(str.isalnum, searchable(word)))]
        quoted = place % 2 and place < len(parts) - 1
        terms += [words] if quoted and words else [[word] for word in words]
    return terms
