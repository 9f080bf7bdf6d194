"""Reading the text files that people bring."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError

with deferred_imports():
    import chardet

LARGEST_TEXT_BYTES = 256 << 20

# A few accents cannot tell one Latin code page from another, so only the Western one is on offer.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932", "cp949"),
)
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f]")
_LINES_SHOWN, _LONGEST_SHOWN = 20, 200
_ASCII = "".join(map(chr, range(128)))
_ODD_WORD = re.compile(r"\w{0,12}[^\x00-\x7f]\w{0,12}")


@dataclass
class Decoding:
    """The encoding that a person has named, and what they should be told of how their file was read."""

    encoding: str | None = None
    notes: list[str] = field(default_factory=list)
    guess: str = ""  # the encoding that was used, where it is not Unicode and none was named
    odd_lines: list[str] = field(default_factory=list)  # a few that are not ASCII

    @contextmanager
    def explaining(self) -> Iterator[Self]:
        """A refusal names a guessed encoding, which may be its cause."""
        try:
            yield self
        except ShotseekError as error:
            error.args = ("\n".join([str(error), *self.notes[: bool(self.guess)]]),)
            raise


def read_text(path: Path, decoding: Decoding | None = None) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT_BYTES + 1)
    except OSError as error:
        raise ShotseekError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_TEXT_BYTES:
        raise ShotseekError(f"{path} is larger than the limit of {LARGEST_TEXT_BYTES >> 20} MB.")
    return decoded(path, data, decoding or Decoding())


def decoded(path: Path, data: bytes, decoding: Decoding) -> str:
    named = decoding.encoding
    encoding = named or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=LARGEST_TEXT_BYTES)["encoding"]
    if encoding is None:
        raise ShotseekError(f"{path} is not a text file. If it is one, name its encoding with --encoding.")
    try:
        text = data.decode(encoding, errors="strict" if named else "replace").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ShotseekError(f"{path}, line {line}: the text is not {encoding}. Name another encoding.") from error
    except (LookupError, ValueError) as error:
        raise ShotseekError(f'"{encoding}" is not an encoding. Some are utf-8, cp1252, cp1250 and cp932.') from error
    if text.isascii():
        return text
    first = len(text) - len(text.lstrip(_ASCII))
    near = text[max(0, first - _LONGEST_SHOWN // 2) : first + 100 * _LONGEST_SHOWN].splitlines()
    decoding.odd_lines = [line[:_LONGEST_SHOWN] for line in near if not line.isascii()][:_LINES_SHOWN]
    if not named and (not encoding.lower().startswith("utf") or "\ufffd" in text):
        worst = max(first, text.find("\ufffd"))
        word = next(each for each in _ODD_WORD.finditer(text, max(0, worst - 12)) if each.end() > worst)[0]
        decoding.guess = encoding.lower()
        decoding.notes.insert(
            0,
            f"{path.name} is not {'sound ' * ('utf' in decoding.guess)}Unicode, and was read as {decoding.guess}, "
            f'which gives "{word}". If that is wrong, import it with --encoding, such as cp1252 or cp1250.',
        )
    return text


def as_typed(text: str) -> str:
    """One form for what looks the same: a Mac's accents, and the fixed spaces of pasted text."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def without_controls(text: str) -> str:
    """Drops a terminal's colour codes, which come with redirected output, and padding such as NULs."""
    return _CONTROLS.sub("", text)
