"""Where in a shot's keyframes the HMM sees each concept."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.concepts.evidence import Evidence
from shotseek.engine.concepts.scoring import column_of, keyframe_scores
from shotseek.engine.concepts.stored import ConceptReport, load_detector
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.streams.blocks import COLUMNS, ROWS
from shotseek.engine.timeline import Span


@dataclass(frozen=True)
class BlockMap:
    """The keyframe of a shot that scores best for a concept, block by block."""

    seconds: float  # when it is, in the video
    posteriors: np.ndarray  # (ROWS, COLUMNS): of the concept
    aligned: list[list[str | None]]  # by row: each block's concept on the Viterbi path, or None for the background


def map_blocks(
    library: StoredLibrary, catalogue: Catalogue, report: ConceptReport, concept: str, span: Span
) -> BlockMap | None:
    """None where the system has no HMM."""
    if not (annotator := load_detector(library, report).explainer):
        return None
    column, evidence = column_of(report, concept), Evidence(library, catalogue)
    keyframes = evidence.described.runs(span_array([span])).numbers()
    best = keyframes[keyframe_scores(library, catalogue, report, Progress())[keyframes, column].argmax()]
    emissions = annotator.emissions(evidence.images(np.array([best])))
    names = [*(each.name for each in report.concepts), None]
    return BlockMap(
        catalogue.videos[span.video_id].track.seconds(int(evidence.described.times[best])),
        annotator.posteriors(emissions)[column, 0].reshape(ROWS, COLUMNS),
        [[names[state] for state in row] for row in annotator.alignment(emissions).reshape(ROWS, COLUMNS)],
    )
