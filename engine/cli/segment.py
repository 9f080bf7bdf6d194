"""Label every video throughout, having learned from the labelled ranges. No label is changed."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from typing import Any

from shotseek.engine.api import Library
from shotseek.engine.api.wording import clock, rounded
from shotseek.engine.cli import terminal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_selection_flags(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_selection_flags(parser: _ActionsContainer) -> None:
    videos, only = "these videos, or folders of them (default: all)", "show these labels alone; all are still learned"
    parser.add_argument("--video", metavar="NAME", nargs="+", action="extend", help=videos)
    parser.add_argument("--only", metavar="LABEL", nargs="+", action="extend", help=only)
    parser.add_argument("--no-machine", action="store_true", help="take a person's coding alone, and train nothing")


def selection(options: Namespace) -> dict[str, Any]:
    return {"videos": options.video, "only": options.only, "machine": not options.no_machine}


def run(options: Namespace) -> int:
    with Library(options.library) as library, terminal.progress_bar() as progress:
        segments = library.segment(**selection(options), progress=progress)
    if options.json:
        terminal.print_records(map(rounded, segments.table()))
    elif segments:
        terminal.print_table(
            ("start", "end", "label", "confidence", "by", "video"),
            (
                (clock(each.start), clock(each.end), each.label, f"{each.confidence:.2f}", each.by, str(each.video))
                for each in segments
            ),
        )
    for line in [*segments.notices, f"{segments.summary()}."]:
        terminal.say(line)
    return terminal.DONE
