"""Rank a library's shots by examples, a concept, or what is said."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import numpy as np

from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, ranked_for, read_queries
from shotseek.engine.errors import ShotseekError
from shotseek.engine.exchange.topics import Topic
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.ranking.settings import Settings

if TYPE_CHECKING:
    from shotseek.engine.ranking.ranked import RankedShots


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_query_flags(parser)
    output = parser.add_argument_group("output")
    output.add_argument("--top", metavar="N", type=int, default=20, help="shots to list, or 0 for all (default: 20)")
    output.add_argument("--json", action="store_true", help="print one JSON object a line")
    output.add_argument("--teach", action="store_true", help="list the shots whose marks would help most instead")


def run(options: Namespace) -> int:
    from shotseek.engine.ranking.teaching import shots_to_teach  # a second's import, which other commands are spared

    if options.top < 0:
        raise ShotseekError("--top must be 0 or more.")
    with StoredLibrary(options.library) as library:
        catalogue = library.catalogue()
        for asked in read_queries(options, library, catalogue):
            ranked = ranked_for(library, catalogue, asked)
            count = options.top or len(ranked.rows)
            places = shots_to_teach(ranked, count) if options.teach else np.arange(len(ranked.rows))[:count]
            _print_ranking(ranked, places, asked.topic, asked.settings, as_json=options.json)
    return terminal.DONE


def _print_ranking(
    ranked: "RankedShots", places: np.ndarray, query: Topic, settings: Settings, *, as_json: bool
) -> None:
    topic = query.name
    if ranked.notice:
        terminal.say(f"{query.place}{ranked.notice}")
    hits = ((int(place) + 1, ranked.shot(place), float(ranked.scores[place])) for place in places)
    if not len(places):
        terminal.say(query.place + _why_nothing(ranked, query, settings))
    elif as_json:
        terminal.print_records(
            {"topic": topic, "rank": place, **terminal.shot_record(shot), "score": score} for place, shot, score in hits
        )
    else:
        if ranked.choices:
            terminal.say(f"Ranked by {ranked.choices}.")
        named = {} if topic is None else {"topic": repr(topic).strip("'")}
        terminal.print_table(
            (*named, "rank", "score", *terminal.SHOT_HEADINGS),
            ((*named.values(), str(place), f"{score:+.3f}", *terminal.shot_cells(shot)) for place, shot, score in hits),
        )


def _why_nothing(ranked: "RankedShots", query: Topic, settings: Settings) -> str:
    if len(ranked.rows):
        return "There is nothing new to ask about."
    if not len(ranked.catalogue.shots):
        return "The library has no shots."
    if not query.said.strip():
        return "No shot passes the filters."
    return f"No shot {'that passes the filters ' if settings.no_faces or settings.min_seconds else ''}has those words."
