"""Text that a spreadsheet would run as a formula gets an apostrophe before it, which an import takes off again."""

import re

# A row that begins with # would be read as a comment. Apostrophes already there get one more, so that they survive.
_RISKY = re.compile(r"'*\s*[=+\-@#\t\r]")


def as_text(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell
