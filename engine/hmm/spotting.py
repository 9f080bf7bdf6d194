"""Finding a left-to-right model inside long sequences: Viterbi with explicit durations."""

import numpy as np

_STRETCH = 2.0  # a state lasts from 1 / this to this times its usual duration


def spot(evidence: np.ndarray, bounds: np.ndarray, duration: float, stiffness: float) -> tuple[np.ndarray, np.ndarray]:
    """For each step, the score of the best pass through all the states that ends with it, and that pass's first step.

    evidence: (states, steps), each state's log-likelihood ratio to the background, which loops before and after.
    A state earns its mean evidence, so that long and short passes compare, less `stiffness` times the squared
    logarithm of its stretch, beyond what whole steps force on it. The score is the mean over states, or -inf where
    no pass fits inside the sequence.
    """
    states, steps = evidence.shape
    within = np.arange(steps) - np.repeat(bounds[:-1], np.diff(bounds))
    lengths = range(max(1, round(duration / _STRETCH)), min(round(duration * _STRETCH), steps) + 1)
    costs = {length: stiffness * np.log(length / duration) ** 2 for length in lengths}
    scores, firsts = np.zeros(steps + 1), np.arange(steps + 1)  # of passes that end before each step
    for state in range(states):
        sums = np.append(0, evidence[state].cumsum(dtype=np.float64))
        if state:
            scores[bounds[:-1]] = -np.inf  # no pass goes on into the next sequence
        best, best_firsts = np.full(steps + 1, -np.inf), firsts.copy()
        for length, cost in costs.items():
            earned = (sums[length:] - sums[:-length]) / length - (cost - min(costs.values()))
            earned += scores[:-length]
            better = (earned > best[length:]) & (within[length - 1 :] >= length - 1)
            np.copyto(best[length:], earned, where=better)
            np.copyto(best_firsts[length:], firsts[:-length], where=better)
        scores, firsts = best, best_firsts
    return scores[1:] / states, firsts[1:]


def peaks(scores: np.ndarray, firsts: np.ndarray, overlap: float) -> np.ndarray:
    """The last steps of the passes that share at most `overlap` of their length with better ones, best first."""
    padded = np.pad(scores, 1, constant_values=-np.inf)
    lasts = np.flatnonzero((scores > -np.inf) & ((scores >= padded[:-2]) | (scores >= padded[2:])))
    lasts = lasts[np.argsort(-scores[lasts], kind="stable")]
    taken, kept = bytearray(len(scores)), []
    for first, last in zip(firsts[lasts].tolist(), lasts.tolist(), strict=True):
        if taken.count(1, first, last + 1) <= overlap * (last + 1 - first):
            taken[first : last + 1] = b"\1" * (last + 1 - first)
            kept.append(last)
    return np.array(kept, np.int64)
