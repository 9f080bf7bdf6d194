"""Text in a table's cell, written so that it reads back the same."""

import re

MISSING = frozenset({"NaN", "nan", "NaT", "<NA>"})  # what pandas and NumPy write for no value

# A row that begins with # would be read as a comment. Apostrophes already there get one more, so that they survive.
_RISKY = re.compile(rf"'*(?:\s*[=+\-@#\t\r]|(?:{'|'.join(sorted(MISSING))})$)")
_ITEM = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?:[,;]|$)|([^,;]+)[,;]?')
_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+["]"""
_ELEMENT = re.compile(rf"\s*+(?:np\.\w+\()?(?:({_STRING})\)?|([^\[\](),'\"]++)\)?)\s*+,?")
_LIST = re.compile(r"\[(.*)\]|(?:c?\(|\{)(\s*['\"].*)[)}]|set\(\)|\(\)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})|(.))")
_ESCAPED = {"n": " ", "r": " ", "t": " "}
_NO_ELEMENT = MISSING | {"None", "null", "NA", ""}


def as_text(text: str) -> str:
    """What would be taken for a formula, or for no value, gets an apostrophe before it, which `from_text` takes off."""
    return f"'{text}" if _RISKY.match(text) else text


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell


def items(cell: str) -> list[str]:
    """Commas or semicolons part them, and one with either in it stands in quotes. A list such as ['a'] will do."""
    if (elements := _elements(cell.strip())) is not None:
        return elements
    return [plain.strip() or quoted.replace('""', '"') for quoted, plain in _ITEM.findall(cell)]


def as_item(text: str) -> str:
    like_list = re.match(r"\[[^]]*$|(?:c?\(|\{)\s*['\"]", text) or _elements(text) is not None
    return '"' + text.replace('"', '""') + '"' if like_list or re.search(r'^"|[,;]', text) else text


def _elements(cell: str) -> list[str] | None:
    """None if it is no list. One bare word in brackets, such as [music], is not."""
    if not (brackets := _LIST.fullmatch(cell)):
        return None
    inside, position, elements = (brackets[1] or brackets[2] or "").strip(), 0, []
    if inside not in _NO_ELEMENT and not re.search(r"['\",]|^[\d\s.-]+$", inside):
        return None
    while position < len(inside):
        if not (element := _ELEMENT.match(inside, position)):
            return None
        position, (quoted, bare) = element.end(), element.groups("")
        words = bare.split() if re.fullmatch(r"[\d\s.-]+", bare) else [bare.strip()]  # NumPy writes no commas
        elements += [_unquoted(quoted)] if quoted else [word for word in words if word not in _NO_ELEMENT]
    return elements


def _unquoted(literal: str) -> str:
    """Python's escapes, or JSON's, which write some characters as two halves."""
    if "\\" not in literal:
        return literal[1:-1]
    text = _ESCAPE.sub(
        lambda found: chr(int(found[1][1:], 16)) if found[1] else _ESCAPED.get(found[2], found[2]), literal
    )
    return text[1:-1].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
