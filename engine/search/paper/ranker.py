"""The paper's four methods, on a stored library."""

import numpy as np
from sklearn.preprocessing import normalize

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import Catalogue, StepRanges, span_array
from shotseek.engine.progress import Progress
from shotseek.engine.search.alignment import Aligner
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.paper.baselines import rank_by_baseline
from shotseek.engine.search.paper.observations import Observations
from shotseek.engine.search.paper.score_kernel import rank_by_score_kernel
from shotseek.engine.search.ranking import RankedShots
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import STEPS_PER_SECOND, Span

_ENOUGH_NEGATIVES = 30
_MOST_SAMPLED = 1000
_SUSPECT_SHARE = 0.15


def rank_as_published(
    catalogue: Catalogue, examples: Examples, allowed: np.ndarray | None, settings: Settings, progress: Progress
) -> RankedShots:
    stream = settings.stream or "motion"
    observations = Observations.of(catalogue, stream)
    positives, negatives = (
        catalogue.step_ranges(stream, span_array(spans)) for spans in (examples.positives, examples.negatives)
    )
    if len(negatives) < _ENOUGH_NEGATIVES:
        negatives += _sampled_negatives(observations, examples, positives)
    if not len(negatives):
        raise ShotseekError(
            "Every shot holds an example, and only the auto method searches inside shots. "
            "Use it, or mark something that you do not want."
        )

    def observe(span: Span) -> tuple[Sequences, np.ndarray]:
        spans = span_array([span])
        steps = catalogue.timeline_steps(spans)
        starts = (steps.firsts[0] + np.arange(steps.lengths[0])) / STEPS_PER_SECOND
        return observations.sequences(catalogue.step_ranges(stream, spans)), starts

    if settings.method in ("linear", "rbf"):
        scores, aligner = rank_by_baseline(observations, positives, negatives, settings, progress), None
    else:
        result = rank_by_score_kernel(observations, positives, negatives, settings, progress)
        scores, aligner = (
            result.scores,
            Aligner(catalogue, observe, result.positive, result.negative, examples.positives),
        )
    rows = np.argsort(-scores, kind="stable")
    rows = rows if allowed is None else rows[allowed[rows]]
    return RankedShots(catalogue, examples, rows, scores[rows], aligner)


def _sampled_negatives(observations: Observations, examples: Examples, positives: StepRanges) -> StepRanges:
    """A sample of the unmarked shots, less its likeliest matches."""
    sample = observations.shots[examples.sample_of_unmarked(_MOST_SAMPLED)]
    if not len(sample):
        return sample
    summaries = observations.each_batch(observations.summaries, sample, Progress(), "")
    likeness = (normalize(summaries) @ normalize(observations.summaries(positives)).T).max(axis=1)
    return sample[likeness <= np.quantile(likeness, 1 - _SUSPECT_SHARE)]
