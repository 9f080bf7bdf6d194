"""Reading the text files that people bring."""

import re
from pathlib import Path

import charset_normalizer

from shotseek.engine.errors import ShotseekError

LARGEST_TEXT_BYTES = 256 << 20

_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f]")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT_BYTES + 1)
    except OSError as error:
        raise ShotseekError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_TEXT_BYTES:
        raise ShotseekError(f"{path} is larger than the limit of {LARGEST_TEXT_BYTES >> 20} MB.")
    text = charset_normalizer.from_bytes(data).best()
    if text is None:
        raise ShotseekError(f"{path} is not a text file.")
    return str(text)


def without_controls(text: str) -> str:
    """Drops a terminal's colour codes, which come with redirected output, and padding such as NULs."""
    return _CONTROLS.sub("", text)
