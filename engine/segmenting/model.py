"""One group's HMM. Regression gives each state's evidence, and the chains decide between them."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.hmm.chains import LOG_RULED_OUT, Chains
from shotseek.engine.segmenting.lessons import PHASES, Lesson
from shotseek.engine.segmenting.shares import Shares
from shotseek.engine.segmenting.statistics import Statistics

_STEPS_A_STATE = 2  # at least, in a label's usual bout
_BALANCE = 0.45  # the power of its count that a state's score is divided by, since regression slights the rare
_FEW = 5  # steps
_EVIDENCE = 2.0  # nats, of a typical step for its own state
_UNSEEN = 0.1  # the count that is given to a pair of classes that were never seen in that order
_GOING_ON = -8.0  # nats, against a label's going on from where a person ended it


@dataclass(frozen=True)
class Habits:
    """How classes take turns."""

    follows: np.ndarray  # (classes, classes)
    bouts: np.ndarray  # (classes,)
    steps: np.ndarray

    @classmethod
    def empty(cls, classes: int) -> "Habits":
        return cls(np.zeros((classes, classes)), np.zeros(classes), np.zeros(classes))

    @classmethod
    def of(cls, lesson: Lesson) -> "Habits":
        follows, known = lesson.follows(), lesson.slots[lesson.slots >= 0]
        bouts = np.append(np.bincount(lesson.bout_classes, minlength=lesson.none), follows[-1].sum())
        return cls(follows, bouts, np.bincount(known // PHASES, minlength=lesson.none + 1))

    def __add__(self, other: "Habits") -> "Habits":
        return Habits(self.follows + other.follows, self.bouts + other.bouts, self.steps + other.steps)

    def chains(self) -> Chains:
        durations = np.maximum(self.steps / np.maximum(self.bouts, 1), 1)
        sizes = 2 ** np.log2(np.clip(durations / _STEPS_A_STATE, 1, PHASES)).astype(int)
        sizes[-1] = 1
        return Chains.of(sizes, durations, self.follows + _UNSEEN * (1 - np.eye(len(sizes))))


@dataclass(frozen=True)
class GroupModel:
    chains: Chains
    weights: np.ndarray  # (features, states): a typical step scores 1 for its own label's state
    learned: np.ndarray  # (states,): whether it had any steps
    caution: float  # the weight of the evidence for none of the labels

    @classmethod
    def fitted(cls, statistics: Statistics, chains: Chains, shares: Shares, caution: float) -> "GroupModel":
        merging = slots_to_states(chains)
        weights, counts = statistics.regression(shares.penalties(statistics)) @ merging, statistics.counts @ merging
        learned = np.add.reduceat(counts, chains.bounds[:-1])[chains.classes] >= 0.5
        weights[:, :-1] *= (counts[:-1] + _FEW) ** -_BALANCE
        typical = (weights * (statistics.sums @ merging))[:, :-1].sum() / max(counts[:-1].sum(), 1)
        weights[:, :-1] /= max(typical, 1e-9)
        return cls(chains, weights, learned, caution)

    def scores(self, features: np.ndarray) -> np.ndarray:
        """(steps, states)"""
        return features @ self.weights

    def evidence(self, scores: np.ndarray) -> np.ndarray:
        """(steps, states), in nats."""
        found = scores * np.float32(_EVIDENCE)
        found[:, -1] *= self.caution
        found[:, ~self.learned] = LOG_RULED_OUT
        return found

    def constraints(self, lesson: Lesson, first: int, end: int) -> np.ndarray:
        """(steps, states): what a person's word adds to the evidence."""
        found = lesson.ruled_out(first, end) * np.float32(3 * LOG_RULED_OUT)
        found[lesson.beside_bouts(first, end)] += _GOING_ON
        return found[:, self.chains.classes]


def slots_to_states(chains: Chains) -> np.ndarray:
    """(slots, states). A label whose bouts are short has fewer states than phases."""
    sizes = np.diff(chains.bounds)
    slots = np.arange((len(sizes) - 1) * PHASES + 1)
    states = chains.bounds[slots // PHASES] + slots % PHASES * sizes[slots // PHASES] // PHASES
    return np.eye(chains.bounds[-1], dtype=np.float32)[states]
