"""Actors' steps, as a stream through a whole take. A take's actors are dealt into lanes, and none changes its lane."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.library.actors import NOBODY, Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.rows import FROM_HALF, Runs
from shotseek.engine.streams.actors.described import STEPS
from shotseek.engine.streams.actors.tracking import MOST_ACTORS
from shotseek.engine.timeline import Span

with deferred_imports():
    from scipy.optimize import linear_sum_assignment

EVERYBODY = MOST_ACTORS  # the lane in which all are added up
_NEW_LANE = 2.0  # what it costs, against a move of the actor's own size


@dataclass(frozen=True)
class Lanes:
    actors: Actors

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Lanes":
        return cls(Actors.of(catalogue))

    def in_video(self, video_id: int) -> tuple[np.ndarray, np.ndarray]:
        """Its close actors, and their lanes."""
        return self.actors.catalogue.derived(("lanes", video_id), lambda: self._dealt(video_id))

    def lane_of(self, actor: int) -> int:
        own, lanes = self.in_video(int(self.actors.video_ids[actor]))
        return int(lanes[own.searchsorted(actor)])

    def during(self, span: Span, lane: int) -> np.ndarray:
        """A lane's actors."""
        own, lanes = self.in_video(span.video_id)
        return np.intersect1d(own[lanes == lane], self.actors.during(span))

    def at(self, video_ids: np.ndarray, steps: np.ndarray, lane: int) -> np.ndarray:
        """The actor who is in a lane at each of some steps, or NOBODY."""
        found = np.full(len(steps), NOBODY)
        order = np.argsort(video_ids, kind="stable")
        for asked in np.split(order, np.flatnonzero(np.diff(video_ids[order])) + 1) if len(order) else ():
            own, lanes = self.in_video(int(video_ids[asked[0]]))
            if len(own := own[lanes == lane]):
                last = own[np.maximum(self.actors.looks.firsts[own].searchsorted(steps[asked], "right") - 1, 0)]
                there = (self.actors.looks.firsts[last] <= steps[asked]) & (steps[asked] < self.actors.looks.ends[last])
                found[asked[there]] = last[there]
        return found

    def read(self, video_ids: np.ndarray, steps: np.ndarray, lane: int) -> np.ndarray:
        """(steps, size). With nobody there, it is as if nothing moved."""
        found = np.zeros((len(steps), *STEPS.shape), np.float32)
        for each in range(EVERYBODY) if lane == EVERYBODY else [lane]:
            actors = self.at(video_ids, steps, each)
            actors, places = actors[actors != NOBODY], np.flatnonzero(actors != NOBODY)
            rows = self.actors.step_rows[actors] + steps[places] - self.actors.looks.firsts[actors]
            found[places] += FROM_HALF[self.actors.steps[rows].view(np.uint16)]
        return found

    def _dealt(self, video_id: int) -> tuple[np.ndarray, np.ndarray]:
        """Each takes the lane that was last seen nearest to where it begins. One who has stopped keeps a lane so."""
        actors, shots = self.actors, self.actors.catalogue.rows_of(video_id)
        own = Runs.between(*actors.bounds[actors.pieces.bounds[[[shots.start], [shots.stop]]]]).numbers()
        own = own[actors.close[own]]
        lanes, left_at = np.zeros(len(own), int), np.full((EVERYBODY, 4), np.nan)
        starts, ends = actors.first_and_last_boxes(own)
        for piece in np.split(np.arange(len(own)), np.flatnonzero(np.diff(actors.owners[own])) + 1):
            sizes = (starts[piece, 2:] - starts[piece, :2]).max(axis=1, initial=1e-3)
            moves = np.abs(starts[piece, None] - left_at).mean(axis=-1) / sizes[:, None]
            costs = np.where(np.isnan(moves), _NEW_LANE, _NEW_LANE * moves / (1 + moves)) + 1e-3 * np.arange(EVERYBODY)
            lanes[piece] = linear_sum_assignment(costs)[1]
            left_at[lanes[piece]] = ends[piece]
        return own, lanes
