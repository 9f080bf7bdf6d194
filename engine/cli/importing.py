"""Bring in labels, marks, transcripts, subtitles, sources or shot boundaries."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.commands import import_marks_into
from shotseek.engine.cli.terminal import progress_bar, say_outcome, say_report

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
    parser.add_argument(
        "--saved", metavar="NAME", help="the search that the marks are for, new or not (default: the open one)"
    )


def run(options: Namespace) -> int:
    kind = next(flag[2:] for flag in _FLAGS if getattr(options, flag[2:]))
    path, *others = getattr(options, kind)
    if others:
        raise ShotseekError(f"Give --{kind} once. Each file is a separate import.")
    if kind not in ("subtitles", "shots") and options.video is not None:
        raise ShotseekError(f"--video goes with --subtitles or --shots. A table of {kind} names its videos itself.")
    if kind != "marks" and options.saved is not None:
        raise ShotseekError("--saved goes with --marks.")
    with Library(options.library) as library:
        if kind == "shots":
            with progress_bar() as progress:
                report = library.import_shots(path, options.video, progress=progress)
            return say_report(report)
        if kind == "subtitles":
            return say_outcome(library.import_subtitles(path, options.video))
        if kind == "marks":
            return say_outcome(import_marks_into(library, path, options.saved))
        tables = {
            "labels": library.import_labels,
            "transcripts": library.import_transcripts,
            "sources": library.import_sources,
        }
        return say_outcome(tables[kind](path))
