"""Names for the files of an export that writes several."""

import re
from collections.abc import Iterable
from itertools import chain, count

from shotseek.engine.formats.writing.excerpts import one_line
from shotseek.engine.library.names import folded

_LONGEST_BYTES = 200
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\ufffd]')


def file_stem(text: str) -> str:
    """One that Linux, macOS and Windows all take, and that is not hidden."""
    stem = _FORBIDDEN.sub("_", one_line(text)).encode()[:_LONGEST_BYTES].decode(errors="ignore")
    return stem.strip(". ") or "_"


def distinct_stems(texts: Iterable[str]) -> list[str]:
    """They differ in more than letter case, which many disks ignore."""
    stems: dict[str, str] = {}
    for stem in map(file_stem, texts):
        tries = chain([stem], map(f"{stem} ".__add__, map(str, count(2))))
        free = next(each for each in tries if folded(each) not in stems)
        stems[folded(free)] = free
    return list(stems.values())
