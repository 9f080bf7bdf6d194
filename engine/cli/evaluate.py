"""Measure a search against held-out marks, labels or qrels, and compare methods."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import Asked, add_query_flags, read_queries
from shotseek.engine.errors import ShotseekError
from shotseek.engine.evaluation.measures import CUTOFFS, Measures
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Shot
from shotseek.engine.phrases import counted
from shotseek.engine.timeline import Span

if TYPE_CHECKING:
    from shotseek.engine.comparison.comparing import Comparison, Move
    from shotseek.engine.comparison.trials import Trial

_OWN_LABELS = object()
_Name = str | int | None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_query_flags(parser)
    truth = parser.add_argument_group("truth", "Without labels or qrels, the query's own marks are held out in turn.")
    source = truth.add_mutually_exclusive_group()
    labels = "a table of shot,concept; without a file, the library's own labels"
    source.add_argument("--labels", metavar="CSV", type=Path, nargs="?", const=_OWN_LABELS, help=labels)
    source.add_argument("--qrels", metavar="FILE", type=Path, help="TREC qrels: TOPIC 0 SHOT RELEVANCE")
    source.add_argument("--folds", metavar="N", type=int, help="hold the marks out in this many turns (default: 5)")
    truth.add_argument("--relevant", metavar="NAME", help="the concept of the labels, or the topic of the qrels")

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
    from shotseek.engine.comparison.comparing import Comparer, Rules  # a second's import
    from shotseek.engine.comparison.systems import systems_for

    _check(options)
    rules = Rules(top=options.top, judged_only=options.judged_only, overlap=options.overlap)
    with StoredLibrary(options.library) as library:
        catalogue = library.catalogue()
        queries = read_queries(options, library, catalogue)
        systems = systems_for(queries[0].settings, options.compare)
        trials = _trials(options, library, catalogue, queries)
        with terminal.progress_bar() as progress:
            comparison = Comparer(library, list(trials.values())).compare(systems, rules, progress)
    moved = 5 * (len(trials) == 1) if options.moved is None else options.moved
    if options.json:
        terminal.print_records(_records(comparison, list(trials), moved))
    else:
        _print_measures(comparison, list(trials), curves=options.curves)
        _print_moves(comparison, list(trials), moved)
    for notice in comparison.notices:
        terminal.say(notice)
    return terminal.DONE if len(trials) == len(queries) else terminal.SOME_SKIPPED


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


def _trials(
    options: Namespace, library: StoredLibrary, catalogue: Catalogue, queries: list[Asked]
) -> "dict[_Name, Trial]":
    """One of several topics that cannot be measured is skipped, with the cause."""
    from shotseek.engine.comparison.trials import FOLDS, NothingToFindError, Trial, topic_for
    from shotseek.engine.formats.reading.judgements import Judgements, read_labels, read_qrels

    judgements = read_qrels(options.qrels, catalogue) if options.qrels else None
    if options.labels is _OWN_LABELS:
        judgements = Judgements.of_labels("the library's labels", load_labels(library))
    elif options.labels:
        judgements = read_labels(options.labels, catalogue)
    trials = {}
    for asked in queries:
        name, query = asked.topic.name, asked.query
        try:
            if judgements is None:
                trials[name] = Trial.of_marks(library, catalogue, query, options.folds or FOLDS)
            else:
                named = options.topics or judgements.topic_called(str(name))  # a saved search may be called anything
                topic = topic_for(judgements, query, options.relevant, hint=str(name) if named else None)
                trials[name] = Trial.of_judgements(library, catalogue, query, judgements, topic)
        except NothingToFindError as error:
            if len(queries) == 1:
                raise
            terminal.say(f"{asked.topic.place}skipped. {error}")
    if not trials:
        raise ShotseekError("No topic can be measured.")
    return trials


def _records(comparison: "Comparison", names: list[_Name], moved: int) -> Iterator[dict[str, Any]]:
    def figures(measures: Measures) -> dict[str, Any]:
        precisions = {f"p{rank}": value for rank, value in zip(CUTOFFS, measures.precisions.tolist(), strict=True)}
        counts = {"relevant": measures.relevant, "found": measures.found}
        return {"ap": measures.average_precision, **precisions, **counts, "curve": measures.eleven_points.tolist()}

    for result in comparison.results:
        method = {"method": result.system.name}
        for topic, (name, outcome) in enumerate(zip(names, result.outcomes, strict=True)):
            yield {"kind": "topic", **method, "topic": name, **figures(outcome.measures)}
            for move in comparison.moves(result, topic, moved):
                shot = terminal.shot_record(_shot(comparison.trials[topic].truth.catalogue, move.span))
                ranks = {"relevant": move.relevant, "from": move.before, "to": move.after}
                yield {"kind": "move", **method, "topic": name, **shot, **ranks}
        yield {"kind": "summary", **method, "topics": len(names), **figures(result.measures), "p_value": result.p_value}


def _print_measures(comparison: "Comparison", names: list[_Name], *, curves: bool) -> None:
    from shotseek.engine.comparison.comparing import p_text

    results, several = comparison.results, len(names) > 1
    source = f"over {len(names):,} topics" if several else f"from {comparison.trials[0].about}"
    terminal.say(f"{counted(results[0].measures.relevant, 'relevant shot')}, {source}.")
    if several:
        terminal.print_table(
            (*(result.system.name for result in results), "AP of each topic"),
            (
                (*(f"{result.outcomes[topic].measures.average_precision:.3f}" for result in results), str(name))
                for topic, name in enumerate(names)
            ),
        )
        print()
    tested = len(results) > 1
    terminal.print_table(
        ("mAP" if several else "AP", *(f"P@{rank}" for rank in CUTOFFS), *["p"] * tested, "method"),
        (
            (
                *(f"{value:.3f}" for value in (result.measures.average_precision, *result.measures.precisions)),
                *[p_text(result.p_value)] * tested,
                result.system.name,
            )
            for result in results
        ),
    )
    if curves:
        print()
        terminal.print_table(
            (*(f"{level / 10:.1f}" for level in range(11)), "precision at each recall"),
            ((*(f"{value:.3f}" for value in result.measures.eleven_points), result.system.name) for result in results),
        )


def _print_moves(comparison: "Comparison", names: list[_Name], most: int) -> None:
    def cells(move: "Move") -> tuple[str, ...]:
        shot = _shot(comparison.trials[0].truth.catalogue, move.span)
        ranks = (str(rank or "–") for rank in (move.before, move.after))
        return *ranks, "yes" if move.relevant else "no", *terminal.shot_cells(shot)

    for result in comparison.results[1:]:
        for topic, name in enumerate(names):
            if moves := comparison.moves(result, topic, most):
                where = "" if name is None else f" in {name!r}"
                print(f"\nMoved from {comparison.results[0].system.name} to {result.system.name}{where}:")
                terminal.print_table(("from", "to", "relevant", *terminal.SHOT_HEADINGS), map(cells, moves))


def _shot(catalogue: Catalogue, span: Span) -> Shot:
    return catalogue.shot(catalogue.rows_under(span)[0], span)
