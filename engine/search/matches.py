"""The one rule for what counts as a match: what a person wants, and where nobody has said, what scores enough."""

import math
from dataclasses import dataclass

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.phrases import counted
from shotseek.engine.search.candidates import Candidates
from shotseek.engine.search.spans import rows_holding, shot_spans
from shotseek.engine.search.verdicts import MARKS, WANTED, Verdicts

DECIMALS = 3  # of a ranking's own threshold, so that it is printed exactly


@dataclass(frozen=True)
class Tally:
    count: int = 0
    seconds: float = 0.0
    confirmed: int = 0  # how many of them are the person's own


@dataclass(frozen=True, eq=False)
class Matches:
    """In the ranking's order, after any of the person's that it does not list."""

    catalogue: Catalogue
    threshold: float
    spans: np.ndarray  # SPAN_TYPE
    places: np.ndarray  # of the hit that each stands for, or -1
    confirmed: np.ndarray  # whether each is marked or labelled
    whole_takes: int  # how many of the others are shots that were searched inside to no avail

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def marks(self) -> list[str | None]:
        return [MARKS[WANTED] if own else None for own in self.confirmed.tolist()]

    def tallies(self) -> dict[int, Tally]:
        """By the ids of the videos that have any, the best first. Time that two marks share counts once."""
        starts, ends = JoinedTimeline.of(self.catalogue).edges(self.spans)
        order, ticks = np.argsort(starts, kind="stable"), np.empty(len(self), np.int64)
        reach = np.maximum.accumulate(np.append(0, ends[order]))
        ticks[order] = reach[1:] - np.maximum(reach[:-1], starts[order])
        video_ids, firsts, owners = np.unique(self.spans["video_id"], return_index=True, return_inverse=True)
        seconds = self.catalogue.seconds_in(video_ids, np.bincount(owners, ticks))
        confirmed = np.bincount(owners[self.confirmed], minlength=len(video_ids))
        found = list(map(Tally, np.bincount(owners).tolist(), seconds.tolist(), confirmed.tolist()))
        return {int(video_ids[each]): found[each] for each in np.argsort(firsts)}

    @property
    def outlook(self) -> str:
        """What the line says, of those that the person has not marked."""
        count, own = int((~self.confirmed).sum()), self.confirmed.any()
        if not count:
            return f"Probably nothing{' else' * bool(own)} matches."
        return f"About {count:,}{' more' * bool(own)} probably match{'es' * (count == 1)}."

    @property
    def summary(self) -> str:
        """Given back as a threshold, the score in it gives these matches again."""
        score = np.format_float_positional(self.threshold, min_digits=DECIMALS, sign=True)
        own, unlisted = int(self.confirmed.sum()), int((self.places < 0).sum())
        whole = "1 match" if len(self) == 1 else f"{len(self):,} matches"
        parts = f": {own:,} marked or labelled, and {len(self) - own:,} more" if own else ""
        notes = {
            f"{whole}{parts} scoring {score} or more.": True,
            f"The count has {unlisted:,} of yours that the list leaves out.": unlisted,
            f"It has {counted(self.whole_takes, 'whole take')}, in which no moment stands out.": self.whole_takes,
        }
        return " ".join(note for note, applies in notes.items() if applies)


class Matcher:
    """Does once whatever does not depend on the threshold.

    A wanted span counts once, as the person made it, whatever it scores and even if the ranking does not list it.
    A hit counts only for its part of which nothing was said.
    """

    def __init__(
        self, candidates: Candidates, order: np.ndarray, scores: np.ndarray, verdicts: Verdicts, takes: np.ndarray
    ) -> None:
        """`order` has the candidates best first, and `scores` are in that order. `takes` are rows."""
        self._candidates, self._order, self._scores, self._takes = candidates, order, scores, takes
        near = np.flatnonzero(verdicts.shots[candidates.rows(order)])
        spans = candidates.spans(order[near])
        parts = verdicts.unsaid(spans)
        open_to_count = (verdicts.on(spans) == 0) & (parts["start"] < parts["end"])
        self._overruled, self._trimmed, self._parts = near[~open_to_count], near[open_to_count], parts[open_to_count]

        self._wanted, self._wanted_places = span_array(verdicts.wanted), np.full(len(verdicts.wanted), -1)
        given, held, shares = verdicts.pairs(spans)
        closest_last = np.argsort(shares, kind="stable")
        self._wanted_places[held[closest_last]] = near[given[closest_last]]

    def count(self, threshold: float) -> int:
        scoring = self._scoring(threshold)
        return len(self._wanted) + scoring - int(self._overruled.searchsorted(scoring))

    def matches(self, threshold: float) -> Matches:
        catalogue, scoring = self._candidates.catalogue, self._scoring(threshold)
        spans, trimmed = self._candidates.spans(self._order[:scoring]), self._trimmed < scoring
        rows = rows_holding(catalogue, spans)
        whole = np.isin(rows, self._takes) & (spans == shot_spans(catalogue, rows))
        spans[self._trimmed[trimmed]] = self._parts[trimmed]
        found = np.delete(np.arange(scoring), self._overruled[self._overruled < scoring])
        places = np.concatenate([self._wanted_places, found])
        order = np.argsort(places, kind="stable")
        spans, confirmed = np.concatenate([self._wanted, spans[found]])[order], order < len(self._wanted)
        return Matches(catalogue, threshold, spans, places[order], confirmed, int(whole[found].sum()))

    def _scoring(self, threshold: float) -> int:
        if math.isnan(threshold):
            raise ShotseekError("The threshold must be a number.")
        return int(np.count_nonzero(self._scores >= np.float64(threshold)))


def as_printed(threshold: float) -> float:
    """Rounded down, so that no match is lost."""
    return math.floor(threshold * 10**DECIMALS) / 10**DECIMALS
