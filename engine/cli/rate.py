"""Give shots or ranges a rating, or list the ratings."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library, Outcome, ShotseekError
from shotseek.engine.api.wording import clock, counted
from shotseek.engine.cli import terminal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("stars", metavar="STARS", type=int, nargs="?", help="1 to 5, or 0 for none")
    parser.add_argument("shots", metavar="SHOT", nargs="*", help="with neither, the ratings are listed")
    parser.add_argument("--json", action="store_true", help="list them as one JSON object a line")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        if options.stars is not None:
            if not options.shots:
                raise ShotseekError("Name the shots to rate, after the number of stars.")
            library.rate(options.shots, options.stars)
            stars = counted(options.stars, "star") if options.stars else "no rating"
            return terminal.say_outcome(Outcome(f"Gave {counted(len(options.shots), 'shot')} {stars}."))
        table = library.ratings()
    if options.json:
        terminal.print_records(table)
    else:
        rows = ((str(row["rating"]), clock(row["start"]), clock(row["end"]), row["video"]) for row in table)
        terminal.print_table(("rating", "start", "end", "video"), rows)
    return terminal.DONE
