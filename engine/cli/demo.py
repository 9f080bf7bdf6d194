"""Render, index and search sample footage."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.api import Library, Query, ShotseekError, open_demo
from shotseek.engine.api.demo import shown_in
from shotseek.engine.api.wording import counted
from shotseek.engine.cli import terminal

_TOP = 12


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--folder", metavar="DIR", type=Path, help="where to keep the demo (default: the user's cache)")
    parser.add_argument("--no-window", action="store_true", help="print the ranking and stop")


def run(options: Namespace) -> int:
    with terminal.progress_bar() as progress:
        library = open_demo(options.folder, progress=progress)
    with library:
        _print_ranking(library)
    terminal.say(f"The library is in {library.folder}")
    if options.no_window:
        return terminal.DONE
    try:
        return options.open_window(library.folder)
    except ShotseekError as error:
        terminal.say(str(error))
        return terminal.DONE


def _print_ranking(library: Library) -> None:
    search = library.saved_search()
    query = Query(search.query.like, search.query.unlike)
    if not query:
        terminal.say("No shot is marked as an example of what you want, so there is no ranking yet.")
        return
    with terminal.progress_bar() as progress:
        ranking = library.rank(query, search.settings, progress=progress)
    marks, rows = dict.fromkeys(query.like, "like") | dict.fromkeys(query.unlike, "unlike"), []
    for hit in ranking[:_TOP]:
        shot = hit.shot
        truth = shown_in(shot) or "?", marks.get(shot.span, "")
        rows.append((str(hit.rank), f"{hit.score:+.3f}", *truth, *terminal.shot_cells(shot)[:-1], shot.video.name))
    terminal.say(
        f"The best {len(rows)} of {counted(len(library.shots()), 'shot')}, ranked from {counted(len(marks), 'mark')}. "
        'The "shows" column comes from the demo\'s script, which the ranker never sees.'
    )
    terminal.print_table(("rank", "score", "shows", "marked", *terminal.SHOT_HEADINGS), rows)
    sys.stdout.flush()  # a pipe would otherwise hold the table until the window closes
