"""Verify a library, and rebuild what can be rebuilt."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.cli.terminal import DONE, SOME_SKIPPED, progress_bar, say
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.indexing.neural import catch_up
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library, progress_bar() as progress:
        report = check_library(library, progress)
        catch_up(library, neural := IndexReport(), progress)
    for line in [*report.mended, *report.remaining, *neural.notes, report.summary()]:
        say(line)
    return SOME_SKIPPED if report.remaining else DONE
