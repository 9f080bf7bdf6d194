"""Names for the files of an export that writes several."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path

from shotseek.engine.deferring import deferred_imports

with deferred_imports():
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


def paths_for(path: Path, stems: Sequence[str], suffixes: Sequence[str]) -> tuple[Path | None, list[Path]]:
    """The folder, which is `path`, and the files.

    With one of the suffixes, `path` names the file if there is just one, and otherwise the folder, less the suffix.
    """
    names_file = path.suffix.lower() in suffixes and not os.path.isdir(path)  # noqa: PTH112 (never raises)
    if names_file and len(stems) == 1:
        return None, [path]
    folder = path.with_suffix("") if names_file else path
    return folder, [folder / f"{stem}{suffixes[0]}" for stem in stems]
