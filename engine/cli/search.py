"""Rank a library's shots by examples."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.engine.cli import terminal
from shotseek.engine.errors import ShotseekError
from shotseek.engine.exchange.topics import Topic, read_topics
from shotseek.engine.features.streams import STREAMS
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.settings import METHODS, Settings

if TYPE_CHECKING:
    from shotseek.engine.ranking.ranked import RankedShots


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    query = parser.add_argument_group("query", "SHOT is an id, FILE@SECONDS, FILE@START-END, or a one-shot FILE.")
    for flag, meaning in (("--like", "what you want"), ("--unlike", "what you do not want")):
        query.add_argument(flag, metavar="SHOT", nargs="+", action="extend", default=[], help=f"examples of {meaning}")
    query.add_argument("--topics", metavar="FILE", type=Path, help="several queries, one JSON object a line")

    output = parser.add_argument_group("output")
    output.add_argument("--top", metavar="N", type=int, default=20, help="shots to list, or 0 for all (default: 20)")
    output.add_argument("--json", action="store_true", help="print one JSON object a line")
    output.add_argument("--no-faces", action="store_true", help="leave out shots with a frontal face")
    output.add_argument("--min-seconds", metavar="S", type=float, help="leave out shorter shots")

    method = parser.add_argument_group("method")
    method.add_argument("--method", type=str.lower, choices=METHODS, help="the kernel (default: auto)")
    method.add_argument("--stream", type=_stream, choices=STREAMS, help="the features (default: motion)")
    method.add_argument("--states", metavar="N", type=int, help="states in each HMM (default: 2)")
    method.add_argument("--gaussians", metavar="N", type=int, help="Gaussians in a positive state (default: 4)")
    method.add_argument("--negative-gaussians", metavar="N", type=int, help="in a negative state (default: 2)")
    method.add_argument("--c", metavar="C", type=float, help="the SVM's cost of an error (default: 8000)")
    method.add_argument("--covariance-gradients", action="store_true", help="add them to the score vector")
    method.add_argument("--diagonal-information", action="store_true", help="scale the score vector by it")


def _stream(name: str) -> str:
    return name.lower().replace("color", "colour")


def run(options: Namespace) -> int:
    from shotseek.engine.ranking.search import rank  # a second's import, which other commands are spared

    if options.top < 0:
        raise ShotseekError("--top must be 0 or more.")
    given = {field.name: getattr(options, field.name) for field in fields(Settings)}
    settings = Settings(**{name: value for name, value in given.items() if value is not None})
    topics = _topics(options)
    with StoredLibrary(options.library) as library:
        catalogue = library.catalogue()
    for topic in topics:  # a mistake anywhere is refused before any output
        _examples(catalogue, topic)
    for topic in topics:
        examples = _examples(catalogue, topic)
        with terminal.progress_bar() as progress:
            ranked = rank(catalogue, examples.positives, examples.negatives, settings, progress)
        print_ranking(ranked, topic.name, top=options.top, as_json=options.json)
    return terminal.DONE


def _topics(options: Namespace) -> list[Topic]:
    if options.topics and (options.like or options.unlike):
        raise ShotseekError("Give --topics or --like, not both.")
    if not options.topics and not options.like:
        raise ShotseekError("Give at least one example with --like SHOT. `shotseek shots LIB` lists them.")
    return read_topics(options.topics) if options.topics else [Topic(None, options.like, options.unlike)]


def _examples(catalogue: Catalogue, topic: Topic) -> Examples:
    try:
        like, unlike = ([find_span(catalogue, name) for name in names] for names in (topic.like, topic.unlike))
        return Examples.of(catalogue, like, unlike)
    except ShotseekError as error:
        raise ShotseekError(f"{topic.place}{error}") from error


def print_ranking(ranked: "RankedShots", topic: str | int | None, *, top: int, as_json: bool) -> None:
    shots = map(ranked.catalogue.shot, ranked.rows[: top or None])
    hits = enumerate(zip(shots, map(float, ranked.scores), strict=False), 1)
    if not len(ranked.rows):
        terminal.say("No shot passes the filters.")
    elif as_json:
        terminal.print_records(
            {"topic": topic, "rank": place, **terminal.shot_record(shot), "score": score}
            for place, (shot, score) in hits
        )
    else:
        named = {} if topic is None else {"topic": repr(topic).strip("'")}
        terminal.print_table(
            (*named, "rank", "score", *terminal.SHOT_HEADINGS),
            (
                (*named.values(), str(place), f"{score:+.3f}", *terminal.shot_cells(shot))
                for place, (shot, score) in hits
            ),
        )
