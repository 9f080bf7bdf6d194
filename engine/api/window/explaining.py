"""Why a ranking is as it is: its scores, its examples, and what counted where."""

import math
from dataclasses import dataclass

import numpy as np

from shotseek.engine.api.window.answers import Question
from shotseek.engine.comparison.examples import FEWEST_TO_JUDGE, AlignedExample, align_examples
from shotseek.engine.concepts.explaining import BlockMap, map_blocks
from shotseek.engine.search.alignment import Moment, runs
from shotseek.engine.search.auto.heat import Heat
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.streams.blocks import COLUMNS, ROWS
from shotseek.engine.timeline import Span

__all__ = [
    "COLUMNS",
    "FEWEST_TO_JUDGE",
    "ROWS",
    "AlignedExample",
    "Heat",
    "Moment",
    "ScoreDistribution",
    "align_examples",
    "blocks_of",
    "runs",
]


@dataclass(frozen=True)
class ScoreDistribution:
    edges: np.ndarray
    counts: np.ndarray
    marks: dict[bool, np.ndarray]  # the scores of the hits that are wanted, and unwanted

    @classmethod
    def of(cls, ranking: Ranking) -> "ScoreDistribution":
        scores = ranking.scores
        counts, edges = np.histogram(scores[np.isfinite(scores)].astype(float), min(80, 20 + math.isqrt(len(scores))))
        return cls(edges, counts, {True: scores[ranking.wanted], False: scores[ranking.unwanted]})


def blocks_of(question: Question, span: Span) -> BlockMap | None:
    """As `Library.block_map`, for the concept that was asked for. None where its system has no HMM."""
    assert question.training
    return map_blocks(question.library._stored, question.catalogue, question.training, question.query.concept, span)
