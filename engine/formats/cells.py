"""Text in a table's cell, written so that it reads back the same."""

import re

# A row that begins with # would be read as a comment. Apostrophes already there get one more, so that they survive.
_RISKY = re.compile(r"'*\s*[=+\-@#\t\r]")
_ITEM = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?:[,;]|$)|([^,;]+)[,;]?')


def as_text(text: str) -> str:
    """What a spreadsheet would run as a formula gets an apostrophe before it, which `from_text` takes off again."""
    return f"'{text}" if _RISKY.match(text) else text


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell


def items(cell: str) -> list[str]:
    """Commas or semicolons part them. One with either in it stands in quotes."""
    return [plain.strip() or quoted.replace('""', '"') for quoted, plain in _ITEM.findall(cell)]


def as_item(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'^"|[,;]', text) else text
