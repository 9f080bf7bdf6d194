"""Bring in shot boundaries from another program."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.cli.terminal import progress_bar, say_report
from shotseek.engine.exchange.shot_lists import read_shot_list
from shotseek.engine.indexing.indexer import import_cuts
from shotseek.engine.library.library import StoredLibrary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    formats = "PySceneDetect's CSV, a video,start,end table, an EDL or an OTIO file"
    parser.add_argument("--shots", metavar="FILE", type=Path, required=True, help=formats)
    parser.add_argument("--video", metavar="NAME", help="the video that the list is for, if it does not say")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library, progress_bar() as progress:
        report = import_cuts(library, read_shot_list(options.shots, library.catalogue(), options.video), progress)
    return say_report(report)
