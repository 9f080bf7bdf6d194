"""The paper's four methods, on a stored library."""

import numpy as np
from sklearn.preprocessing import normalize

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.progress import Progress
from shotseek.engine.search.alignment import Aligner
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.paper.baselines import train_baseline
from shotseek.engine.search.paper.observations import Observations
from shotseek.engine.search.paper.score_kernel import train_score_kernel
from shotseek.engine.search.request import Request
from shotseek.engine.search.scorers.scorer import Scorer
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.timeline import STEPS_PER_SECOND, Span

_ENOUGH_NEGATIVES = 30
_MOST_SAMPLED = 1000
_SUSPECT_SHARE = 0.15


class PaperScorer(Scorer):
    """It proposes no moments."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        examples, settings, progress = request.examples, request.settings, request.progress
        self._rows = StepRows.of(self.catalogue, STREAMS[settings.stream or "motion"])
        self._observations = observations = Observations.of(self.catalogue, self._rows.stream.name)
        positives, negatives = (
            self._rows.required(span_array(spans)) for spans in (examples.positives, examples.negatives)
        )
        if len(negatives) < _ENOUGH_NEGATIVES:
            negatives += _sampled_negatives(observations, examples, positives)
        if not len(negatives):
            raise ShotseekError(
                "Every shot holds an example, and only the auto method searches inside shots. "
                "Use it, or mark something that you do not want."
            )
        if settings.method in ("linear", "rbf"):
            self._decide = train_baseline(observations, positives, negatives, settings, progress)
        else:
            kernel = train_score_kernel(observations, positives, negatives, settings, progress)
            self._decide = kernel.decide
            self.aligner = Aligner(self.catalogue, self._observe, kernel.positive, kernel.negative, examples.positives)

    def score(self, spans: np.ndarray) -> np.ndarray:
        return self._observations.each_batch(self._decide, self._rows.required(spans), self.request.progress, "Ranking")

    def _observe(self, span: Span) -> tuple[Sequences, np.ndarray]:
        spans = span_array([span])
        steps = self._rows.within_videos(spans)
        starts = (steps.firsts[0] + np.arange(steps.lengths[0])) / STEPS_PER_SECOND
        return self._observations.sequences(self._rows.required(spans)), starts


def _sampled_negatives(observations: Observations, examples: Examples, positives: Runs) -> Runs:
    """A sample of the unmarked shots, less its likeliest matches."""
    sample = observations.shots[examples.sample_of_unmarked(_MOST_SAMPLED)]
    if not len(sample):
        return sample
    summaries = observations.each_batch(observations.summaries, sample, Progress(), "")
    likeness = (normalize(summaries) @ normalize(observations.summaries(positives)).T).max(axis=1)
    return sample[likeness <= np.quantile(likeness, 1 - _SUSPECT_SHARE)]
