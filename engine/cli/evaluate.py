"""Measure a search against held-out marks, labels or qrels, and compare methods."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shotseek.engine.api import Library, ShotseekError, Table
from shotseek.engine.api.options import CUTOFFS
from shotseek.engine.api.wording import clock, counted, p_text
from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, read_queries
from shotseek.engine.cli.text_flags import add_column_flag, chosen_columns

if TYPE_CHECKING:
    from shotseek.engine.api import Evaluation

_RUN = itemgetter("method", "topic")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_query_flags(parser)
    truth = parser.add_argument_group(
        "truth", "Without labels or qrels, the query's marks, or a label's videos, are held out."
    )
    source = truth.add_mutually_exclusive_group()
    labels = "a table of shot,concept; without a file, the library's own labels"
    source.add_argument("--labels", metavar="CSV", type=Path, nargs="?", const=True, help=labels)
    source.add_argument("--qrels", metavar="FILE", type=Path, help="TREC qrels: TOPIC 0 SHOT RELEVANCE")
    source.add_argument("--folds", metavar="N", type=int, help="hold the marks out in this many turns (default: 5)")
    truth.add_argument("--relevant", metavar="NAME", help="the concept of the labels, or the topic of the qrels")
    add_column_flag(truth)

    rules = parser.add_argument_group("measuring")
    methods = "others to measure, such as fisher, rbf/colour or auto/order=0; paper is its four on both streams"
    rules.add_argument("--compare", metavar="METHOD", nargs="+", action="extend", default=[], help=methods)
    rules.add_argument("--top", metavar="N", type=int, default=0, help="measure the first N, as TRECVID does 2000")
    rules.add_argument("--judged-only", action="store_true", help="pass over shots that nobody has judged")
    overlap = "the intersection over union at which a hit finds a range (default: 0.5)"
    rules.add_argument("--overlap", metavar="SHARE", type=float, default=0.5, help=overlap)

    output = parser.add_argument_group("output")
    output.add_argument("--moved", metavar="N", type=int, help="list the N shots that each method moved most")
    output.add_argument("--curves", action="store_true", help="print precision at 11 levels of recall")
    output.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(options: Namespace) -> int:
    _check(options)
    names = ("labels", "qrels", "relevant", "folds", "compare", "top", "judged_only", "overlap")
    flags = {name: value for name in names if (value := getattr(options, name)) is not None}
    if options.qrels or isinstance(options.labels, Path):  # the encoding is then the truth's, and not the topics'
        flags |= {"encoding": options.encoding, "columns": chosen_columns(options)}
        options.encoding = None
    elif options.column:
        raise ShotseekError("--column goes with a file of labels or qrels.")
    with Library(options.library) as library:
        topics, settings = read_queries(options, library)
        with terminal.progress_bar() as progress:
            evaluation = library.evaluate(topics, settings, progress=progress, **flags)
    for topic, cause in evaluation.skipped.items():
        terminal.say(f"{topics.places[topic]}skipped. {cause}")
    alone = evaluation.methods[0]["topics"] == 1
    moves = evaluation.moves(5 * alone if options.moved is None else options.moved)
    if options.json:
        terminal.print_records(_records(evaluation, moves))
    else:
        _print_measures(evaluation, curves=options.curves)
        _print_moves(moves, baseline=evaluation.methods[0]["method"])
    for notice in evaluation.notices:
        terminal.say(notice)
    return terminal.SOME_SKIPPED if evaluation.skipped else terminal.DONE


def _check(options: Namespace) -> None:
    for wrong, message in (
        (options.top < 0, "--top must be 0 or more."),
        ((options.moved or 0) < 0, "--moved must be 0 or more."),
        (options.folds is not None and options.folds < 2, "--folds must be 2 or more."),
        (not 0 <= options.overlap <= 1, "--overlap must be a share from 0 to 1."),
        (options.relevant is not None and not (options.labels or options.qrels), "--relevant needs labels or qrels."),
    ):
        if wrong:
            raise ShotseekError(message)


def _records(evaluation: "Evaluation", moves: Table) -> Iterator[dict[str, Any]]:
    moves_in = _by_run(moves)
    for summary in evaluation.methods:
        for row in (row for row in evaluation.topics if row["method"] == summary["method"]):
            yield {"kind": "topic", **row}
            for move in moves_in.get(_RUN(row), []):
                yield {"kind": "move", **move, "start": round(move["start"], 6), "end": round(move["end"], 6)}
        yield {"kind": "summary", **summary}


def _print_measures(evaluation: "Evaluation", *, curves: bool) -> None:
    methods, count = evaluation.methods, evaluation.methods[0]["topics"]
    source = f"over {count:,} topics" if count > 1 else f"from {evaluation.truth}"
    terminal.say(f"{counted(methods[0]['relevant'], 'relevant shot')}, {source}.")
    if count > 1:
        by_topic = (evaluation.topics[topic::count] for topic in range(count))
        terminal.print_table(
            (*(row["method"] for row in methods), "AP of each topic"),
            ((*(f"{row['ap']:.3f}" for row in rows), str(rows[0]["topic"])) for rows in by_topic),
        )
        print()
    tested, figures = len(methods) > 1, ("ap", *(f"p{rank}" for rank in CUTOFFS))
    terminal.print_table(
        ("mAP" if count > 1 else "AP", *(f"P@{rank}" for rank in CUTOFFS), *["p"] * tested, "method"),
        (
            (*(f"{row[name]:.3f}" for name in figures), *[p_text(row["p_value"])] * tested, row["method"])
            for row in methods
        ),
    )
    if curves:
        print()
        terminal.print_table(
            (*(f"{level / 10:.1f}" for level in range(11)), "precision at each recall"),
            ((*(f"{value:.3f}" for value in row["curve"]), row["method"]) for row in methods),
        )


def _print_moves(moves: Table, baseline: str) -> None:
    def cells(move: dict[str, Any]) -> tuple[str, ...]:
        ranks = (str(move[when] or "–") for when in ("from", "to"))
        shot = str(move["id"]), clock(move["start"]), clock(move["end"]), move["video"]
        return *ranks, "yes" if move["relevant"] else "no", *shot

    for (method, topic), own in _by_run(moves).items():
        print(f"\nMoved from {baseline} to {method}{'' if topic is None else f' in {topic!r}'}:")
        terminal.print_table(("from", "to", "relevant", *terminal.SHOT_HEADINGS), map(cells, own))


def _by_run(moves: Table) -> dict[tuple, list[dict[str, Any]]]:
    return {run: list(own) for run, own in groupby(moves, _RUN)}
