"""List, fill, order and trim bins."""

from argparse import ArgumentParser, Namespace
from itertools import islice

from shotseek.engine.api import Bin, Library, Outcome, ShotseekError
from shotseek.engine.api.commands import bin_called
from shotseek.engine.api.wording import clock, counted
from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, read_queries

_ACTIONS = {
    "list": "show the library's bins",
    "show": "show a bin's clips",
    "add": "put shots, or a query's best hits, at the end of a bin, which is made if need be",
    "remove": "take clips out",
    "move": "put clips in another place",
    "trim": "give a clip another start or end",
    "note": "write a clip's note",
    "rename": "give a bin another name",
    "delete": "delete a bin",
}
_TOP = 20


def configure(parser: ArgumentParser) -> None:
    choices = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions = {name: choices.add_parser(name, help=meaning, allow_abbrev=False) for name, meaning in _ACTIONS.items()}
    for name, action in actions.items():
        action.add_argument("library", metavar="LIB", help="the library's folder")
        if name != "list":
            action.add_argument("name", metavar="BIN", help="the bin's name")
        if name in ("list", "show"):
            action.add_argument("--json", action="store_true", help="print one JSON object a line")
        if name in ("remove", "move", "trim", "note"):
            count = "+" if name in ("remove", "move") else 1
            action.add_argument(
                "numbers", metavar="N", type=int, nargs=count, help="a clip's number, as `show` gives it"
            )
    actions["add"].add_argument("shots", metavar="SHOT", nargs="*", help="shots or ranges")
    actions["add"].add_argument("--note", default="", help="for each of them")
    actions["add"].add_argument("--top", metavar="N", type=int, help=f"of the query's hits (default: {_TOP})")
    add_query_flags(actions["add"])
    actions["move"].add_argument("--to", metavar="N", type=int, required=True, help="the first one's new number")
    for edge in ("start", "end"):
        actions["trim"].add_argument(f"--{edge}", metavar="TIME", help="seconds of its video, h:mm:ss.sss, or timecode")
    actions["note"].add_argument("text", metavar="TEXT", help='or "" for none')
    actions["rename"].add_argument("new", metavar="NEW")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        if options.action == "list":
            _list(library.bins(), as_json=options.json)
        elif options.action == "show":
            _show(library.bin(options.name), as_json=options.json)
        else:
            summary = _add(library, options) if options.action == "add" else _change(library, options)
            terminal.say_outcome(Outcome(summary))
    return terminal.DONE


def _list(bins: list[Bin], *, as_json: bool) -> None:
    rows = [(len(each), sum(clip.end - clip.start for clip in each), each.name) for each in bins]
    if as_json:
        terminal.print_records({"name": name, "clips": count, "seconds": round(time, 6)} for count, time, name in rows)
    else:
        terminal.print_table(
            ("clips", "length", "name"), ((str(count), clock(time), name) for count, time, name in rows)
        )


def _show(chosen: Bin, *, as_json: bool) -> None:
    table = chosen.table()
    if as_json:
        terminal.print_records(row | {edge: round(row[edge], 6) for edge in ("start", "end")} for row in table)
        return
    columns = ("number", "timecode_in", "timecode_out", "rating")
    terminal.print_table(
        ("number", "in", "out", "rating", "video and note"),
        ((*(str(row[each] or "") for each in columns), f"{row['video']}  {row['note']}".rstrip()) for row in table),
    )


def _add(library: Library, options: Namespace) -> str:
    add_query_flags(parser := ArgumentParser())
    asks = any(getattr(options, name) != value for name, value in vars(parser.parse_args([])).items())
    if (asks and options.shots) or options.topics or (options.top is not None and (not asks or options.top < 1)):
        raise ShotseekError("Give either shots, or one query with perhaps --top 1 or more.")
    shots = [library.shot(each) for each in options.shots]
    if asks:
        topics, settings = read_queries(options, library)
        with terminal.progress_bar() as progress:
            ranking = library.rank(next(iter(topics.values())), settings, progress=progress)
        shots = [hit.shot for hit in islice((hit for hit in ranking if hit.mark != "unwanted"), options.top or _TOP)]
    chosen = bin_called(library, options.name)
    before = len(chosen)
    chosen.add(shots, note=options.note)
    return f'Put {counted(len(chosen) - before, "shot")} in "{chosen.name}", which has {len(chosen):,}.'


def _change(library: Library, options: Namespace) -> str:
    chosen = library.bin(options.name)
    name, count = chosen.name, len(chosen)
    numbers = [*getattr(options, "numbers", ()), *([options.to] if options.action == "move" else [])]
    if wrong := [number for number in numbers if not 1 <= number <= count]:
        raise ShotseekError(f'"{name}" has {counted(count, "clip")}, so there is no number {wrong[0]}.')
    places = [number - 1 for number in getattr(options, "numbers", ())]
    match options.action:
        case "remove":
            chosen.remove(places)
            return f'Took {counted(count - len(chosen), "clip")} out of "{name}".'
        case "move":
            chosen.move(places, options.to - 1)
            return f"Moved {counted(len(set(places)), 'clip')}."
        case "trim":
            if options.start is None and options.end is None:
                raise ShotseekError("Give --start, --end or both.")
            chosen.trim(places[0], options.start, options.end)
            return f"Clip {options.numbers[0]} runs from {chosen[places[0]].start:g} to {chosen[places[0]].end:g} s."
        case "note":
            chosen.set_note(places[0], options.text)
            return "Noted." if options.text.strip() else "Took the note away."
        case "rename":
            chosen.rename(options.new)
            return f'Renamed "{name}" to "{chosen.name}".'
    chosen.delete()
    return f'Deleted "{name}" and its {counted(count, "clip")}.'
