"""Whether examples are about an actor or the whole frame, and which actor each is about."""

from dataclasses import dataclass

import numpy as np

_SMALL, _LEANING = 0.06, 1.0  # at that size of window the two are level, and what each doubling takes off, in nats
_MOST_LEANING = 2.0
_LUCK = 0.9  # of the gain that choosing among unrelated actors would bring
_STARTS = 12
_BUSY = 0.3  # what a factor of e in an actor's share of the motion is worth


@dataclass(frozen=True)
class Shown:
    """Vectors of unit length."""

    examples: np.ndarray
    background: np.ndarray

    def likeness(self) -> np.ndarray:
        """(examples, examples), in deviations of each one's likeness to the background."""
        usual = self.examples @ self.background.T
        found = (self.examples @ self.examples.T - usual.mean(axis=1)[:, None]) / (usual.std(axis=1)[:, None] + 0.01)
        return (found + found.T) / 2


@dataclass(frozen=True)
class Cast:
    """The actors that the examples could be about. An example with none of its own has its frame among them."""

    shown: Shown
    owners: np.ndarray  # (actors,), in order: whose example each is
    sizes: np.ndarray  # of their windows, as shares of the picture
    energies: np.ndarray  # their shares of their examples' motion

    def common(self) -> tuple[np.ndarray, float]:
        """One for each example, such that they are most alike, and their mean likeness beyond what luck would give."""
        count, busy = self.owners[-1] + 1, _BUSY * np.log(self.energies + 1e-3)
        bags = np.split(np.arange(len(self.owners)), self.owners.searchsorted(np.arange(1, count)))
        if count == 1:
            return np.array([busy.argmax()]), 0.0
        likeness = self.shown.likeness() * (self.owners[:, None] != self.owners) / (count - 1)

        starts = np.arange(min(len(self.owners), _STARTS))
        first = likeness[starts] * (count - 1) + busy
        tries = np.column_stack([own[first[:, own].argmax(axis=1)] for own in bags])  # (starts, examples)
        tries[starts, self.owners[starts]] = starts
        for place, own in 2 * [each for each in enumerate(bags) if len(each[1]) > 1]:
            tries[:, place] = own[(2 * likeness[own][:, tries].sum(axis=2).T + busy[own]).argmax(axis=1)]
        chosen = max(tries, key=lambda own: likeness[np.ix_(own, own)].sum() + busy[own].sum())
        luck = np.sqrt(4 * np.log(np.bincount(self.owners)).sum() / (count * (count - 1)))
        return chosen, float(likeness[np.ix_(chosen, chosen)].sum() / count - _LUCK * luck)

    def favoured_over(self, frames: Shown) -> np.ndarray | None:
        """The `common` ones, unless the whole frames are more alike. The smaller the actors, the less that takes."""
        (chosen, own), count = self.common(), len(frames.examples)
        whole = frames.likeness()[~np.eye(count, dtype=bool)].mean() if count > 1 else 0
        leaning = np.clip(_LEANING * np.log2(_SMALL / self.sizes[chosen]), -_MOST_LEANING, _MOST_LEANING).mean()
        return chosen if own - whole + leaning + np.log(self.energies[chosen]).mean() * _BUSY > 0 else None
