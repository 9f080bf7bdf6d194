"""List, save, remove, export or import named searches."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.api import Library, Outcome, Search, ShotseekError
from shotseek.engine.api.wording import counted
from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, read_queries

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
    with Library(options.library) as library:
        if options.action == "list":
            _print(library.searches(), as_json=options.json)
            return terminal.DONE
        action = {"save": _save, "remove": _remove, "export": _export, "import": _import}[options.action]
        return terminal.say_outcome(action(library, options))


def _print(searches: list[Search], *, as_json: bool) -> None:
    queries = [(each.name, each.query) for each in searches]
    if as_json:
        terminal.print_records(
            {
                "name": name,
                "like": len(query.like),
                "unlike": len(query.unlike),
                "concept": query.concept,
                "said": query.said,
                "text": query.text,
                "label": query.label,
            }
            for name, query in queries
        )
    else:
        rows = (
            (str(len(query.like)), str(len(query.unlike)), f"{name}  ({query.terms_in_words})" if query.terms else name)
            for name, query in queries
        )
        terminal.print_table(("like", "unlike", "name"), rows)


def _save(library: Library, options: Namespace) -> Outcome:
    if options.topics:
        raise ShotseekError("A saved search is one query. Give it with flags, not with --topics.")
    topics, settings = read_queries(options, library)
    (query,) = topics.values()
    search = library.create_search(options.name, query, settings)
    return Outcome(f'Saved "{search.name}", with {counted(len(search.marks()), "mark")}.')


def _remove(library: Library, options: Namespace) -> Outcome:
    search = library.saved_search(options.name)
    outcome = Outcome(f'Removed "{search.name}" and its {counted(len(search.marks()), "mark")}.')
    search.delete()
    return outcome


def _export(library: Library, options: Namespace) -> Outcome:
    search = library.saved_search(options.name)
    with terminal.progress_bar() as progress:
        return search.export(options.file, overwrite=options.overwrite, progress=progress)


def _import(library: Library, options: Namespace) -> Outcome:
    with terminal.progress_bar() as progress:
        return library.import_search(options.file, progress=progress)
