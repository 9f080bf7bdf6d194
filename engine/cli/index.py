"""Add footage to a library, creating it if need be."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from shotseek.engine.cli.terminal import DONE, SOME_SKIPPED, progress_bar, say
from shotseek.engine.indexing.discovery import existing
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="files, or folders to search through")
    parser.add_argument("--whole-files", action="store_true", help="make each file one shot")
    parser.add_argument(
        "--workers", metavar="N", type=_at_least_one, help="processes to use (default: one for each core)"
    )


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("there must be at least one worker")
    return int(text)


def run(options: Namespace) -> int:
    paths = existing(options.paths)
    with StoredLibrary(options.library, create=True) as library, progress_bar() as progress:
        report = index_footage(
            library, paths, whole_files=options.whole_files, workers=options.workers, progress=progress
        )
    for line in [*report.problems(), report.summary()]:
        say(line)
    if options.whole_files and report.unchanged:
        say("Files that were already indexed keep the shots that they have.")
    return SOME_SKIPPED if report.skipped else DONE
