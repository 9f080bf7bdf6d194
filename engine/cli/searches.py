"""List, save, remove, export or import named searches."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from shotseek.engine.cli import terminal
from shotseek.engine.cli.keeping_up import embed_again
from shotseek.engine.cli.queries import add_query_flags, read_queries
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.searches import Search, Subject, add_search, find_search, load_searches, remove_search
from shotseek.engine.phrases import counted

_ACTIONS = {
    "list": "show the library's searches",
    "save": "keep a query under a name",
    "remove": "delete a search and its marks",
    "export": "write a search to a file that another library can use",
    "import": "bring in such a file",
}


def configure(parser: ArgumentParser) -> None:
    choices = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions = {name: choices.add_parser(name, help=meaning, allow_abbrev=False) for name, meaning in _ACTIONS.items()}
    for name, action in actions.items():
        action.add_argument("library", metavar="LIB", help="the library's folder")
        if name in ("save", "remove", "export"):
            action.add_argument("name", metavar="NAME", help="the search's name")
        if name in ("export", "import"):
            action.add_argument("file", metavar="FILE", type=Path, help="a .shotseek-search file")
    actions["list"].add_argument("--json", action="store_true", help="print one JSON object for each search")
    actions["export"].add_argument("--overwrite", action="store_true", help="replace the file if it is there")
    add_query_flags(actions["save"])


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library:
        if options.action == "list":
            _print(load_searches(library)[0], as_json=options.json)
        else:
            {"save": _save, "remove": _remove, "export": _export, "import": _import}[options.action](library, options)
    return terminal.DONE


def _print(searches: list[Search], *, as_json: bool) -> None:
    counts = [(each, len(each.examples(True)), len(each.examples(False))) for each in searches]
    if as_json:
        terminal.print_records(
            {
                "name": each.name,
                "like": like,
                "unlike": unlike,
                **vars(each.subject),
            }
            for each, like, unlike in counts
        )
    else:
        rows = (
            (str(like), str(unlike), each.name + f"  ({each.subject})" * bool(each.subject))
            for each, like, unlike in counts
        )
        terminal.print_table(("like", "unlike", "name"), rows)


def _save(library: StoredLibrary, options: Namespace) -> None:
    if options.topics:
        raise ShotseekError("A saved search is one query. Give it with flags, not with --topics.")
    (asked,) = read_queries(options, library, library.catalogue())
    query = asked.query
    marks = dict.fromkeys(query.like, True) | dict.fromkeys(query.unlike, False)
    subject = Subject(concept_name(query.concept), query.said.strip(), query.text.strip())
    search = add_search(library, Search(options.name, marks, subject, asdict(asked.settings)))
    terminal.say(f'Saved "{search.name}", with {counted(len(marks), "mark")}.')


def _remove(library: StoredLibrary, options: Namespace) -> None:
    search = find_search(library, options.name)
    remove_search(library, search.id)
    terminal.say(f'Removed "{search.name}" and its {counted(len(search.marks), "mark")}.')


def _export(library: StoredLibrary, options: Namespace) -> None:
    from shotseek.engine.formats.searches import export_search
    from shotseek.engine.formats.writing.files import AlreadyThereError

    search = find_search(library, options.name)
    try:
        with terminal.progress_bar() as progress:
            outcome = export_search(library, search, options.file, progress, overwrite=options.overwrite)
    except AlreadyThereError as error:
        raise ShotseekError(f"{error} Add --overwrite to replace it.") from error
    terminal.say(outcome)


def _import(library: StoredLibrary, options: Namespace) -> None:
    from shotseek.engine.formats.searches import import_search

    with terminal.progress_bar() as progress:
        search, outcome = import_search(library, options.file, progress)
    terminal.say(outcome)
    embed_again(library, {span.video_id for span in search.marks})
