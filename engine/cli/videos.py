"""List a library's videos."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library
from shotseek.engine.cli import terminal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        terminal.print_records(library.videos())
    return terminal.DONE
