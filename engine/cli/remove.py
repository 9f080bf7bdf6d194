"""Take videos, or their imported text, out of a library. The files are not touched. `compact` frees the space."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.refusals import WouldLoseWorkError
from shotseek.engine.cli.terminal import say_outcome


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("videos", metavar="VIDEO", nargs="+", help="a video's name or path, or a folder of them")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--with-marks", action="store_true", help="go ahead even if their marks or labels are lost")
    what.add_argument("--imported-text", action="store_true", help="keep them, and take out all their imported text")
    what.add_argument("--subtitles", metavar="FILE", type=Path, help="keep them, and take out what this file gave")
    what.add_argument("--catalogue", action="store_true", help="keep them, and take out what catalogues said of them")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        if options.imported_text or options.subtitles:
            return say_outcome(library.remove_text(options.videos, options.subtitles))
        if options.catalogue:
            return say_outcome(library.archive.remove_catalogue(options.videos))
        try:
            return say_outcome(library.remove(options.videos, with_marks=options.with_marks))
        except WouldLoseWorkError as error:
            raise ShotseekError(f"{error} Add --with-marks to go ahead.") from error
