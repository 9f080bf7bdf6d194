"""Learning a group from a person's coding, part of which is held out in turn to see how far the rest can be trusted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import NamedTuple, TypeVar

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.hmm.chains import Chains
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.features import STEPS_A_BATCH, Features, parted
from shotseek.engine.segmenting.lessons import PHASES, UNKNOWN, Lesson
from shotseek.engine.segmenting.model import GroupModel, Habits
from shotseek.engine.segmenting.shares import Shares
from shotseek.engine.segmenting.statistics import Statistics
from shotseek.engine.takes.steps import PASSAGE_TYPE, batches, cut_up, lengths_of, passages_of

with deferred_imports():
    from scipy.ndimage import uniform_filter1d
    from scipy.special import softmax

Result = TypeVar("Result")

USUAL_CAUTION = 0.4
LONGEST_PASSAGE = 1024
_FOLDS = 4
_DEVIATIONS = np.linspace(-3, 3, 11)  # from the usual caution, in standard deviations of its logarithm
_CAUTIONS = USUAL_CAUTION * np.exp(0.5 * _DEVIATIONS)
_NATS_A_BOUT, _MOST_NATS = 3.0, 60.0  # what an F1 of 1 is worth, against the usual caution
_SMOOTHING = 7  # steps
_USUAL_UNLABELLED, _MOST_UNLABELLED = 0.15, 0.6  # shares of the unknown time that are really the labels'
_DOUBT = 1.3
_FAIR = 0.25  # a share of the labelled time


@dataclass(frozen=True)
class Knowledge:
    """What was learned of one group. It can be added to, in this library or another."""

    statistics: Statistics
    habits: Habits
    caution: float = USUAL_CAUTION


class _Trial(NamedTuple):
    model: GroupModel
    passage: tuple[int, int, int]
    scores: np.ndarray
    truth: np.ndarray  # each step's class. It is UNKNOWN too where the model had no other bout of that to learn from.


@dataclass(frozen=True)
class Course:
    features: Features
    lessons: dict[int, Lesson]  # by video
    brought: Knowledge  # from another library, or empty
    shares: Shares
    progress: Progress

    def knowledge(self) -> Knowledge:
        return Knowledge(reduce(add, self._statistics, self.brought.statistics), self._habits, self._caution())

    def with_idle_time(self) -> "Course":
        """Where too little is fully coded, the unknown time that is least like the labels stands in for none of them.

        A model learns the labels against all the unknown time. Half of their own held-out steps pass some score, so
        twice the share of the unknown time that passes it is theirs too. If that is most of it, none is taken.
        """
        lessons = self.lessons.values()
        if sum(each.fully_coded for each in lessons) + self.brought.habits.steps.sum() >= _FAIR * self._labelled:
            return self
        most = max(each.labelled for each in lessons)
        # A video that was only corrected here and there says nothing by what it leaves out.
        left = {
            key: (own.slots == UNKNOWN) & (not 0 < own.labelled < _FAIR * most) for key, own in self.lessons.items()
        }
        suspicious = self._taking(left)
        margins = {video_id: np.zeros(len(each.slots), np.float32) for video_id, each in self.lessons.items()}

        def margin(trial: _Trial) -> np.ndarray:
            evidence, (video_id, first, end) = trial.model.evidence(trial.scores), trial.passage
            found = uniform_filter1d(evidence[:, :-1].max(axis=1) - evidence[:, -1], _SMOOTHING)
            margins[video_id][first:end] = found
            return found[(trial.truth != UNKNOWN) & (trial.truth != self._none)]

        own = np.concatenate([np.empty(0), *suspicious._held_out(margin)])
        unknown = np.concatenate([margins[key][mask] for key, mask in left.items()])
        if not len(unknown):
            return self
        theirs = 2 * np.mean(unknown > np.median(own)) if len(own) else _USUAL_UNLABELLED
        if theirs > _MOST_UNLABELLED:
            return self
        highest = np.quantile(unknown, 1 - _DOUBT * theirs)
        return self._taking({key: mask & (margins[key] <= highest) for key, mask in left.items()})

    def _taking(self, idle: dict[int, np.ndarray]) -> "Course":
        """With the steps under some masks as none of the labels."""
        lessons = {
            video_id: replace(lesson, slots=np.where(idle[video_id], np.int16(self._none * PHASES), lesson.slots))
            for video_id, lesson in self.lessons.items()
        }
        return replace(self, lessons=lessons)

    def _caution(self) -> float:
        """It goes by the F1 of the held-out labels, and the fewer their bouts, the nearer it stays to the usual."""
        if not self._habits.steps[-1] or self._labelled <= self.brought.habits.steps[:-1].sum():
            return self.brought.caution

        def tally(trial: _Trial) -> np.ndarray:
            """(cautions, 3, labels): the steps that are right, claimed and true."""
            judged, chains, found = trial.truth != UNKNOWN, trial.model.chains, []
            truth = np.eye(self._none + 1)[trial.truth[judged]]
            for caution in _CAUTIONS:
                posteriors = chains.posteriors(replace(trial.model, caution=caution).evidence(trial.scores))
                claimed = chains.by_class(posteriors)[judged]
                found.append([(claimed * truth).sum(axis=0), claimed.sum(axis=0), truth.sum(axis=0)])
            return np.array(found)[..., :-1]

        right, claimed, true = np.sum(self._held_out(tally), axis=0).swapaxes(0, 1)
        if not true.any():
            return self.brought.caution
        figures = np.average(2 * right / (claimed + true + 1), axis=1, weights=np.sqrt(true[0]))
        nats = min(_NATS_A_BOUT * self._habits.bouts[:-1].sum(), _MOST_NATS)
        return float(np.exp(softmax(nats * figures - _DEVIATIONS**2 / 2) @ np.log(_CAUTIONS)))

    def _held_out(self, judge: Callable[[_Trial], Result]) -> list[Result]:
        """For each passage, what `judge` makes of its scores by a model that has not seen its fold."""

        def trials(fold: int) -> Iterator[_Trial]:
            others = [each for place, each in enumerate(self._statistics) if place != fold]
            statistics = reduce(add, others or self._statistics, self.brought.statistics)
            model = GroupModel.fitted(statistics, self._chains, self.shares, USUAL_CAUTION)
            fair = model.learned[self._chains.bounds[:-1]] & bool(others)
            for batch in batches(self._folds[fold], STEPS_A_BATCH):
                self.progress.check()
                for (video_id, first, end), scores in parted(model.scores(self.features.rows(batch)), batch):
                    truth = self.lessons[video_id].slots[first:end] // PHASES
                    yield _Trial(model, (video_id, first, end), scores, np.where(fair[truth], truth, UNKNOWN))

        found = in_threads(lambda fold: list(map(judge, trials(fold))), range(len(self._folds)))
        return [each for own in found for each in own]

    @cached_property
    def _statistics(self) -> list[Statistics]:
        """Of each fold."""
        slots = self._none * PHASES + 1
        shares = np.eye(slots + 1, slots, dtype=np.float32)  # the last row is for UNKNOWN

        def gather(passages: np.ndarray) -> Statistics:
            found = Statistics.empty(self.features.size, slots)
            for batch in batches(passages, STEPS_A_BATCH):
                self.progress.check()
                own = np.concatenate(
                    [self.lessons[video_id].slots[first:end] for video_id, first, end in batch.tolist()]
                )
                found += Statistics.of(self.features.rows(batch), shares[own], lengths_of(batch))
            return found

        return list(in_threads(gather, self._folds))

    @cached_property
    def _folds(self) -> list[np.ndarray]:
        """The passages that hold anything known, in runs with equal numbers of bouts. So most videos stay whole."""
        bouts = np.concatenate([np.empty(0, PASSAGE_TYPE), *(each.bouts for each in self.lessons.values())])
        count = int(np.clip(len(bouts), 1, _FOLDS))
        firsts = np.arange(1, count) * len(bouts) // count
        folds: list[list[np.ndarray]] = [[np.empty(0, PASSAGE_TYPE)]]
        for video_id, lesson in self.lessons.items():
            own = firsts[bouts["video_id"][firsts] == video_id]
            cuts = (bouts["first"][own] + bouts["end"][own - 1] * (bouts["video_id"][own - 1] == video_id)) // 2
            edges = np.sort([0, *cuts, len(lesson.slots)])
            for place, part in enumerate(passages_of(video_id, edges[:-1], edges[1:])):
                folds += [[]] if place else []
                parts = cut_up(part[None], LONGEST_PASSAGE)
                known = [(lesson.slots[first:end] != UNKNOWN).any() for _, first, end in parts.tolist()]
                folds[-1].append(parts[np.array(known, bool)])
        return [np.concatenate(each) for each in folds]

    @cached_property
    def _habits(self) -> Habits:
        return reduce(add, map(Habits.of, self.lessons.values()), self.brought.habits)

    @cached_property
    def _chains(self) -> Chains:
        return self._habits.chains()

    @property
    def _labelled(self) -> int:
        return sum(each.labelled for each in self.lessons.values())

    @property
    def _none(self) -> int:
        return len(self.brought.habits.steps) - 1
