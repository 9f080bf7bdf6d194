"""Where in a text the words of a search are, by the rules of the search itself."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache

from shotseek.engine.library.words import TOKENIZER, searchable, word_places
from shotseek.engine.search.spoken_terms import MOST_TERMS, query_words

Places = list[tuple[int, int]]  # each word's first character, and the one after its last


def find_words(words: str, texts: Sequence[str]) -> list[Places]:
    """For each text. "Landing" finds "landed", as the search does."""
    wanted = searchable(" ".join(query_words(words)[:MOST_TERMS])).split()
    if not wanted:
        return [[] for _ in texts]
    form = cache(searchable)
    found = [[(form(text[start:end]), start, end) for start, end in word_places(text)] for text in texts]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE VIRTUAL TABLE words USING fts5(word, tokenize = {TOKENIZER})")
        connection.executemany("INSERT INTO words VALUES (?)", {(word,) for own in found for word, _, _ in own})
        either = " OR ".join(f'"{word}"' for word in wanted)
        hits = {word for (word,) in connection.execute("SELECT word FROM words WHERE words MATCH ?", (either,))}
    return [[(start, end) for word, start, end in own if word in hits] for own in found]
