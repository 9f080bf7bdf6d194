"""A quotation that opens in one row and closes in a later one makes a single cell of the rows between."""

import re
from collections.abc import Callable, Sequence

_NUMBER = re.compile(r"[-+]?\d[\d.,:;]*")
_FILE = re.compile(r"[^\n]*\.[A-Za-z]\w{1,3}(?:\s*@\s*\d[^@\s]*)?")
_CODE, _DIGITS = re.compile(r"[^\s\d]*\d\S*"), re.compile(r"\d+")  # an identifier, such as AV-12
_LONGEST_NAME = 1000


def swallowed_line(cells: Sequence[str], delimiter: str, is_name: Callable[[str], bool]) -> str | None:
    """A line of one of a row's cells that looks like a row itself, since it names things where this row does."""

    def alike(own: str, other: str, fits: bool) -> bool:
        if not own or not other or max(len(own), len(other)) > _LONGEST_NAME or "\n" in own:
            return False
        if _NUMBER.fullmatch(own) and _NUMBER.fullmatch(other):
            return fits  # a line of prose may begin with a number too
        if _CODE.fullmatch(own) and _DIGITS.sub("0", own) == _DIGITS.sub("0", other):
            return fits
        return bool(_FILE.fullmatch(own) and _FILE.fullmatch(other)) or (is_name(own) and is_name(other))

    for place, cell in enumerate(cells):
        if "\n" not in cell:
            continue
        lines = cell.split("\n")
        for number, line in enumerate(lines):
            parts = [part.strip(' \t"') for part in line.split(delimiter)]
            if number and len(parts) > place:
                before = zip(cells[:place], parts, strict=False)
                if any(alike(own, other, len(parts) <= len(cells)) for own, other in before):
                    return line
            if number < len(lines) - 1 and len(parts) >= (rest := len(cells) - place):
                after = zip(cells[:place:-1], parts[::-1], strict=False)
                if any(alike(own, other, len(parts) == (len(cells) if number else rest)) for own, other in after):
                    return line
    return None
