"""The form in which text is indexed and looked up. SQLite then splits it into words and stems them."""

import re
import unicodedata

TOKENIZER = "\"porter unicode61 remove_diacritics 0 categories 'L* N* M*'\""  # as the schema has it
END_OF_CUE = "ø"  # indexed after each cue's last word. `searchable` never gives this letter.

# Thai and Lao, Burmese, Khmer, kana, Chinese characters and Hangul: no space shows where a word ends.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff]"
)
# Accents, Hebrew and Arabic vowel points, and what is not seen. The marks of Indic scripts are letters, and stay.
_IGNORED = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u200d\u2060\ufe00-\ufe0f]")
_NOT_ALPHANUMERIC = re.compile(r"[^\w\s]|_")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "ʼ": " "})


def is_word_character(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM" or bool(_IGNORED.match(character))


def searchable(text: str) -> str:
    """Words without case, accents or punctuation.

    Where words are not spaced, each character is one, so that a word is looked up as a phrase.
    """
    if text.isascii():
        return _NOT_ALPHANUMERIC.sub(" ", text).lower()
    words = _NOT_ALPHANUMERIC.sub(lambda other: other[0] if is_word_character(other[0]) else " ", text)
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", words).casefold()).translate(_PLAIN_LETTERS)
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", bare))


def word_places(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends, as `searchable` divides them."""
    letters = _NOT_ALPHANUMERIC.sub(lambda other: "a" if is_word_character(other[0]) else " ", text)
    return [found.span() for found in re.finditer(r"\*|\w+", _UNSPACED.sub("*", letters))]
