"""Define behaviours, label ranges, say what is fully coded, and accept or reject the machine's segments."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.commands import segments_at
from shotseek.engine.api.options import MODEL_FORMAT
from shotseek.engine.api.wording import clock, counted, rounded
from shotseek.engine.cli import terminal

_ACTIONS = {
    "list": "show the ethogram",
    "define": "add a behaviour to the ethogram, or change one",
    "rename": "give a behaviour another name; one that is in use merges the two",
    "remove": "take a behaviour out of the ethogram, with all its bouts",
    "label": "code a behaviour on ranges; others of its group lose that time",
    "unlabel": "take back what was said of a behaviour on ranges",
    "fully-coded": "say that what is not labelled in videos or ranges did not happen",
    "absences": "show what is fully coded, and what was rejected",
    "accept": "make the machine's segments your own",
    "reject": "say that the machine's segments are wrong",
    "export-model": "write what has been learned here, for another library",
    "import-model": "segment with another library's model, which your own coding adds to",
    "imported-model": "show what the imported model learned from",
    "remove-model": "forget the imported model",
}


def configure(parser: ArgumentParser) -> None:
    choices = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions = {
        name: choices.add_parser(name, help=meaning, description=meaning, allow_abbrev=False)
        for name, meaning in _ACTIONS.items()
    }
    for action in actions.values():
        action.add_argument("library", metavar="LIB", help="the library's folder")
    for name in ("list", "absences", "imported-model"):
        actions[name].add_argument("--json", action="store_true", help="print one JSON object a line")
    for name in ("export-model", "import-model"):
        actions[name].add_argument("file", metavar="FILE", help=f"usually NAME{MODEL_FORMAT.suffixes[0]}")
    actions["export-model"].add_argument("--overwrite", action="store_true", help="replace the file if it is there")
    define = actions["define"]
    define.add_argument("name", metavar="NAME", help="the behaviour, as you spell it")
    define.add_argument("--subject", default="", help="who does it")
    define.add_argument("--group", help="behaviours of one subject and group exclude each other")
    define.add_argument("--point", action=BooleanOptionalAction, help="it happens at an instant")
    define.add_argument("--key", help="the key that codes it in the window")
    for name in ("rename", "remove", "label", "unlabel"):
        actions[name].add_argument("label", metavar="LABEL", help='a behaviour, or "SUBJECT: BEHAVIOUR"')
    actions["rename"].add_argument("new", metavar="NEW", help="as you spell it")
    for name in ("label", "unlabel"):
        actions[name].add_argument("places", metavar="SHOT", nargs="+", help="FILE@START-END; a point is FILE@SECONDS")
    actions["fully-coded"].add_argument(
        "places", metavar="PLACE", nargs="+", help="a video, a folder or FILE@START-END"
    )
    actions["fully-coded"].add_argument("--clear", action="store_true", help="take that back")
    for action in (actions["accept"], actions["reject"]):
        meaning = "a video, a folder, FILE@START-END, or FILE@SECONDS for the segments on show then"
        action.add_argument("places", metavar="PLACE", nargs="*", help=meaning)
        action.add_argument("--all", action="store_true", help="in every video")
        action.add_argument("--only", metavar="LABEL", nargs="+", action="extend", help="of these labels alone")
        action.add_argument("--min-confidence", metavar="C", type=float, default=0, help="from 0 to 1")
        action.add_argument("--max-confidence", metavar="C", type=float, default=1, help="from 0 to 1")


def run(options: Namespace) -> int:
    with Library(options.library) as library:
        if options.action == "list":
            _print_behaviours(library, as_json=options.json)
        elif options.action == "absences":
            _print_absences(library, as_json=options.json)
        elif options.action == "imported-model":
            _print_model(library, as_json=options.json)
        elif options.action.endswith("-model"):
            terminal.say(_move_model(library, options))
        elif options.action in ("accept", "reject"):
            terminal.say(_judge(library, options))
        else:
            terminal.say(_code(library, options))
    return terminal.DONE


def _print_behaviours(library: Library, *, as_json: bool) -> None:
    behaviours = library.coding.behaviours()
    if as_json:
        terminal.print_records(behaviours)
    elif not behaviours:
        terminal.say("There are no behaviours yet. Define one, label a range, or import labels.")
    else:
        rows = (
            (
                str(each["count"]),
                each["key"],
                "point" if each["point"] else "state",
                each["group"],
                each["subject"],
                each["name"],
            )
            for each in behaviours
        )
        terminal.print_table(("count", "key", "kind", "group", "subject", "name"), rows)


def _print_absences(library: Library, *, as_json: bool) -> None:
    absences = library.coding.absences()
    if as_json:
        terminal.print_records(map(rounded, absences))
    elif not absences:
        terminal.say("Nothing is fully coded or rejected.")
    else:
        rows = (
            (
                clock(each["start"]),
                clock(each["end"]),
                f"not {each['label']}" if each["label"] else "fully coded",
                each["video"],
            )
            for each in absences
        )
        terminal.print_table(("start", "end", "said", "video"), rows)


def _print_model(library: Library, *, as_json: bool) -> None:
    table = library.coding.imported_model()
    if as_json:
        terminal.print_records(table)
    elif not table:
        terminal.say("No imported model is in use.")
    else:
        terminal.say(f'The imported model "{table[0]["model"]}" learned from:')
        rows = ((str(each["count"]), clock(each["seconds"]), each["label"]) for each in table)
        terminal.print_table(("count", "time", "label"), rows)


def _move_model(library: Library, options: Namespace) -> str:
    """Returns what was done."""
    if options.action == "import-model":
        return str(library.coding.import_model(options.file))
    if options.action == "remove-model":
        library.coding.remove_model()
        return "Removed the imported model. Its behaviours stay in the ethogram."
    with terminal.progress_bar() as progress:
        return str(library.coding.export_model(options.file, overwrite=options.overwrite, progress=progress))


def _code(library: Library, options: Namespace) -> str:
    """Returns what was done."""
    coding = library.coding
    if options.action == "define":
        coding.define(options.name, subject=options.subject, group=options.group, point=options.point, key=options.key)
        return f"Defined {options.name}."
    if options.action == "rename":
        library.rename_concept(options.label, options.new)
        return f"Renamed {options.label} to {options.new}."
    if options.action == "remove":
        library.remove_concept(options.label)
        return f"Removed {options.label}."
    places = counted(len(options.places), "place")
    if options.action == "fully-coded":
        coding.set_fully_coded(options.places, not options.clear)
        return f"Marked {places} as {'not ' * options.clear}fully coded."
    if options.action == "label":
        coding.label(options.places, options.label)
        return f"Labelled {places} as {options.label}."
    coding.unlabel(options.places, options.label)
    return f"Took {options.label} off {places}."


def _judge(library: Library, options: Namespace) -> str:
    least, most = options.min_confidence, options.max_confidence
    if bool(options.places) == options.all:
        raise ShotseekError(f"Say where to {options.action} segments, or give --all, but not both.")
    if not 0 <= least <= most <= 1:
        raise ShotseekError("A confidence is from 0 to 1, and --min-confidence cannot be above --max-confidence.")
    with terminal.progress_bar() as progress:
        found = segments_at(library, options.places, options.only, progress)
    if not (chosen := [each for each in found if least <= each.confidence <= most]):
        return "Nothing changed: the machine has no such segment."
    (library.coding.accept if options.action == "accept" else library.coding.reject)(chosen)
    return f"{options.action.capitalize()}ed {counted(len(chosen), 'segment')}."
