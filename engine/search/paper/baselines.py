"""The paper's linear and RBF kernels, on one vector a shot."""

import numpy as np

from shotseek.engine.library.catalogue import StepRanges
from shotseek.engine.progress import Progress
from shotseek.engine.search.paper.observations import Observations
from shotseek.engine.search.paper.svm import PAPER_C, STAGE, train_svm
from shotseek.engine.search.settings import Settings

_GAMMA = 0.01


def rank_by_baseline(
    observations: Observations, positives: StepRanges, negatives: StepRanges, settings: Settings, progress: Progress
) -> np.ndarray:
    wanted, unwanted = (
        observations.each_batch(observations.summaries, ranges, progress, STAGE) for ranges in (positives, negatives)
    )
    gamma = _GAMMA if settings.method == "rbf" else None
    machine = train_svm(wanted, unwanted, c=settings.c or PAPER_C, gamma=gamma, progress=progress)
    return observations.each_batch(
        lambda ranges: machine.decide(observations.summaries(ranges)), observations.shots, progress, "Ranking"
    )
