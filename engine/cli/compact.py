"""Give back the space of videos that were removed, replaced or edited."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library
from shotseek.engine.cli.terminal import progress_bar, say_outcome


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")


def run(options: Namespace) -> int:
    with Library(options.library) as library, progress_bar() as progress:
        outcome = library.compact(progress=progress)
    return say_outcome(outcome)
