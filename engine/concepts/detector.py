"""A trained concept system, and what training found."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from shotseek.engine.concepts.annotator import Annotator
from shotseek.engine.concepts.images import Images, ImageScorer
from shotseek.engine.concepts.stacking import Blend, Stack


@dataclass(frozen=True)
class Detector:
    members: Mapping[str, ImageScorer]
    combiners: Mapping[str, Blend | Stack]
    chosen: list[str]  # for each concept, a member or a combiner
    explainer: Annotator | None  # the HMM whose block posteriors are shown

    def scores(self, images: Images) -> np.ndarray:
        """(images, concepts)"""
        outputs = {name: member.scores(images) for name, member in self.members.items()}
        outputs |= {name: combiner.combine(outputs) for name, combiner in self.combiners.items()}
        return np.column_stack([outputs[name][:, concept] for concept, name in enumerate(self.chosen)])


@dataclass(frozen=True)
class Concept:
    name: str
    labels: int  # how many shots or ranges were labelled with it
    checked: int  # how many of those were held out
    average_precision: float | None  # on the check set; None where that could not measure it
    system: str  # the one that ranks it
