"""Finding a left-to-right model inside long sequences: Viterbi with explicit durations."""

from typing import NamedTuple

import numpy as np

from shotseek.engine.compiled import compiled

_MOST_LENGTHS = 25


class Durations(NamedTuple):
    """Of one state. They are log-normal."""

    usual: float  # steps
    spread: float  # of the logarithm
    reach: float  # how many spreads from the usual it may be
    stiffness: float  # the cost of being one spread from the usual
    power: float  # a state earns its mean evidence times its stretch to this power, since more steps say more

    def options(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The lengths that are tried, their gains, and their costs beyond what whole steps force."""
        stretches = np.exp(np.linspace(-self.reach, self.reach, _MOST_LENGTHS) * self.spread)
        lengths = np.unique(np.maximum(np.rint(self.usual * stretches), 1)).astype(np.int64)
        costs = self.stiffness * (np.log(lengths / self.usual) / self.spread) ** 2
        return lengths, (lengths / self.usual) ** self.power, costs - costs.min()


def spot(
    evidence: np.ndarray, entering: np.ndarray, leaving: np.ndarray, bounds: np.ndarray, durations: Durations
) -> tuple[np.ndarray, np.ndarray]:
    """For each step, the score of the best pass through all the states that ends with it, and that pass's first step.

    evidence: (states, steps), each state's log-likelihood ratio to the background, which loops before and after.
    entering, leaving: (steps,), what a pass earns for having each as its first step, and as its last.
    The score is the mean over the states plus those two, or -inf where no pass fits inside the sequence.
    """
    states, steps = evidence.shape
    within = np.arange(steps) - np.repeat(bounds[:-1], np.diff(bounds))
    lengths, gains, costs = durations.options()
    scores, firsts = np.append(states * entering.astype(np.float64), 0), np.arange(steps + 1)  # before each step
    for state in range(states):
        sums = np.append(0, evidence[state].cumsum(dtype=np.float64))
        if state:
            scores[bounds[:-1]] = -np.inf  # no pass goes on into the next sequence
        scores, firsts = _through_a_state(scores, firsts, sums, within, lengths, gains / lengths, costs)
    return scores[1:] / states + leaving, firsts[1:]


@compiled("float64[:], int64[:], float64[:], int64[:], int64[:], float64[:], float64[:]")
def _through_a_state(
    scores: np.ndarray,
    firsts: np.ndarray,
    sums: np.ndarray,
    within: np.ndarray,
    lengths: np.ndarray,
    gains: np.ndarray,
    costs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    best, best_firsts = np.full(len(scores), -np.inf), firsts.copy()
    for end in range(1, len(scores)):
        for option in range(len(lengths)):
            if lengths[option] > within[end - 1] + 1:
                break
            start = end - lengths[option]
            earned = (sums[end] - sums[start]) * gains[option] - costs[option] + scores[start]
            if earned > best[end]:
                best[end], best_firsts[end] = earned, firsts[start]
    return best, best_firsts


def distinct(scores: np.ndarray, firsts: np.ndarray, alike: float, most: int) -> np.ndarray:
    """The last steps of the best passes, best first, but none that shares over `alike` of a union with a better."""
    lasts = np.flatnonzero(scores > -np.inf)
    return _distinct(lasts[np.argsort(-scores[lasts], kind="stable")], firsts, alike, most)


@compiled("int64[:], int64[:], float64, int64")
def _distinct(lasts: np.ndarray, firsts: np.ndarray, alike: float, most: int) -> np.ndarray:
    kept, found, count = np.zeros(len(firsts), np.bool_), np.empty(min(most, len(lasts)), np.int64), 0
    for last in lasts:
        first, kept[last] = firsts[last], True
        reach = int((last + 1 - first) * (1 / alike - 1))
        for other in range(max(last - reach, 0), min(last + reach + 1, len(firsts))):
            if kept[other] and other != last:
                shared = min(last, other) + 1 - max(first, firsts[other])
                kept[last] &= shared <= alike * (max(last, other) + 1 - min(first, firsts[other]))
        if kept[last]:
            found[count], count = last, count + 1
            if count == most:
                break
    return found[:count]
