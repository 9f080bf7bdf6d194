import pytest

from shotseek.engine.library.words import TOKENIZER
from shotseek.engine.search.highlights import find_words


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [
        ("landing", "Landed, on an island; LANDS.", ["Landed", "LANDS"]),
        ('cafe OR "x* NEAR(', "Un café or two", ["café", "or"]),
        ("東京", "私は東京に行く", ["東", "京"]),
        ("हिन्दी", "यह हिन्दी है", ["हिन्दी"]),
        ("?!", "What?!", []),
    ],
)
def test_the_words_that_the_search_matches_are_found(words, text, found):
    (places,) = find_words(words, [text])
    assert [text[start:end] for start, end in places] == found


def test_words_are_divided_as_in_the_librarys_index(empty_library):
    with empty_library.database.reading() as connection:
        (definition,) = connection.execute("SELECT sql FROM sqlite_master WHERE name = 'cue_words'").fetchone()
    assert f"tokenize = {TOKENIZER}" in definition
