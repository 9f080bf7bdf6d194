"""What one library has learned, in a form that another can use and add to.

It has only the streams that mean the same in every library. Those that go by a vocabulary or a network join in when the
model adapts to the footage there.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group
from shotseek.engine.segmenting.course import Knowledge
from shotseek.engine.segmenting.features import Features
from shotseek.engine.segmenting.lessons import PHASES
from shotseek.engine.segmenting.model import Habits
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.streams.stream import Source
from shotseek.engine.takes.views import View, Views

MOST_LABELS = 200  # in one group


@dataclass(frozen=True)
class PortableModel:
    views: list[View]
    groups: dict[tuple[str, ...], Knowledge]  # by their labels
    ethogram: dict[str, Behaviour]
    videos: list[str]  # the fingerprints of those that it learned from

    def lacking_in(self, catalogue: Catalogue) -> list[str]:
        """Those of its streams that too little of the library has. Silent footage lacks nothing."""
        needed = (view.name for view in self.views if STREAMS[view.name].source is not Source.SOUND)
        return [name for name in needed if name not in Views.of(catalogue).each]

    def features(self, catalogue: Catalogue) -> Features:
        """Its own views, and then the library's others."""
        own = {view.name for view in self.views}
        others = [view for view in Views.of(catalogue).each.values() if view.name not in own]
        return Features(Views(catalogue, [*self.views, *others]))

    def knowledge_of(self, group: Group, features: Features, names: Mapping[str, str]) -> Knowledge | None:
        """From the group that has most of these labels. Those of its labels that are not among them count as none.

        `names` has what each of its labels is called in the library.
        """
        own = max(self.groups, key=lambda labels: len({names[each] for each in labels} & {*group.labels}))
        known, labels, none = self.groups[own], [names[each] for each in own], len(group.labels)
        if not known.habits.bouts[:-1][np.isin(labels, group.labels)].any():
            return None
        classes = np.array([*(group.labels.index(each) if each in group.labels else none for each in labels), none])
        slots = np.append(np.minimum(classes[:-1, None] * PHASES + np.arange(PHASES), none * PHASES), none * PHASES)
        mine = features.by_column(np.arange(len(features.views.each)) < len(self.views), True)
        columns, moves = np.append(np.flatnonzero(mine), features.size + slots), np.eye(none + 1)[classes]
        follows = moves.T @ known.habits.follows @ moves
        follows[-1, -1] = 0
        return Knowledge(
            known.statistics.rearranged(columns, features.size, none * PHASES + 1),
            Habits(follows, known.habits.bouts @ moves, known.habits.steps @ moves),
            known.caution,
        )


def is_portable(view: str) -> bool:
    return not STREAMS[view].learned and STREAMS[view].source is not Source.NETWORK
