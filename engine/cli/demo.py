"""Render, index and search sample footage."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.cli import terminal
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.searches import find_search
from shotseek.engine.phrases import counted
from shotseek.engine.search.settings import Settings

_TOP = 12
_MARKS = {True: "like", False: "unlike", None: ""}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--folder", metavar="DIR", type=Path, help="where to keep the demo (default: the user's cache)")
    parser.add_argument("--no-window", action="store_true", help="print the ranking and stop")


def run(options: Namespace) -> int:
    from shotseek.engine.demo.build import build_demo, default_demo_folder  # other commands are spared the import

    with terminal.progress_bar() as progress:
        folder = build_demo(options.folder or default_demo_folder(), progress)
    _print_ranking(folder)
    terminal.say(f"The library is in {folder}")
    if options.no_window:
        return terminal.DONE
    try:
        return options.open_window(folder)
    except ShotseekError as error:
        terminal.say(str(error))
        return terminal.DONE


def _print_ranking(folder: Path) -> None:
    from shotseek.engine.demo.build import scene_of
    from shotseek.engine.search.query import Query
    from shotseek.engine.search.searching import search as rank

    with StoredLibrary(folder) as library:
        catalogue = library.catalogue()
        search = find_search(library)
    settings, marks = Settings(**search.settings), search.marks
    like, unlike = search.examples(True), search.examples(False)
    if not like:
        terminal.say("No shot is marked as an example of what you want, so there is no ranking yet.")
        return
    with StoredLibrary(folder) as library, terminal.progress_bar() as progress:
        ranked = rank(library, catalogue, Query(like, unlike), settings, progress)
    rows = []
    for place, (row, score) in enumerate(zip(ranked.rows[:_TOP], ranked.scores, strict=False), 1):
        shot = catalogue.shot(row)
        scene = scene_of(shot)
        truth = scene.kind if scene else "?", _MARKS[marks.get(shot.span)]
        rows.append((str(place), f"{score:+.3f}", *truth, *terminal.shot_cells(shot)[:-1], shot.video.name))
    shots = counted(len(catalogue.shots), "shot")
    terminal.say(
        f"The best {len(rows)} of {shots}, ranked from {counted(len(marks), 'mark')}. "
        'The "shows" column comes from the demo\'s script, which the ranker never sees.'
    )
    terminal.print_table(("rank", "score", "shows", "marked", *terminal.SHOT_HEADINGS), rows)
    sys.stdout.flush()  # a pipe would otherwise hold the table until the window closes
