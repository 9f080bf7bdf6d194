"""The flags that say how a text file is to be read."""

from argparse import ArgumentTypeError, Namespace, _ActionsContainer

from shotseek.engine.api import ShotseekError


def add_encoding_flag(group: _ActionsContainer, what: str) -> None:
    group.add_argument("--encoding", metavar="NAME", help=f"of {what}, such as cp1252 (default: Unicode, or a guess)")


def add_column_flag(group: _ActionsContainer) -> None:
    meaning = 'which column is which, such as start="TC In"; with no heading, the table has no such column'
    group.add_argument("--column", metavar="NAME=HEADING", type=_choice, nargs="+", action="extend", help=meaning)


def chosen_columns(options: Namespace) -> dict[str, str]:
    columns: dict[str, str] = {}
    for name, heading in options.column or ():
        if columns.setdefault(name, heading) != heading:
            raise ShotseekError(f"--column gives {name} two headings. Keep one.")
    return columns


def _choice(text: str) -> tuple[str, str]:
    name, sign, heading = text.partition("=")
    if not sign or not name.strip():
        raise ArgumentTypeError(f"write {text} as NAME=HEADING, such as start=onset")
    return name.strip().lower(), heading.strip()
