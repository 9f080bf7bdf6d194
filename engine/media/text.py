"""Reading the text files that people bring."""

import re
from pathlib import Path

import chardet

from shotseek.engine.errors import ShotseekError

LARGEST_TEXT_BYTES = 256 << 20

# A few accents cannot tell one Latin code page from another, so only the Western one is on offer.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932", "cp949"),
)
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f]")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT_BYTES + 1)
    except OSError as error:
        raise ShotseekError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_TEXT_BYTES:
        raise ShotseekError(f"{path} is larger than the limit of {LARGEST_TEXT_BYTES >> 20} MB.")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=LARGEST_TEXT_BYTES)["encoding"]
    if encoding is None:
        raise ShotseekError(f"{path} is not a text file.")
    return data.decode(encoding, errors="replace")


def without_controls(text: str) -> str:
    """Drops a terminal's colour codes, which come with redirected output, and padding such as NULs."""
    return _CONTROLS.sub("", text)
