"""Several systems on the same topics, side by side. The first is the baseline for the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from shotseek.engine.comparison.systems import System
from shotseek.engine.comparison.trials import Trial
from shotseek.engine.errors import ShotseekError
from shotseek.engine.evaluation.measures import Measures
from shotseek.engine.evaluation.randomisation import p_over_items, p_over_topics
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted
from shotseek.engine.progress import InnerProgress, Progress
from shotseek.engine.search.searching import search
from shotseek.engine.timeline import Span

TREC_TOP = 2000
OVERLAP = 0.5


@dataclass(frozen=True, kw_only=True)
class Rules:
    top: int = 0  # hits that are measured, or 0 for all
    judged_only: bool = False  # otherwise, what is unjudged is not relevant
    overlap: float = OVERLAP  # the intersection over union at which a hit finds a range

    def __post_init__(self) -> None:
        if self.top < 0:
            raise ShotseekError("The number of hits to measure must be 0 or more.")
        if not 0 <= self.overlap <= 1:
            raise ShotseekError("The overlap must be a share from 0 to 1.")


@dataclass(frozen=True)
class TopicResult:
    """One system on one topic."""

    measures: Measures
    ranks: np.ndarray  # of each judged range, from 1, or 0 where it was not found
    length: int


@dataclass(frozen=True)
class Result:
    system: System
    outcomes: list[TopicResult]  # for each topic
    measures: Measures  # over them all
    p_value: float | None  # of the difference in AP from the baseline


@dataclass(frozen=True)
class Move:
    span: Span
    relevant: bool
    before: int | None  # its rank under the baseline
    after: int | None
    better: bool


@dataclass(frozen=True)
class Comparison:
    trials: Sequence[Trial]
    results: list[Result]
    notices: list[str]

    def moves(self, result: Result, topic: int, most: int) -> list[Move]:
        """The judged shots whose rank changed, by the largest factor first."""
        truth, outcomes = self.trials[topic].truth, [each.outcomes[topic] for each in (self.results[0], result)]
        last = max(each.length for each in outcomes) + 1
        before, after = (np.where(each.ranks, each.ranks, last) for each in outcomes)
        numbers = np.flatnonzero(before != after)
        numbers = numbers[np.argsort(-np.abs(np.log(before / after))[numbers], kind="stable")[:most]]

        def move(number: int) -> Move:
            was, now = (int(each.ranks[number]) or None for each in outcomes)
            relevant = number < truth.relevant
            return Move(truth.span(number), relevant, was, now, bool(after[number] < before[number]) == relevant)

        return list(map(move, numbers.tolist()))


class Comparer:
    """With one topic, it keeps each system's ranking, so that adding a system or changing a rule costs little."""

    def __init__(self, library: StoredLibrary, trials: Sequence[Trial]) -> None:
        self._library, self.trials = library, trials
        self._kept: dict[str, np.ndarray] = {}

    def compare(self, systems: Sequence[System], rules: Rules, progress: Progress) -> Comparison:
        trials, results, notices = self.trials, list[Result](), dict[str, None]()
        notices |= dict.fromkeys(trial.notice for trial in trials if trial.notice)
        if len(systems) > 1 and not any(
            query.like or query.unlike or query.label for trial in trials for query in trial.folds
        ):
            systems = systems[:1]
            notices["Methods differ only in how they use examples, and there are none, so one is measured."] = None
        baseline, unjudged = np.empty(0, int), 0
        for place, system in enumerate(systems):
            outcomes = []
            for topic, trial in enumerate(trials):
                progress.report(f"Ranking by {system.name}", (place + topic / len(trials)) / len(systems))
                numbers, truth = self._run(trial, system, rules.overlap, progress), trial.truth
                if not (numbers < truth.relevant).any() and (truth.rows[: truth.relevant] < 0).any():
                    notices[f"No hit of {system.name} overlaps a relevant range by {rules.overlap:.0%}."] = None
                numbers = (numbers[truth.is_judged(numbers)] if rules.judged_only else numbers)[: rules.top or None]
                places, ranks = np.flatnonzero(numbers < len(truth.spans)), np.zeros(len(truth.spans), np.int32)
                ranks[numbers[places]] = places + 1
                outcomes.append(TopicResult(Measures.of(numbers < truth.relevant, truth.relevant), ranks, len(numbers)))
                if not results:
                    baseline, unjudged = numbers, unjudged + int((~truth.is_judged(numbers[:10])).sum())
            p_value = None
            if results and len(trials) == 1:
                p_value = p_over_items(baseline, numbers, truth.relevant)
            elif results:
                p_value = p_over_topics(*map(_precisions, (results[0].outcomes, outcomes)))
            results.append(Result(system, outcomes, Measures.over([each.measures for each in outcomes]), p_value))
        if unjudged:
            notices[_warning(unjudged, systems[0], trials)] = None
        return Comparison(trials, results, list(notices))

    def _run(self, trial: Trial, system: System, overlap: float, progress: Progress) -> np.ndarray:
        key = f"{system.settings} {overlap}"
        if len(self.trials) > 1 or key not in self._kept:
            rank = partial(search, self._library, trial.truth.catalogue, settings=system.settings, exact=True)
            self._kept[key] = trial.run(partial(rank, progress=InnerProgress(progress)), overlap).astype(np.int32)
        return self._kept[key]


def _warning(unjudged: int, system: System, trials: Sequence[Trial]) -> str:
    kind, have = "unmarked" if trials[0].held_out else "unjudged", "tens hold" if len(trials) > 1 else "ten holds"
    return (
        f"Under {system.name}, the top {have} {counted(unjudged, f'{kind} shot')}. "
        f"What is {kind} counts as not relevant, so a method that finds {kind} matches looks worse than it is."
    )


def _precisions(outcomes: list[TopicResult]) -> np.ndarray:
    return np.array([each.measures.average_precision for each in outcomes])
