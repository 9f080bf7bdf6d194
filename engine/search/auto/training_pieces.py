"""The examples, and the part of the background that stands in for negatives."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.auto.adaptation import Weights, weighted_sum
from shotseek.engine.search.auto.space import Space, part_kernels
from shotseek.engine.search.examples import Examples
from shotseek.engine.timeline import Span

_LONGEST_SECONDS = 15  # a longer range is taken piece by piece
_MOST_PARTS = 8  # of one long example
_SUSPECT_SHARE = 0.15  # of the background: so like the examples that it may hold matches
_POSITIVE_COST = 3.0
_SAMPLED_COST = 0.03  # against 1 for a marked negative
_SAMPLED_HALF_LIFE = 5  # marked negatives that halve it


@dataclass(frozen=True)
class TrainingPieces:
    """Positives first, then marked negatives, then sampled ones."""

    spans: np.ndarray
    marked_vectors: np.ndarray  # (positives + marked negatives, VECTOR_SIZE)
    sampled: np.ndarray  # places in the space's background
    pooled: dict[str, np.ndarray]  # by share, (all, size)
    kernels: dict[str, np.ndarray]  # by share, (all, all)
    positives: int

    @classmethod
    def of(cls, space: Space, examples: Examples, likeness: Weights) -> "TrainingPieces":
        """`likeness` weighs the streams in deciding which of the background might be matches."""
        wanted, unwanted = (
            [part for span in spans for part in _parts(space, span)]
            for spans in (examples.positives, examples.negatives)
        )
        spans, vectors = zip(*wanted, *unwanted, strict=True)
        marked = np.array(vectors)
        across = part_kernels(marked, space.background_vectors)

        background = space.pieces.spans(space.background)
        free = np.flatnonzero(~examples.touch(background, space.pieces.shots_of(space.background)))
        if not len(free) and not unwanted:  # nearly everything is marked, and the background missed the rest
            free = np.arange(len(space.background))
        own, others = space.pooled_vectors(span_array(spans)), space.pooled_vectors(background)
        closeness = {name: kernel[: len(wanted), free].mean(axis=0) for name, kernel in across.items()}
        closeness |= {name: others[name][free] @ own[name][: len(wanted)].mean(axis=0) for name in own}
        sampled = free[unsuspected(weighted_sum(closeness, likeness))]

        kernels = {}
        for name, kernel in part_kernels(marked, marked).items():
            beside, among = across[name][:, sampled], space.background_kernels[name][np.ix_(sampled, sampled)]
            kernels[name] = np.block([[kernel, beside], [beside.T, among]])
        pooled = {name: np.vstack([own[name], others[name][sampled]]) for name in own}
        kernels |= {name: vectors @ vectors.T for name, vectors in pooled.items()}
        all_spans = np.concatenate([span_array(spans), background[sampled]], dtype=SPAN_TYPE)
        return cls(all_spans, marked, sampled, pooled, kernels, len(wanted))

    @property
    def costs(self) -> np.ndarray:
        return costs_of(self.positives, len(self.marked_vectors) - self.positives, len(self.sampled))

    def combined(self, space: Space, coefficients: np.ndarray) -> np.ndarray:
        """The sum of the vectors, each times its coefficient."""
        on_marked, on_sampled = np.split(coefficients.astype(np.float32), [len(self.marked_vectors)])
        on_background = np.zeros(len(space.background), np.float32)
        on_background[self.sampled] = on_sampled
        return on_marked @ self.marked_vectors + on_background @ space.background_vectors


def costs_of(positives: int, negatives: int, sampled: int) -> np.ndarray:
    """What an error on each costs. A sampled negative may be a match, so it counts for little."""
    sampled_cost = _SAMPLED_COST / (1 + negatives / _SAMPLED_HALF_LIFE)
    return np.repeat([_POSITIVE_COST, 1, sampled_cost], [positives, negatives, sampled])


def unsuspected(closeness: np.ndarray) -> np.ndarray:
    """The places, in order, of all but those of a sample that are closest to the examples."""
    return np.sort(np.argsort(closeness, kind="stable")[: len(closeness) - int(_SUSPECT_SHARE * len(closeness))])


def bounded(pieces: Pieces, span: Span) -> list[Span]:
    """A span as it is, or where it is long, its part of each piece."""
    if pieces.catalogue.videos[span.video_id].track.seconds(span.end - span.start) <= _LONGEST_SECONDS:
        return [span]
    own = pieces.spans(pieces.under(span)).tolist()
    return [Span(video_id, max(start, span.start), min(end, span.end)) for video_id, start, end in own]


def example_parts(pieces: Pieces, span: Span) -> list[Span]:
    parts = bounded(pieces, span)
    return parts[:: -(-len(parts) // _MOST_PARTS)]


def _parts(space: Space, span: Span) -> list[tuple[Span, np.ndarray]]:
    """Each with its vector: the mean of the pieces that it overlaps, by how much."""
    found = []
    for part in example_parts(space.pieces, span):
        under = space.pieces.under(part)
        own = space.pieces.spans(under)
        overlaps = np.minimum(own["end"], part.end) - np.maximum(own["start"], part.start)
        found.append((part, (overlaps / overlaps.sum()).astype(np.float32) @ space.vectors(under)))
    return found
