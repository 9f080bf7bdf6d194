"""Rank a library by examples. The window, the command line and the API all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, StepRanges, span_array
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.alignment import Aligner
from shotseek.engine.ranking.baselines import rank_by_baseline
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.observations import Observations
from shotseek.engine.ranking.score_kernel import rank_by_score_kernel
from shotseek.engine.ranking.settings import Settings
from shotseek.engine.timeline import Span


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
    return (
        Observations.of(catalogue, stream),
        catalogue.step_ranges(stream, span_array(examples.positives)),
        catalogue.step_ranges(stream, examples.with_sampled_negatives(catalogue)),
    )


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
