"""The examples beside each other, to find one that does not belong."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.progress import Progress
from shotseek.engine.search.alignment import Aligner, Alignment
from shotseek.engine.timeline import Span

FEWEST_TO_JUDGE = 4
_PARTS = 3
_ODD_SHARE = 0.4  # of the others' median likeness
_ODD_GAP = 0.1  # below the next least alike


@dataclass(frozen=True)
class AlignedExample:
    span: Span
    alignment: Alignment
    odd: bool


def align_examples(aligner: Aligner, progress: Progress) -> list[AlignedExample]:
    alignments, steps = [], []
    for place, span in enumerate(aligner.examples):
        progress.report("Aligning the examples", place / len(aligner.examples))
        alignments.append(aligner.align(span))
        steps.append(aligner.observe(span)[0].values)
    odd = odd_one(steps)
    return [AlignedExample(span, alignments[place], place == odd) for place, span in enumerate(aligner.examples)]


def odd_one(sequences: list[np.ndarray]) -> int | None:
    """The sequence, (steps, dimensions), whose start, middle and end are far less like the others' than is usual.

    The HMM's own likelihood tells less, since it was fitted to the odd one too.
    """
    if len(sequences) < FEWEST_TO_JUDGE:
        return None
    vectors = np.array(
        [each.repeat(_PARTS, 0).reshape(_PARTS, len(each), -1).mean(axis=1).ravel() for each in sequences]
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    likeness = (vectors @ vectors.sum(axis=0) - (vectors**2).sum(axis=1)) / (len(vectors) - 1)
    least, *others = np.sort(likeness)
    return int(likeness.argmin()) if least < min(_ODD_SHARE * np.median(others), others[0] - _ODD_GAP) else None
