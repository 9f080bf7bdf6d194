"""Bring in labels, marks, transcripts, subtitles, sources, shot boundaries or a catalogue."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.commands import import_marks_into
from shotseek.engine.cli.terminal import progress_bar, say_outcome, say_report
from shotseek.engine.cli.text_flags import add_column_flag, add_encoding_flag, chosen_columns

_FLAGS = {
    "--labels": ("FILE", "a shot,concept table, a BORIS project or export, an ELAN document, or a folder of those"),
    "--marks": ("CSV", "a shot,mark table; a mark is wanted or unwanted"),
    "--transcripts": ("CSV", "a shot,text table"),
    "--sources": ("CSV", "a video,source table: the programme that each video is from"),
    "--catalogue": ("CSV", "a table with a file or identifier column, and any others, such as title and rights"),
    "--subtitles": ("FILE", "an SRT, WebVTT, ASS or SSA file"),
    "--shots": ("FILE", "PySceneDetect's CSV, a video,start,end table, an EDL or an OTIO file"),
}
_LABEL_SWITCHES = {
    "--fully-coded": "what is not labelled in these videos did not happen",
    "--modifiers": "make a behaviour of each of BORIS's modifiers",
    "--with-machine": "take segments that were exported as the machine's, and make them your own",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    kinds = parser.add_mutually_exclusive_group(required=True)
    for flag, (metavar, meaning) in _FLAGS.items():
        kinds.add_argument(flag, metavar=metavar, type=Path, action="append", help=meaning)
    parser.add_argument(
        "--video", metavar="NAME", help="the video that the subtitles, shots, observation or tiers are for"
    )
    parser.add_argument(
        "--saved", metavar="NAME", help="the search that the marks are for, new or not (default: the open one)"
    )
    add_column_flag(parser)
    add_encoding_flag(parser, "the file")
    labels = parser.add_argument_group("with --labels")
    labels.add_argument("--only", metavar="NAME", nargs="+", action="extend", help="these observations or tiers alone")
    for flag, meaning in _LABEL_SWITCHES.items():
        labels.add_argument(flag, action="store_true", help=meaning)


def run(options: Namespace) -> int:
    kind = next(flag[2:] for flag in _FLAGS if getattr(options, flag[2:]))
    path, *others = getattr(options, kind)
    if others:
        raise ShotseekError(f"Give --{kind} once. Each file is a separate import.")
    if kind not in ("labels", "subtitles", "shots") and options.video is not None:
        table = "A catalogue" if kind == "catalogue" else f"A table of {kind}"
        raise ShotseekError(f"--video goes with --labels, --subtitles or --shots. {table} names its videos itself.")
    if kind != "marks" and options.saved is not None:
        raise ShotseekError("--saved goes with --marks.")
    for_labels = {flag: getattr(options, flag[2:].replace("-", "_")) for flag in ("--only", *_LABEL_SWITCHES)}
    if kind != "labels" and any(for_labels.values()):
        raise ShotseekError(f"{next(filter(for_labels.get, for_labels))} goes with --labels.")
    if kind == "subtitles" and options.column:
        raise ShotseekError("--column goes with a table.")
    how: dict[str, Any] = {"encoding": options.encoding, "columns": chosen_columns(options)}
    with Library(options.library) as library:
        if kind == "labels":
            given = {flag[2:].replace("-", "_"): value for flag, value in for_labels.items() if value}
            return say_outcome(library.import_labels(path, options.video, **given, **how))
        if kind == "shots":
            with progress_bar() as progress:
                report = library.import_shots(path, options.video, progress=progress, **how)
            return say_report(report)
        if kind == "subtitles":
            return say_outcome(library.import_subtitles(path, options.video, encoding=options.encoding))
        if kind == "marks":
            return say_outcome(import_marks_into(library, path, options.saved, **how))
        if kind == "catalogue":
            return say_outcome(library.archive.import_catalogue(path, **how))
        tables = {"transcripts": library.import_transcripts, "sources": library.import_sources}
        return say_outcome(tables[kind](path, **how))
