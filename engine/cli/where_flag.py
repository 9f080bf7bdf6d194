"""The flag that keeps a list, or a ranking, to what meets some conditions."""

from argparse import _ActionsContainer


def add_where_flag(group: _ActionsContainer) -> None:
    meaning = (
        "keep to what meets it, such as camera=FX6, 'recorded>=2020-03', label=dog, 'rights~CC BY', or words in the "
        "name or the catalogue; all that are given must hold"
    )
    group.add_argument("--where", metavar="CONDITION", action="append", help=meaning)
