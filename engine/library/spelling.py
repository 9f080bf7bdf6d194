"""Comparing and ordering the text that people type and keep."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")  # not the marks of other scripts, which make other words
# Letters that Unicode does not take apart, and the quotes and dashes that word processors put in.
_UNPARTED = dict(zip("øłđðħıæœ‘’“”‐–—", [*"olddhi", "ae", "oe", *"''\"\"---"], strict=True))
_UNPARTED_LETTER = re.compile(f"[{''.join(_UNPARTED)}]")
_DIGITS = re.compile(r"[0-9]+")


def plain(text: str) -> str:
    """Without letter case, accents or runs of spaces."""
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
        text = _UNPARTED_LETTER.sub(lambda letter: _UNPARTED[letter[0]], text)
    return " ".join(text.split())


def heading_key(heading: str) -> str:
    """The same for "Rights holder", "rights_holder" and "RightsHolder"."""
    letters = (each for each in plain(heading) if unicodedata.category(each)[0] in "LMN")
    return "".join(letters) or heading.strip()


def natural_key(text: str) -> str:
    """Puts clip2 before clip10."""
    return _DIGITS.sub(lambda digits: digits[0].rjust(20, "0"), plain(text))
