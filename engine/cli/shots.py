"""List a library's shots."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.cli import terminal
from shotseek.engine.library.library import StoredLibrary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library:
        catalogue = library.catalogue()
    shots = map(catalogue.shot, range(len(catalogue.shots)))
    if options.json:
        terminal.print_records(
            terminal.shot_record(shot) | {"width": shot.width, "height": shot.height} for shot in shots
        )
    elif len(catalogue.shots):
        terminal.print_table(terminal.SHOT_HEADINGS, map(terminal.shot_cells, shots))
    else:
        terminal.say("The library has no shots yet. Add footage with `shotseek index`.")
    return terminal.DONE
