"""List a library's shots."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library
from shotseek.engine.api.commands import each_shot
from shotseek.engine.cli import terminal
from shotseek.engine.cli.where_flag import add_where_flag


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_where_flag(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        shots = library.shots(options.where) if options.where else each_shot(library)
        if options.where and (notice := library.archive.notice_for(options.where)):
            terminal.say(notice)
    if options.json:
        terminal.print_records(
            terminal.shot_record(shot) | {"width": shot.width, "height": shot.height} for shot in shots
        )
    elif rows := list(map(terminal.shot_cells, shots)):
        terminal.print_table(terminal.SHOT_HEADINGS, rows)
    elif options.where:
        terminal.say("No shot meets the conditions.")
    else:
        terminal.say("The library has no shots yet. Add footage with `shotseek index`.")
    return terminal.DONE
