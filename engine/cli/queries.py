"""The flags that state a query and its settings, for every command that ranks."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace, _ActionsContainer
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from shotseek.engine.api import Library, Search, Settings, ShotseekError
from shotseek.engine.api.options import METHODS, Topics, shares, single_streams
from shotseek.engine.cli import terminal
from shotseek.engine.cli.text_flags import add_encoding_flag
from shotseek.engine.cli.where_flag import add_where_flag


def add_query_flags(parser: ArgumentParser) -> None:
    query = parser.add_argument_group(
        "query",
        "SHOT is an id, FILE@SECONDS, FILE@START-END, or a one-shot FILE, which may be a picture or a clip from "
        "outside. #xywh=X,Y,W,H after it means what is in that box.",
    )
    for flag, meaning in (("--like", "what you want"), ("--unlike", "what you do not want")):
        query.add_argument(flag, metavar="SHOT", nargs="+", action="extend", default=[], help=f"examples of {meaning}")
    labelled = "a label whose ranges are the examples; it needs no training"
    query.add_argument("--label", metavar="NAME", action="append", help=labelled)
    shown = "a description of what is shown (needs `index --neural`)"
    query.add_argument("--text", metavar="WORDS", nargs="+", action="extend", help=shown)
    query.add_argument("--concept", metavar="NAME", action="append", help="a concept that has been trained")
    query.add_argument("--said", metavar="WORDS", nargs="+", action="extend", help="words in the transcript")
    query.add_argument("--saved", metavar="NAME", help="a saved search, with its settings; other flags add to it")
    query.add_argument("--topics", metavar="FILE", type=Path, help="several queries, one JSON object a line")
    add_encoding_flag(query, "a file of labels or qrels, or else of topics")

    scope = parser.add_argument_group("what is ranked")
    add_where_flag(scope)
    scope.add_argument("--no-faces", action="store_true", default=None, help="leave out shots with a frontal face")
    scope.add_argument("--only-faces", action="store_true", default=None, help="leave out shots without one")
    scope.add_argument("--min-seconds", metavar="S", type=float, help="leave out shorter shots")
    scope.add_argument("--max-seconds", metavar="S", type=float, help="leave out longer shots")
    zone = "keep to what moves in X,Y,W,H, in pixels, or in percent:X,Y,W,H"
    scope.add_argument("--zone", metavar="BOX", help=zone)
    moments = "find the matching spans inside shots (default: in long takes, or where an example is part of a shot)"
    scope.add_argument("--moments", action=BooleanOptionalAction, help=moments)

    method = parser.add_argument_group(
        "method", "Unless told, auto chooses for each query; the others follow the paper."
    )
    method.add_argument("--method", type=str.lower, choices=METHODS, help="the ranker (default: auto)")
    method.add_argument("--stream", type=_stream, choices=single_streams(), help="use only these features")
    method.add_argument("--states", metavar="N", type=int, help="states in each HMM")
    method.add_argument("--c", metavar="C", type=float, help="the SVM's cost of an error")

    auto = parser.add_argument_group("auto only")
    fixing = f"fix a share, such as order=0 or camera=0.5, of {', '.join(shares())}"
    auto.add_argument("--weights", metavar="NAME=SHARE", type=_weight, nargs="+", action="extend", help=fixing)
    auto.add_argument("--dimensions", metavar="N", type=int, help="of the steps, in the HMM's score")
    auto.add_argument("--candidates", metavar="N", type=int, help="shots that the second stage ranks (default: 1000)")

    paper = parser.add_argument_group("modified and fisher only")
    paper.add_argument("--gaussians", metavar="N", type=int, help="in a positive state (default: 4)")
    paper.add_argument("--negative-gaussians", metavar="N", type=int, help="in a negative state (default: 2)")
    paper.add_argument("--covariance-gradients", action="store_true", default=None, help="add them to the score vector")
    paper.add_argument("--diagonal-information", action="store_true", default=None, help="scale the score vector by it")


def add_threshold_flag(group: _ActionsContainer, meaning: str) -> None:
    group.add_argument("--threshold", metavar="SCORE", type=_score, help=f"{meaning} (default: chosen for each query)")


def _score(text: str) -> float:
    with suppress(ValueError):
        if not math.isnan(score := float(text.replace(",", ".").replace("−", "-"))):
            return score
    raise ArgumentTypeError("must be a number")


def _weight(text: str) -> tuple[str, float]:
    name, _, share = text.lower().partition("=")
    try:
        return name.strip(), float(share.replace(",", ".").removesuffix("%")) / (100 if share.endswith("%") else 1)
    except ValueError:
        raise ArgumentTypeError(f"write {text} as NAME=SHARE, such as order=0.5") from None


def _stream(name: str) -> str:
    return name.lower().replace("color", "colour")


def read_queries(options: Namespace, library: Library) -> tuple[Topics, Settings]:
    """All are checked at once, so that a mistake is refused before any output."""
    saved = None if options.saved is None else library.saved_search(options.saved)
    settings, terms = _settings(options, saved), _terms(options)
    if options.topics:
        if options.like or options.unlike or terms or saved:
            raise ShotseekError("Give --topics or a query of your own, not both.")
        topics = library.read_topics(options.topics, encoding=options.encoding)
        for note in topics.notes:
            terminal.say(note)
        return topics, settings
    if options.encoding:
        raise ShotseekError("--encoding goes with a file of topics, labels or qrels.")
    name, base = (saved.name, saved.query) if saved else (None, None)
    if not (options.like or terms or base):
        raise ShotseekError(
            f'The search "{name}" has no wanted example, label, description, concept or words yet.'
            if saved
            else "Give at least one example with --like SHOT, or --label NAME, --text WORDS, --concept NAME "
            "or --said WORDS. `shotseek shots LIB` lists the shots."
        )
    return Topics({name: library.query(options.like, options.unlike, base=base, progress=None, **terms)}), settings


def _settings(options: Namespace, saved: Search | None) -> Settings:
    given = {field.name: value for field in fields(Settings) if (value := getattr(options, field.name)) is not None}
    if "weights" in given:
        given["weights"] = dict(given["weights"])
    settings = (saved.settings if saved else Settings()).overridden(**given)
    for name in given:
        if not settings.applies(name):
            terminal.say(f"--{name.replace('_', '-')} has no effect with --method {settings.method}.")
    return settings


def _terms(options: Namespace) -> dict[str, str]:
    for flag in ("label", "concept"):
        if len(getattr(options, flag) or ()) > 1:
            raise ShotseekError(f"Give --{flag} once. To search for several {flag}s, list them in a --topics file.")
    terms = {
        flag: " ".join(words) for flag in ("label", "concept", "said", "text") if (words := getattr(options, flag))
    }
    for flag, words in terms.items():
        if not words.strip():  # an unset variable in a script must not widen the search
            raise ShotseekError(f"--{flag} is empty.")
    return terms
