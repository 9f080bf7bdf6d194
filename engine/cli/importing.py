"""Bring in labels, marks, transcripts, subtitles, sources or shot boundaries."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.cli.keeping_up import embed_again
from shotseek.engine.cli.terminal import DONE, progress_bar, say, say_report
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.annotations import TABLES, import_marks, import_subtitles
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.indexing.indexer import import_cuts
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.searches import find_search

_FLAGS = {
    "--labels": ("CSV", "a shot,concept table; an empty concept means that the shot has none"),
    "--marks": ("CSV", "a shot,mark table; a mark is wanted or unwanted"),
    "--transcripts": ("CSV", "a shot,text table"),
    "--sources": ("CSV", "a video,source table: the programme that each video is from"),
    "--subtitles": ("FILE", "an SRT, WebVTT, ASS or SSA file"),
    "--shots": ("FILE", "PySceneDetect's CSV, a video,start,end table, an EDL or an OTIO file"),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    kinds = parser.add_mutually_exclusive_group(required=True)
    for flag, (metavar, meaning) in _FLAGS.items():
        kinds.add_argument(flag, metavar=metavar, type=Path, action="append", help=meaning)
    parser.add_argument("--video", metavar="NAME", help="the video that the subtitles or shots are for")
    parser.add_argument("--saved", metavar="NAME", help="the search that the marks are for (default: the open one)")


def run(options: Namespace) -> int:
    kind = next(flag[2:] for flag in _FLAGS if getattr(options, flag[2:]))
    path, *others = getattr(options, kind)
    if others:
        raise ShotseekError(f"Give --{kind} once. Each file is a separate import.")
    if kind in TABLES and options.video is not None:
        raise ShotseekError(f"--video goes with --subtitles or --shots. A table of {kind} names its videos itself.")
    if kind != "marks" and options.saved is not None:
        raise ShotseekError("--saved goes with --marks.")
    with StoredLibrary(options.library) as library:
        if kind == "shots":
            cuts = read_shot_list(path, library.catalogue(), options.video)
            with progress_bar() as progress:
                report = import_cuts(library, cuts, progress)
            status = say_report(report)
            embed_again(library, [video.id for video in cuts])
            return status
        if kind == "marks":
            say(import_marks(library, path, find_search(library, options.saved).id))
        else:
            say(TABLES[kind](library, path) if kind in TABLES else import_subtitles(library, path, options.video))
    return DONE
