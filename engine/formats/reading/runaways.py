"""A quotation that opens in one row and closes in a later one makes a single cell of the rows between."""

import re
from collections.abc import Callable, Sequence

_NUMBER = re.compile(r"[-+]?\d[\d.,:;]*")
_FILE = re.compile(r"[^\n]*\.[A-Za-z]\w{1,3}(?:\s*@\s*\d[^@\s]*)?")
_LONGEST_NAME = 1000


def swallowed_line(cells: Sequence[str], delimiter: str, is_name: Callable[[str], bool]) -> str | None:
    """A line of one of a row's cells that looks like a row itself, since it names things where this row does."""

    def alike(own: str, other: str, fits: bool) -> bool:
        if not own or not other or max(len(own), len(other)) > _LONGEST_NAME or "\n" in own:
            return False
        if _NUMBER.fullmatch(own) and _NUMBER.fullmatch(other):
            return fits  # a line of prose may begin with a number too
        return bool(_FILE.fullmatch(own) and _FILE.fullmatch(other)) or (is_name(own) and is_name(other))

    for place, cell in enumerate(cells):
        if "\n" not in cell:
            continue
        lines = cell.split("\n")
        for number, line in enumerate(lines):
            parts = [part.strip(' \t"') for part in line.split(delimiter)]
            if number and len(parts) > place > 0:
                pairs, fits = zip(cells[:place], parts, strict=False), len(parts) <= len(cells)
            elif place == 0 and number < len(lines) - 1 and len(parts) >= len(cells):
                pairs, fits = zip(cells[:0:-1], parts[::-1], strict=False), len(parts) == len(cells)
            else:
                continue
            if any(alike(own, other, fits) for own, other in pairs):
                return line
    return None
