"""Which system ranks each concept. The paper chose freely and overfitted, so a change here needs a significant gain."""

from collections.abc import Mapping

import numpy as np

from shotseek.engine.concepts.images import Labelled
from shotseek.engine.concepts.ranks import average_precisions, judged, range_scores
from shotseek.engine.concepts.split import stretches
from shotseek.engine.deferring import deferred_imports
from shotseek.engine.evaluation.significance import chance_of_gain

with deferred_imports():
    from scipy.stats import wilcoxon

_LEVEL = 0.05  # for all the rivals together
_FEWEST_POSITIVES = 10  # in the check set; a bootstrap of fewer understates chance
_STRETCHES = 20  # that the bootstrap resamples
_FEWEST_STRETCHES = 5  # with a positive; those of one scene are as good as one


def choose_systems(scores: Mapping[str, np.ndarray], usual: str, check: Labelled) -> list[str]:
    """scores: each system's (images, concepts) on the check set. `usual` stands unless it is beaten."""
    precisions = {name: average_precisions(each, check) for name, each in scores.items()}
    level = _LEVEL / max(1, len(scores) - 1)
    best = max(precisions, key=lambda name: np.nansum(precisions[name]))
    gains = (precisions[best] - precisions[usual])[~np.isnan(precisions[usual])]
    overall = best if gains.any() and wilcoxon(gains, alternative="greater").pvalue < level else usual

    truth, groups = check.truth[check.range_firsts], stretches(check, _STRETCHES)[check.range_firsts]
    counting = judged(truth, check.known[check.range_firsts])
    chosen = []
    for concept, (relevant, counts) in enumerate(zip(truth.T, counting.T, strict=True)):
        rival = max(precisions, key=lambda name: precisions[name][concept])
        testable = relevant.sum() >= _FEWEST_POSITIVES and len(np.unique(groups[relevant])) >= _FEWEST_STRETCHES
        better = testable and precisions[rival][concept] > precisions[overall][concept]
        if better:
            first, second = (range_scores(scores[name][:, [concept]], check)[counts, 0] for name in (rival, overall))
            better = chance_of_gain(first, second, relevant[counts], groups[counts]) < level
        chosen.append(rival if better else overall)
    return chosen
