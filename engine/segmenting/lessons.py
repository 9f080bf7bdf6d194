"""What a person has said of one group of labels, step by step.

A group's classes are its labels and then "none of these". A label has a slot for each phase, and none has the last.
"""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.groups import Group
from shotseek.engine.library.rows import Runs
from shotseek.engine.segmenting.segments import bouts
from shotseek.engine.takes.steps import each_step, lengths_of, nearest_to, whole_videos, widened
from shotseek.engine.timeline import Span

PHASES = 4
UNKNOWN = -1
_AROUND_A_POINT = 2  # steps on each side, which are learned as the event
_TOUCHING = 5  # steps. Across no more unknown time than this, one bout follows another.


@dataclass(frozen=True)
class Lesson:
    """Of one video."""

    none: int  # that class's number
    slots: np.ndarray  # (steps,), or UNKNOWN
    bouts: np.ndarray  # passages, in order
    bout_classes: np.ndarray
    rejections: np.ndarray  # passages
    rejected_classes: np.ndarray
    fully_coded: int  # steps

    @classmethod
    def of(cls, catalogue: Catalogue, coding: Coding, group: Group, video_id: int) -> "Lesson":
        whole, none = whole_videos(catalogue, np.array([video_id])), len(group.labels)

        def in_steps(spans: list[Span]) -> np.ndarray:
            return nearest_to(catalogue, span_array(spans), whole)

        found = bouts(coding, group, video_id)
        rejected = [(span, own) for own, label in enumerate(group.labels) for span in coding.rejected(label, video_id)]
        labelled, rejections = in_steps([each.span for each in found]), in_steps([span for span, _ in rejected])
        if group.point:
            labelled, rejections = (widened(catalogue, each, _AROUND_A_POINT) for each in (labelled, rejections))
        classes = np.array([group.labels.index(each.label) for each in found], int)

        slots, coded = np.full(whole["end"][0], UNKNOWN, np.int16), in_steps(list(coding.fully_coded(video_id)))
        slots[each_step(np.concatenate([coded, rejections]) if none == 1 else coded)[1]] = none * PHASES
        lengths = lengths_of(labelled)
        phases = (Runs(0 * lengths, lengths).numbers() + 0.5) * PHASES / lengths.repeat(lengths)
        slots[each_step(labelled)[1]] = classes.repeat(lengths) * PHASES + phases.astype(int)
        ruled_out = np.array([own for _, own in rejected], int)
        return cls(none, slots, labelled, classes, rejections, ruled_out, int(lengths_of(coded).sum()))

    @property
    def labelled(self) -> int:
        """Steps."""
        return int(lengths_of(self.bouts).sum())

    def ruled_out(self, first: int, end: int) -> np.ndarray:
        """(steps, classes): what the person's word leaves no room for."""
        own = self.slots[first:end, None] // PHASES
        found = (own != UNKNOWN) & (own != np.arange(self.none + 1))
        near = (self.rejections["first"] < end) & (self.rejections["end"] > first)
        for (_, start, stop), label in zip(self.rejections[near].tolist(), self.rejected_classes[near], strict=True):
            found[max(start - first, 0) : stop - first, label] = True
        return found & (own != np.arange(self.none + 1))

    def beside_bouts(self, first: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """The unknown steps next to a bout, counted from `first`, and that bout's class."""
        steps, classes = np.append(self.bouts["first"] - 1, self.bouts["end"]), np.tile(self.bout_classes, 2)
        near = np.flatnonzero((steps >= first) & (steps < end))
        near = near[self.slots[steps[near]] == UNKNOWN]
        return steps[near] - first, classes[near]

    def follows(self) -> np.ndarray:
        """(classes, classes): how often each comes after each."""
        nones = np.append(0, (self.slots == self.none * PHASES).cumsum())
        counts, classes = np.zeros((self.none + 1, self.none + 1)), self.bout_classes
        starts, ends = np.append(0, self.bouts["end"]), np.append(self.bouts["first"], len(self.slots))
        idle = nones[ends] > nones[starts]  # in each gap, from that before the first bout to that after the last
        np.add.at(counts[self.none], classes[idle[:-1]], 1)
        np.add.at(counts[:, self.none], classes[idle[1:]], 1)
        touching = (~idle & (ends - starts <= _TOUCHING))[1:-1]
        np.add.at(counts, (classes[:-1][touching], classes[1:][touching]), 1)
        return counts
