"""The paper's linear and RBF kernels, on one vector a shot."""

from collections.abc import Callable

import numpy as np

from shotseek.engine.library.rows import Runs
from shotseek.engine.progress import Progress
from shotseek.engine.search.paper.observations import Observations
from shotseek.engine.search.paper.svm import PAPER_C, STAGE, train_svm
from shotseek.engine.search.settings import Settings

_GAMMA = 0.01


def train_baseline(
    observations: Observations, positives: Runs, negatives: Runs, settings: Settings, progress: Progress
) -> Callable[[Runs], np.ndarray]:
    """Returns what scores any ranges."""
    wanted, unwanted = (
        observations.each_batch(observations.summaries, ranges, progress, STAGE) for ranges in (positives, negatives)
    )
    gamma = _GAMMA if settings.method == "rbf" else None
    svm = train_svm(wanted, unwanted, c=settings.c or PAPER_C, gamma=gamma, progress=progress)
    return lambda ranges: svm.decide(observations.summaries(ranges))
