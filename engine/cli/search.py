"""Rank a library's shots by examples, a description, a concept, or what is said."""

import math
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import numpy as np

from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, ranked_for, read_queries
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.topics import Topic
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted, listed
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import clock

if TYPE_CHECKING:
    from shotseek.engine.search.ranking import Ranking


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_query_flags(parser)
    output = parser.add_argument_group("output")
    output.add_argument("--top", metavar="N", type=int, default=20, help="shots to list, or 0 for all (default: 20)")
    output.add_argument("--json", action="store_true", help="print one JSON object a line")
    output.add_argument("--teach", action="store_true", help="list the shots whose marks would help most instead")
    output.add_argument("--per-video", action="store_true", help="list each video's matches and their duration instead")
    match = "the score from which a hit is counted as a match (default: chosen for each query)"
    output.add_argument("--threshold", metavar="SCORE", type=float, help=match)


def run(options: Namespace) -> int:
    if options.top < 0:
        raise ShotseekError("--top must be 0 or more.")
    if options.teach and options.per_video:
        raise ShotseekError("Give --teach or --per-video, not both.")
    if options.threshold is not None and math.isnan(options.threshold):
        raise ShotseekError("--threshold must be a number.")
    with StoredLibrary(options.library) as library:
        catalogue = library.catalogue()
        for asked in read_queries(options, library, catalogue):
            ranked = ranked_for(library, catalogue, asked)
            if options.per_video:
                _print_tallies(ranked, asked.topic, options)
                continue
            count = options.top or len(ranked)
            places = ranked.teaching_places(count) if options.teach else np.arange(min(count, len(ranked)))
            _print_ranking(ranked, places, asked.topic, asked.settings, as_json=options.json)
            if (ranked.counts_moments or options.threshold is not None) and not options.teach:
                terminal.say(asked.topic.place + _tallies_in_brief(ranked, options.threshold))
    return terminal.DONE


def _print_ranking(ranked: "Ranking", places: np.ndarray, query: Topic, settings: Settings, *, as_json: bool) -> None:
    topic = query.name
    if ranked.notice:
        terminal.say(f"{query.place}{ranked.notice}")
    hits = ((hit.rank, hit.shot, hit.score) for hit in ranked.hits(places))
    if not len(places):
        terminal.say(query.place + _why_nothing(ranked, query, settings))
    elif as_json:
        terminal.print_records(
            {"topic": topic, "rank": place, **terminal.shot_record(shot), "score": score} for place, shot, score in hits
        )
    else:
        if ranked.choices:
            terminal.say(f"Ranked by {ranked.choices}.")
        named = _named(query)
        terminal.print_table(
            (*named, "rank", "score", *terminal.SHOT_HEADINGS),
            ((*named.values(), str(place), f"{score:+.3f}", *terminal.shot_cells(shot)) for place, shot, score in hits),
        )


def _print_tallies(ranked: "Ranking", query: Topic, options: Namespace) -> None:
    videos, tallies = ranked.catalogue.videos, ranked.tallies(options.threshold).items()
    if ranked.notice:
        terminal.say(f"{query.place}{ranked.notice}")
    if not tallies:
        terminal.say(query.place + _tallies_in_brief(ranked, options.threshold))
    elif options.json:
        terminal.print_records(
            {"topic": query.name, "video": str(videos[each].path), "count": count, "seconds": round(seconds, 6)}
            for each, (count, seconds) in tallies
        )
    else:
        named = _named(query)
        terminal.print_table(
            (*named, "count", "duration", "video"),
            (
                (*named.values(), str(count), clock(seconds), str(videos[each].path))
                for each, (count, seconds) in tallies
            ),
        )


def _tallies_in_brief(ranked: "Ranking", threshold: float | None) -> str:
    threshold = ranked.threshold if threshold is None else threshold
    lines = [
        f"{ranked.catalogue.videos[each].path.name}: {counted(count, 'hit')}, {clock(seconds)} in all"
        for each, (count, seconds) in ranked.tallies(threshold).items()
    ]
    return f"Scoring {threshold:+.3f} or more:{listed(lines)}" if lines else f"No hit scores {threshold:+.3f} or more."


def _named(query: Topic) -> dict[str, str]:
    return {} if query.name is None else {"topic": repr(query.name).strip("'")}


def _why_nothing(ranked: "Ranking", query: Topic, settings: Settings) -> str:
    if ranked:
        return "There is nothing new to ask about."
    if not len(ranked.catalogue.shots):
        return "The library has no shots."
    if not query.said.strip():
        return "No shot passes the filters."
    return f"No shot {'that passes the filters ' if settings.filters else ''}has those words."
