"""From queries and a truth to tables of measures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shotseek.engine.comparison.comparing import Comparer, Comparison, Rules
from shotseek.engine.comparison.systems import System
from shotseek.engine.comparison.trials import NothingToFindError, Trial, notices_of, topic_for
from shotseek.engine.errors import ShotseekError
from shotseek.engine.evaluation.measures import CUTOFFS, Measures
from shotseek.engine.formats.reading.columns import Reading
from shotseek.engine.formats.reading.judgements import Judgements, read_labels, read_qrels
from shotseek.engine.formats.reading.topics import TopicName, Topics
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding, load_coding
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import listed
from shotseek.engine.progress import Progress
from shotseek.engine.table import Table

_FIGURES = ("ap", *(f"p{rank}" for rank in CUTOFFS), "relevant", "found", "curve")


@dataclass(frozen=True)
class Evaluation:
    """Methods measured on the same topics. The first is the baseline for the others."""

    methods: Table  # a row for each, over all the topics
    topics: Table  # a row for each method and topic
    truth: str  # where the first topic's is from
    notices: list[str]
    skipped: dict[TopicName, str]  # topics with nothing to find, and why
    _comparison: Comparison = field(repr=False)
    _names: list[TopicName] = field(repr=False)

    def moves(self, most: int = 5) -> Table:
        """For each later method and topic, the judged shots whose rank it changed most."""
        columns = ("method", "topic", "id", "video", "start", "end", "relevant", "from", "to")
        return Table(columns, self._moves(most))

    def _moves(self, most: int) -> Iterator[tuple]:
        for result in self._comparison.results[1:]:
            for topic, name in enumerate(self._names):
                catalogue = self._comparison.trials[topic].truth.catalogue
                for move in self._comparison.moves(result, topic, most):
                    shot = catalogue.shot(catalogue.rows_under(move.span)[0], move.span)
                    place = shot.id, str(shot.video), shot.start, shot.end
                    yield result.system.name, name, *place, move.relevant, move.before, move.after


def judgements_from(
    library: StoredLibrary, catalogue: Catalogue, labels: Path | bool, qrels: Path | None, reading: Reading
) -> Judgements | None:
    """`labels` is a table's file, or whether to take the library's own."""
    if labels and qrels:
        raise ShotseekError("Measure against labels or qrels, not both.")
    if isinstance(labels, Path):
        return read_labels(labels, catalogue, reading)
    if labels:
        return Judgements.of_coding(load_coding(library))
    return read_qrels(qrels, catalogue, reading) if qrels else None


class Examination:
    """Topics with their truth: judgements, or else their marks. One of several with nothing to find is skipped."""

    def __init__(
        self,
        library: StoredLibrary,
        catalogue: Catalogue,
        topics: Topics,
        judgements: Judgements | None,
        relevant: str | None,
        folds: int,
    ) -> None:
        if judgements is None and relevant is not None:
            raise ShotseekError("Only labels or qrels have a concept or topic to name as relevant.")
        if folds < 2:
            raise ShotseekError("There must be 2 folds or more.")
        self._library, self._trials, self._skipped = library, dict[TopicName, Trial](), dict[TopicName, str]()
        coding = load_coding(library) if any(query.label for query in topics.values()) else Coding()
        measured = []
        for name, query in topics.items():
            query.require_library(library.folder)
            try:
                if judgements is None:
                    self._trials[name] = Trial.of_own(library, catalogue, query, coding, folds)
                else:
                    topic = topic_for(judgements, query, relevant, hint=_hint(topics, name, judgements))
                    measured.append(topic)
                    self._trials[name] = Trial.of_judgements(library, catalogue, query, judgements, topic)
            except NothingToFindError as error:
                if len(topics) == 1:
                    raise
                self._skipped[name] = str(error)
        if not self._trials:
            causes = [f"{topics.places.get(name, f'{name}: ')}{cause}" for name, cause in self._skipped.items()]
            raise ShotseekError(f"No topic can be measured.{listed(causes)}")
        self._notices = notices_of(library, judgements, measured) if judgements else []

    def evaluate(self, systems: Sequence[System], rules: Rules, progress: Progress) -> Evaluation:
        names, trials = list(self._trials), list(self._trials.values())
        comparison = Comparer(self._library, trials).compare(systems, rules, progress)
        methods = Table(
            ("method", "topics", *_FIGURES, "p_value"),
            ((each.system.name, len(names), *_figures(each.measures), each.p_value) for each in comparison.results),
        )
        topics = Table(
            ("method", "topic", *_FIGURES),
            (
                (result.system.name, name, *_figures(outcome.measures))
                for result in comparison.results
                for name, outcome in zip(names, result.outcomes, strict=True)
            ),
        )
        notices = [*self._notices, *comparison.notices]
        return Evaluation(methods, topics, trials[0].about, notices, self._skipped, comparison, names)


def _hint(topics: Topics, name: TopicName, judgements: Judgements) -> str | None:
    """A topic's name must be one that is judged, but a lone search may be called anything."""
    alone = len(topics) == 1 and not topics.places
    return None if name is None or (alone and not judgements.topic_called(str(name))) else str(name)


def _figures(measures: Measures) -> tuple:
    counts = measures.relevant, measures.found
    return measures.average_precision, *measures.precisions.tolist(), *counts, measures.eleven_points.tolist()
