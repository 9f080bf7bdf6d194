"""An HMM of classes that follow each other, each a left-to-right chain of states. Its emissions are given.

A chain's states share its usual duration, so the more it has, the less likely is a stay far from that length.
Most pairs of states have no transition, so the recursions run over a list of those that do.
"""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.hmm.sequences import bounds_of

LOG_RULED_OUT = -30.0  # the least emission, against a step's best. So there is always some path.
_MOST_MOVING = 0.9


@dataclass(frozen=True)
class Chains:
    bounds: np.ndarray  # (classes + 1,): each one's first state
    sources: np.ndarray  # (transitions,)
    targets: np.ndarray
    chances: np.ndarray

    @classmethod
    def of(cls, sizes: np.ndarray, durations: np.ndarray, follows: np.ndarray) -> "Chains":
        """By class: its number of states, its mean steps, and (from, to) how often each comes next."""
        bounds = bounds_of(sizes)
        moving = np.minimum(sizes / durations, _MOST_MOVING).repeat(sizes)
        transitions = np.diag(1 - moving) + np.diag(moving[:-1], 1)
        lasts = bounds[1:] - 1
        transitions[lasts[:-1], bounds[1:-1]] = 0
        transitions[np.ix_(lasts, bounds[:-1])] += moving[lasts, None] * follows / follows.sum(axis=1, keepdims=True)
        sources, targets = np.nonzero(transitions)
        return cls(bounds, sources.copy(), targets.copy(), transitions[sources, targets])

    @property
    def classes(self) -> np.ndarray:
        """(states,)"""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    @property
    def shortest(self) -> np.ndarray:
        """(classes,): the fewest steps in which each can be gone through."""
        return np.diff(self.bounds)

    def posteriors(self, log_emissions: np.ndarray) -> np.ndarray:
        """(steps, states), for one sequence. It may begin and end in any state."""
        relative = np.maximum(log_emissions - log_emissions.max(axis=1, keepdims=True), LOG_RULED_OUT)
        return _forward_backward(self.sources, self.targets, self.chances, np.exp(relative, dtype=np.float32))

    def by_class(self, posteriors: np.ndarray) -> np.ndarray:
        """(steps, classes)"""
        return np.add.reduceat(posteriors, self.bounds[:-1], axis=1)

    def path(self, posteriors: np.ndarray) -> np.ndarray:
        """(steps,): of the paths that are allowed, the one that is most often in the right class and state."""
        rewards = self.by_class(posteriors)[:, self.classes] + posteriors
        return _best_path(self.sources, self.targets, rewards)


@compiled("int64[:], int64[:], float64[:], float32[:,:]", error_model="numpy")
def _forward_backward(
    sources: np.ndarray, targets: np.ndarray, chances: np.ndarray, emissions: np.ndarray
) -> np.ndarray:
    steps, states = emissions.shape
    found, ahead, behind = np.empty((steps, states)), np.ones(states), np.ones(states)
    for step in range(steps):
        for state in range(states):
            found[step, state], ahead[state] = ahead[state] * emissions[step, state], 0
        found[step] /= found[step].sum()
        for move in range(len(chances)):
            ahead[targets[move]] += found[step, sources[move]] * chances[move]
    for step in range(steps - 1, -1, -1):
        for state in range(states):
            found[step, state] *= behind[state]
            ahead[state], behind[state] = behind[state] * emissions[step, state], 0
        found[step] /= found[step].sum()
        for move in range(len(chances)):
            behind[sources[move]] += chances[move] * ahead[targets[move]]
        behind /= behind.sum()
    return found


@compiled("int64[:], int64[:], float64[:,:]")
def _best_path(sources: np.ndarray, targets: np.ndarray, rewards: np.ndarray) -> np.ndarray:
    steps, states = rewards.shape
    came_from, totals, ahead = np.zeros((steps, states), np.int32), rewards[0].copy(), np.empty(states)
    for step in range(1, steps):
        ahead[:] = -np.inf
        for move in range(len(sources)):
            if totals[sources[move]] > ahead[targets[move]]:
                ahead[targets[move]], came_from[step, targets[move]] = totals[sources[move]], sources[move]
        for state in range(states):
            totals[state] = ahead[state] + rewards[step, state]
    path = np.empty(steps, np.int32)
    path[-1] = totals.argmax()
    for step in range(steps - 1, 0, -1):
        path[step - 1] = came_from[step, path[step]]
    return path
