"""Write results as a table, a timeline, clips or a contact sheet, or write out marks or labels."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, ranked_for, read_queries
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.annotations import export_labels, export_marks
from shotseek.engine.formats.writing.excerpts import Excerpt, Export, excerpts_of
from shotseek.engine.formats.writing.exporting import FORMATS, check_handles, format_for, implied_format, write_export
from shotseek.engine.formats.writing.files import AlreadyThereError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.library.searches import find_search

_INSTEAD = ("shots", "all", "marks", "labels")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", metavar="PATH", type=Path, required=True, help="the file, or the folder for clips and ELAN"
    )
    suffixes = ", ".join(each.suffixes[0] for each in FORMATS.values())
    output.add_argument("--format", type=str.lower, choices=FORMATS, help=f"default: by the suffix ({suffixes})")
    output.add_argument("--top", metavar="N", type=int, help="results, or 0 for all (default: 20, or 1000 for trec)")
    output.add_argument("--handles", metavar="S", type=float, default=0, help="seconds more at each end of every shot")
    output.add_argument("--overwrite", action="store_true", help="replace files that exist")
    instead = parser.add_argument_group("instead of a query").add_mutually_exclusive_group()
    instead.add_argument("--shots", metavar="SHOT", nargs="+", action="extend", help="these shots, in this order")
    instead.add_argument("--all", action="store_true", help="every shot in the library")
    instead.add_argument("--marks", action="store_true", help="the marks of the open search, or of --saved NAME")
    instead.add_argument("--labels", action="store_true", help="the labels, as a shot,concept table")
    add_query_flags(parser)


def run(options: Namespace) -> int:
    _check_flags(options)
    path = options.output.expanduser()
    with StoredLibrary(options.library) as library:
        try:
            if options.marks:
                search = find_search(library, options.saved).id
                terminal.say(export_marks(library, path, search, overwrite=options.overwrite))
            elif options.labels:
                terminal.say(export_labels(library, path, overwrite=options.overwrite))
            else:
                _export_shots(library, path, options)
        except AlreadyThereError as error:
            raise ShotseekError(f"{error}\nChoose another name, or give --overwrite.") from error
    return terminal.DONE


def _check_flags(options: Namespace) -> None:
    """One that would be ignored is refused."""
    add_query_flags(parser := ArgumentParser())
    unset = vars(parser.parse_args([])) | {"top": None}
    given = [name for name, value in unset.items() if getattr(options, name) != value]
    if options.marks or options.labels:
        given = [name for name in given if not (options.marks and name == "saved")]
        given += ["handles"] if options.handles else []
        if (options.format or implied_format(options.output) or "csv") != "csv":
            raise ShotseekError("Marks and labels are exported as CSV tables only.")
    if (instead := next((name for name in _INSTEAD if getattr(options, name)), None)) and given:
        raise ShotseekError(f"--{given[0].replace('_', '-')} does not go with --{instead}.")
    if not instead and not set(given) - {"top"}:
        raise ShotseekError("Say what to export: a query such as --like SHOT, or --shots, --all, --marks or --labels.")
    if (options.top or 0) < 0:
        raise ShotseekError("--top must be 0 or more.")
    check_handles(options.handles)


def _export_shots(library: StoredLibrary, path: Path, options: Namespace) -> None:
    kind, catalogue = format_for(path, options.format), library.catalogue()
    if options.handles and not kind.handles:
        taking = ", ".join(name for name, each in FORMATS.items() if each.handles)
        raise ShotseekError(f"--handles goes with these formats only: {taking}.")
    hits: list[Excerpt] = []
    if options.all:
        hits = [Excerpt.of(catalogue, catalogue.span(row)) for row in range(len(catalogue.shots))]
    elif options.shots:
        hits = [
            Excerpt.of(catalogue, span) for span in dict.fromkeys(find_span(catalogue, name) for name in options.shots)
        ]
    else:
        top = kind.top if options.top is None else options.top
        for asked in read_queries(options, library, catalogue):
            ranked, topic = ranked_for(library, catalogue, asked), asked.topic
            if notice := ranked.notice or ("" if len(ranked.rows) else "No shot matches."):
                terminal.say(topic.place + notice)
            hits += excerpts_of(
                ranked, range(len(ranked.rows))[: top or None], "" if topic.name is None else str(topic.name)
            )
    export = Export(library, hits, hits[0].topic if options.saved and hits else path.stem, options.handles)
    with terminal.progress_bar() as progress:
        outcome = write_export(export, kind, path, progress, overwrite=options.overwrite)
    for line in (outcome, *export.notes):
        terminal.say(line)
