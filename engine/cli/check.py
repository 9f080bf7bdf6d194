"""Verify a library, and rebuild what can be rebuilt."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.refusals import DamagedLibraryError, offer_for
from shotseek.engine.cli.terminal import DONE, SOME_SKIPPED, progress_bar, say, say_outcome


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    restore = "if its database is damaged, first restore that from its newest sound backup and what can still be read"
    parser.add_argument("--restore", action="store_true", help=restore)


def run(options: Namespace) -> int:
    if options.restore:
        with progress_bar() as progress:
            restored = Library.restore(options.library, progress=progress)
        say_outcome(restored)
    try:
        with Library(options.library) as library, progress_bar() as progress:
            report = library.check(progress=progress)
    except DamagedLibraryError as error:
        how = "Restore it from a copy, or what is left, with `shotseek check LIB --restore`."
        raise ShotseekError(f"{error.finding} {offer_for(error)} {how}") from error
    for line in [*report.mended, *report.remaining, report.summary(), *report.notes]:
        say(line)
    return SOME_SKIPPED if report.remaining else DONE
