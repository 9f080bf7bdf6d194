"""Find videos that have moved, in these files and folders. None is added."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library
from shotseek.engine.cli.terminal import progress_bar, say_report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="files, or folders to search through")


def run(options: Namespace) -> int:
    with Library(options.library) as library, progress_bar() as progress:
        report = library.relink(*options.paths, progress=progress)
    return say_report(report)
