"""`Library.evaluate` in steps, so that one more method costs one more ranking."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from shotseek.engine.api.window.answers import Question
from shotseek.engine.comparison.comparing import OVERLAP, TREC_TOP, Comparer, Comparison, Move, Rules
from shotseek.engine.comparison.systems import System, systems_for
from shotseek.engine.comparison.trials import NothingToFindError, Trial, notices_of, topic_for
from shotseek.engine.errors import ShotseekError
from shotseek.engine.evaluation.measures import RECALLS
from shotseek.engine.formats.reading.judgements import Judgements, read_judgements
from shotseek.engine.library.coding import Coding
from shotseek.engine.progress import Progress

__all__ = [
    "OVERLAP",
    "RECALLS",
    "TREC_TOP",
    "Comparison",
    "Measured",
    "Measurer",
    "Move",
    "Rules",
    "System",
    "systems_for",
]

_MOST_MOVES = 100


@dataclass(frozen=True)
class Measured:
    topics: list[str]  # that the truth offers
    topic: str | None
    comparison: Comparison | None = None
    moves: list[list[Move]] = field(default_factory=list)  # for each result
    problem: str = ""


class Measurer:
    """For one search and one truth, which is a file, the coding, or None for its own. It keeps what it has ranked."""

    def __init__(self, question: Question, source: Path | Coding | None, topic: str | None) -> None:
        self._library, self._catalogue, self._query = question.library._stored, question.catalogue, question.query
        self._coding, self._source = question.coding, source
        self._topics, self._topic = list[str](), topic
        self._comparer: Comparer | None = None

    def measure(self, systems: list[System], rules: Rules, progress: Progress) -> Measured:
        try:
            progress.report("Reading the truth")
            self._comparer = self._comparer or Comparer(self._library, [self._trial()])
            comparison = self._comparer.compare(systems, rules, progress)
        except ShotseekError as error:
            return Measured(self._topics, self._topic if self._topic in self._topics else None, problem=str(error))
        moves = [comparison.moves(result, 0, _MOST_MOVES) for result in comparison.results]
        return Measured(self._topics, self._topic, comparison, moves)

    def _trial(self) -> Trial:
        if self._source is None:
            return Trial.of_own(self._library, self._catalogue, self._query, self._coding)
        if isinstance(self._source, Path):
            judgements = read_judgements(self._source, self._catalogue)
        else:
            judgements = Judgements.of_coding(self._source)
        self._topics = sorted(judgements.relevant)
        if self._topic not in self._topics:
            try:
                self._topic = topic_for(judgements, self._query)
            except NothingToFindError as error:
                remedy = "Choose above what is relevant." if self._topics else f"{error} Label some shots first."
                raise ShotseekError(remedy) from error
        trial = Trial.of_judgements(self._library, self._catalogue, self._query, judgements, self._topic)
        notices = [*filter(None, [trial.notice]), *notices_of(self._library, judgements, [self._topic])]
        return replace(trial, notice=" ".join(notices).replace(":\n  ", ": ").replace("\n  ", "; "))
