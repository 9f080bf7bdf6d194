"""Rank a library by examples. The window, the command line and the API all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize

from shotseek.engine.library.catalogue import Catalogue, StepRanges, span_array
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.alignment import Aligner
from shotseek.engine.ranking.baselines import rank_by_baseline
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.observations import Observations
from shotseek.engine.ranking.score_kernel import rank_by_score_kernel
from shotseek.engine.ranking.settings import Settings
from shotseek.engine.timeline import Span

_ENOUGH_NEGATIVES = 30
_MOST_SAMPLED = 1000
_SUSPECT_SHARE = 0.15


@dataclass(frozen=True)
class RankedShots:
    catalogue: Catalogue
    rows: np.ndarray  # best first
    scores: np.ndarray  # in the same order
    aligner: Aligner | None  # None where the method has no HMM


Ranker = Callable[[Catalogue, Examples, Settings, Progress], tuple[np.ndarray, Aligner | None]]


def rank(
    catalogue: Catalogue,
    like: Sequence[Span],
    unlike: Sequence[Span],
    settings: Settings,
    progress: Progress | None = None,
) -> RankedShots:
    """Every shot that passes the filters is ranked, the examples among them."""
    examples = Examples.of(catalogue, like, unlike)
    scores, aligner = RANKERS[settings.method](catalogue, examples, settings, progress or Progress())
    rows = np.argsort(-scores, kind="stable")
    rows = rows[passes_filters(catalogue, settings)[rows]]
    return RankedShots(catalogue, rows, scores[rows], aligner)


def passes_filters(catalogue: Catalogue, settings: Settings) -> np.ndarray:
    return (catalogue.seconds >= settings.min_seconds) & ~(catalogue.shots["face"] & settings.no_faces)


def _training_set(catalogue: Catalogue, examples: Examples, stream: str) -> tuple[Observations, StepRanges, StepRanges]:
    """Where few negatives are marked, a sample of the library joins them, less its likeliest matches."""
    observations = Observations.of(catalogue, stream)
    positives, negatives = (
        catalogue.step_ranges(stream, span_array(spans)) for spans in (examples.positives, examples.negatives)
    )
    if len(negatives) < _ENOUGH_NEGATIVES and len(examples.unmarked):
        sample = observations.shots[examples.sample_of_unmarked(_MOST_SAMPLED)]
        summaries = observations.each_batch(observations.summaries, sample, Progress(), "")
        likeness = (normalize(summaries) @ normalize(observations.summaries(positives)).T).max(axis=1)
        negatives += sample[likeness <= np.quantile(likeness, 1 - _SUSPECT_SHARE)]
    return observations, positives, negatives


def _score_kernel(
    catalogue: Catalogue, examples: Examples, settings: Settings, progress: Progress
) -> tuple[np.ndarray, Aligner]:
    observations, positives, negatives = _training_set(catalogue, examples, settings.stream)
    result = rank_by_score_kernel(observations, positives, negatives, settings, progress)
    return result.scores, Aligner(
        catalogue,
        lambda spans: observations.sequences(catalogue.step_ranges(settings.stream, spans)),
        result.positive,
        result.negative,
        examples.positives,
    )


def _baseline(
    catalogue: Catalogue, examples: Examples, settings: Settings, progress: Progress
) -> tuple[np.ndarray, None]:
    return rank_by_baseline(*_training_set(catalogue, examples, settings.stream), settings, progress), None


RANKERS: dict[str, Ranker] = {
    "auto": _score_kernel,
    "modified": _score_kernel,
    "fisher": _score_kernel,
    "linear": _baseline,
    "rbf": _baseline,
}
