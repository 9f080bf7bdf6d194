"""Verify a library, and rebuild what can be rebuilt."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library
from shotseek.engine.cli.terminal import DONE, SOME_SKIPPED, progress_bar, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")


def run(options: Namespace) -> int:
    with Library(options.library) as library, progress_bar() as progress:
        report = library.check(progress=progress)
    for line in [*report.mended, *report.remaining, report.summary(), *report.notes]:
        say(line)
    return SOME_SKIPPED if report.remaining else DONE
