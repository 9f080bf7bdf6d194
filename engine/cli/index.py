"""Add footage to a library, creating it if need be."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from shotseek.engine.cli.terminal import progress_bar, say_report
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.discovery import existing
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="files, or folders to search through")
    parser.add_argument("--whole-files", action="store_true", help="make each file one shot")
    more = "0 to 1; higher finds more cuts (default: 0.5)"
    parser.add_argument("--sensitivity", metavar="S", type=float, help=more)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")
    parser.add_argument(
        "--workers", metavar="N", type=_at_least_one, help="processes to use (default: one for each core)"
    )


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("there must be at least one worker")
    return int(text)


def run(options: Namespace) -> int:
    paths = existing(options.paths)
    Cutting.asked_for(options.whole_files, options.sensitivity)  # a mistake must not leave a new library behind
    flags = {name: getattr(options, name) for name in ("whole_files", "sensitivity", "workers", "scheduler")}
    with StoredLibrary(options.library, create=True) as library, progress_bar() as progress:
        report = index_footage(library, paths, progress=progress, **flags)
    return say_report(report)
