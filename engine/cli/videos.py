"""List a library's videos, with what their files and the catalogue say of them."""

from argparse import ArgumentParser, Namespace
from typing import Any

from shotseek.engine.api import Library
from shotseek.engine.api.listings import rate_text, size_text
from shotseek.engine.api.wording import clock, rounded
from shotseek.engine.cli import terminal
from shotseek.engine.cli.where_flag import add_where_flag


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_where_flag(parser)
    order = "name, recorded, seconds, size, camera, or any other field (default: the path)"
    parser.add_argument("--sort", metavar="COLUMN", help=order)
    parser.add_argument("--reverse", action="store_true", help="put the last first")
    parser.add_argument("--offline", action="store_true", help="list only those that are out of reach")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, with every column")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        videos = library.videos(options.where, sort=options.sort, reverse=options.reverse)
        if notice := library.archive.notice_for(options.where):
            terminal.say(notice)
    rows = [row for row in videos if row["offline"] or not options.offline]
    if options.json:
        terminal.print_records(map(rounded, rows))
    elif rows:
        cells = list(map(_cells, rows))
        headings = [heading for heading in cells[0] if any(own[heading] for own in cells)]
        terminal.print_table(headings, ([own[heading] or "–" for heading in headings] for own in cells))
    elif options.where:
        terminal.say(f"No {'offline ' * options.offline}video meets the conditions.")
    elif videos:
        terminal.say("Every video is in reach.")
    else:
        terminal.say("The library has no videos yet. Add footage with `shotseek index`.")
    return terminal.DONE


def _cells(row: dict[str, Any]) -> dict[str, str]:
    return {
        "shots": str(row["shots"]),
        "length": clock(row["seconds"]),
        "recorded": row["recorded"],
        "camera": row["camera"],
        "codec": row["codec"],
        "picture": f"{row['width']}×{row['height']}",
        "rate": rate_text(row["rate"]),
        "sound": "" if row["sound"] is None else str(row["sound"]),
        "timecode": row["timecode"],
        "size": size_text(row["size"]),
        "offline": "yes" * row["offline"],
        "video": row["video"],
    }
