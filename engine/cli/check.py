"""Verify a library, and rebuild what can be rebuilt."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.cli.keeping_up import embed_again
from shotseek.engine.cli.terminal import DONE, SOME_SKIPPED, progress_bar, say
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.library.library import StoredLibrary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library:
        with progress_bar() as progress:
            report = check_library(library, progress)
        for line in [*report.mended, *report.remaining, report.summary()]:
            say(line)
        if report.lost_embeddings:
            embed_again(library, library.catalogue().videos)
    return SOME_SKIPPED if report.remaining else DONE
