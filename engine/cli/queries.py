"""The flags that state a query and its settings, for every command that ranks."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.engine.cli import terminal
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.topics import Topic, read_topics
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.library.searches import Search, find_search
from shotseek.engine.search.settings import METHODS, WEIGHTED, Settings
from shotseek.engine.streams.registry import STREAMS

if TYPE_CHECKING:
    from shotseek.engine.search.query import Query
    from shotseek.engine.search.ranking import Ranking


def add_query_flags(parser: ArgumentParser) -> None:
    query = parser.add_argument_group("query", "SHOT is an id, FILE@SECONDS, FILE@START-END, or a one-shot FILE.")
    for flag, meaning in (("--like", "what you want"), ("--unlike", "what you do not want")):
        query.add_argument(flag, metavar="SHOT", nargs="+", action="extend", default=[], help=f"examples of {meaning}")
    shown = "a description of what is shown (needs `index --neural`)"
    query.add_argument("--text", metavar="WORDS", nargs="+", action="extend", help=shown)
    query.add_argument("--concept", metavar="NAME", action="append", help="a concept that has been trained")
    query.add_argument("--said", metavar="WORDS", nargs="+", action="extend", help="words in the transcript")
    query.add_argument("--saved", metavar="NAME", help="a saved search, with its settings; other flags add to it")
    query.add_argument("--topics", metavar="FILE", type=Path, help="several queries, one JSON object a line")

    scope = parser.add_argument_group("what is ranked")
    scope.add_argument("--no-faces", action="store_true", default=None, help="leave out shots with a frontal face")
    scope.add_argument("--only-faces", action="store_true", default=None, help="leave out shots without one")
    scope.add_argument("--min-seconds", metavar="S", type=float, help="leave out shorter shots")
    scope.add_argument("--max-seconds", metavar="S", type=float, help="leave out longer shots")
    moments = "find the matching spans inside shots (default: in long takes, or where an example is part of a shot)"
    scope.add_argument("--moments", action=BooleanOptionalAction, help=moments)

    method = parser.add_argument_group(
        "method", "Unless told, auto chooses for each query; the others follow the paper."
    )
    method.add_argument("--method", type=str.lower, choices=METHODS, help="the ranker (default: auto)")
    method.add_argument("--stream", type=_stream, choices=STREAMS, help="use only these features")
    method.add_argument("--states", metavar="N", type=int, help="states in each HMM")
    method.add_argument("--c", metavar="C", type=float, help="the SVM's cost of an error")

    auto = parser.add_argument_group("auto only")
    shares = f"fix a share, such as order=0 or camera=0.5, of {', '.join(WEIGHTED)}"
    auto.add_argument("--weights", metavar="NAME=SHARE", type=_weight, nargs="+", action="extend", help=shares)
    auto.add_argument("--dimensions", metavar="N", type=int, help="of the steps, in the HMM's score")
    auto.add_argument("--candidates", metavar="N", type=int, help="shots that the second stage ranks (default: 1000)")

    paper = parser.add_argument_group("modified and fisher only")
    paper.add_argument("--gaussians", metavar="N", type=int, help="in a positive state (default: 4)")
    paper.add_argument("--negative-gaussians", metavar="N", type=int, help="in a negative state (default: 2)")
    paper.add_argument("--covariance-gradients", action="store_true", default=None, help="add them to the score vector")
    paper.add_argument("--diagonal-information", action="store_true", default=None, help="scale the score vector by it")


def _weight(text: str) -> tuple[str, float]:
    name, _, share = text.lower().partition("=")
    try:
        return name.strip(), float(share.replace(",", ".").removesuffix("%")) / (100 if share.endswith("%") else 1)
    except ValueError:
        raise ArgumentTypeError(f"write {text} as NAME=SHARE, such as order=0.5") from None


def _stream(name: str) -> str:
    return name.lower().replace("color", "colour")


@dataclass(frozen=True)
class Asked:
    topic: Topic  # as it was written
    query: "Query"
    settings: Settings


def read_queries(options: Namespace, library: StoredLibrary, catalogue: Catalogue) -> list[Asked]:
    """All are checked at once, so that a mistake is refused before any output."""
    saved = Search("") if options.saved is None else find_search(library, options.saved)
    settings = _settings(options, saved)
    return [Asked(topic, _query(library, catalogue, topic, saved), settings) for topic in _topics(options, saved)]


def ranked_for(library: StoredLibrary, catalogue: Catalogue, asked: Asked) -> "Ranking":
    from shotseek.engine.search.searching import search  # a second's import, which other commands are spared

    with terminal.progress_bar() as progress:
        return search(library, catalogue, asked.query, asked.settings, progress)


def _settings(options: Namespace, saved: Search) -> Settings:
    given = {field.name: value for field in fields(Settings) if (value := getattr(options, field.name)) is not None}
    if "weights" in given:
        given["weights"] = dict(given["weights"])
    unset: dict[str, dict] = {
        "stream": {"weights": {}},
        "no_faces": {"only_faces": False},
        "only_faces": {"no_faces": False},
    }
    kept = dict(saved.settings)
    for name in given.keys() & unset.keys():  # what was saved gives way to the flags that contradict it
        kept |= unset[name]
    settings = Settings(**kept | given)
    for name in given:
        if not settings.applies(name):
            terminal.say(f"--{name.replace('_', '-')} has no effect with --method {settings.method}.")
    return settings


def _topics(options: Namespace, saved: Search) -> list[Topic]:
    concept, *others = options.concept or [""]
    own = Topic(None, options.like, options.unlike, concept, " ".join(options.said or []), " ".join(options.text or []))
    if others:
        raise ShotseekError("Give --concept once. To search for several concepts, list them in a --topics file.")
    if options.topics and (own != Topic(None, [], []) or saved.id):
        raise ShotseekError("Give --topics or a query of your own, not both.")
    for flag, text in (("concept", concept), ("said", own.said), ("text", own.text)):
        if getattr(options, flag) and not text.strip():  # an unset variable in a script must not widen the search
            raise ShotseekError(f"--{flag} is empty.")
    own = replace(own, **{name: getattr(own, name) or kept for name, kept in vars(saved.subject).items()})
    has_subject = own.concept or own.said or own.text
    if saved.id:
        if not (own.like or has_subject or saved.examples(True)):
            raise ShotseekError(f'The search "{saved.name}" has no wanted example, description, concept or words yet.')
        return [replace(own, name=saved.name)]
    if not (options.topics or own.like or has_subject):
        raise ShotseekError(
            "Give at least one example with --like SHOT, or --text WORDS, --concept NAME or --said WORDS. "
            "`shotseek shots LIB` lists the shots."
        )
    return read_topics(options.topics) if options.topics else [own]


def _query(library: StoredLibrary, catalogue: Catalogue, topic: Topic, saved: Search) -> "Query":
    from shotseek.engine.search.query import Query
    from shotseek.engine.search.searching import check_query

    try:
        like, unlike = ([find_span(catalogue, name) for name in names] for names in (topic.like, topic.unlike))
        given = {*like, *unlike}
        like, unlike = (
            [*(span for span in saved.examples(mark) if span not in given), *spans]
            for mark, spans in ((True, like), (False, unlike))
        )
        query = Query(like, unlike, text=topic.text, concept=topic.concept, said=topic.said)
        check_query(library, catalogue, query)
    except ShotseekError as error:
        raise ShotseekError(f"{topic.place}{error}") from error
    return query
