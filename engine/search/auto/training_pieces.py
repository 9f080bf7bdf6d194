"""The examples, and the part of the background that stands in for negatives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, span_array
from shotseek.engine.search.auto.adaptation import Weights, as_earned, weighted_sum
from shotseek.engine.search.auto.pooling import Looks
from shotseek.engine.search.auto.space import Space, by_value, part_kernels
from shotseek.engine.search.auto.subjects import Subjects
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.stills import LOOKS, is_still
from shotseek.engine.streams import appearance
from shotseek.engine.streams.local.vectors import VECTOR_PARTS
from shotseek.engine.timeline import Span

_SUSPECT_SHARE = 0.15  # of the background: so like the examples that it may hold matches
_POSITIVE_COST = 3.0
_SAMPLED_COST = 0.03  # against 1 for a marked negative
_SAMPLED_HALF_LIFE = 5  # marked negatives that halve it


@dataclass(frozen=True)
class TrainingPieces:
    """Positives first, then marked negatives, then sampled ones."""

    spans: np.ndarray
    actors: np.ndarray  # or NOBODY, for a whole frame
    marked_vectors: np.ndarray  # (positives + marked negatives, VECTOR_SIZE)
    sampled: np.ndarray  # places in the space's background
    pooled: dict[str, np.ndarray]  # by share, (all, size)
    kernels: dict[str, np.ndarray]  # by share, (all, all)
    positives: int

    @classmethod
    def of(cls, space: Space, examples: Examples, subjects: Subjects, likeness: Weights) -> "TrainingPieces":
        """`likeness` weighs the streams in deciding which of the background might be matches."""
        framings, wanted, unwanted = space.framings, subjects.wanted, subjects.unwanted
        spans, actors = (
            [each.span for each in (*wanted, *unwanted)],
            np.array([each.actor for each in (*wanted, *unwanted)]),
        )
        marked = np.array([each.vector(space) for each in (*wanted, *unwanted)])
        # A still's points are drawn from noise.
        marked[[is_still(space.pieces.catalogue, span) for span in spans]] *= by_value(
            {name: name in LOOKS for name in VECTOR_PARTS}
        )
        across = part_kernels(marked, space.background_vectors)

        background, in_background = framings.spans(space.background), framings.actors_of(space.background)
        free = np.flatnonzero(~examples.touch(background, space.pieces.shots_of(framings.pieces_of(space.background))))
        if not len(free) and not unwanted:  # nearly everything is marked, and the background missed the rest
            free = np.arange(len(space.background))
        used = [name for name, weight in likeness.items() if weight]
        own, others = (
            space.pooled_vectors(span_array(spans), actors, used),
            space.pooled_vectors(background, in_background, used),
        )
        _with_own_looks(space, own, spans, examples.looks)
        count, among_marked = len(wanted), part_kernels(marked, marked)
        to_examples = {
            name: np.vstack([among_marked[name][:count, :count], kernel[:count, free].T])
            for name, kernel in across.items()
        }
        to_examples |= {name: np.vstack([own[name][:count], others[name][free]]) @ own[name][:count].T for name in own}
        closeness = weighted_sum(to_examples, as_earned(likeness, to_examples))[count:].mean(axis=1)
        sampled = free[unsuspected(closeness)]

        kernels = {}
        for name, kernel in among_marked.items():
            beside, among = across[name][:, sampled], space.background_kernels[name][np.ix_(sampled, sampled)]
            kernels[name] = np.block([[kernel, beside], [beside.T, among]])
        pooled = {name: np.vstack([own[name], others[name][sampled]]) for name in own}
        kernels |= {name: vectors @ vectors.T for name, vectors in pooled.items()}
        all_spans = np.concatenate([span_array(spans), background[sampled]], dtype=SPAN_TYPE)
        return cls(all_spans, np.append(actors, in_background[sampled]), marked, sampled, pooled, kernels, len(wanted))

    @property
    def unrejected_places(self) -> np.ndarray:
        return np.r_[: self.positives, len(self.marked_vectors) : len(self.spans)]

    def unrejected(self) -> "TrainingPieces":
        """Without the marked negatives."""
        kept = self.unrejected_places
        pooled = {name: own[kept] for name, own in self.pooled.items()}
        kernels = {name: own[np.ix_(kept, kept)] for name, own in self.kernels.items()}
        wanted = self.marked_vectors[: self.positives]
        return TrainingPieces(
            self.spans[kept], self.actors[kept], wanted, self.sampled, pooled, kernels, self.positives
        )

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


def _with_own_looks(
    space: Space, pooled: dict[str, np.ndarray], spans: Sequence[Span], looks: Mapping[Span, np.ndarray]
) -> None:
    """Puts boxes' own embeddings in the place of their frames'."""
    if appearance.STREAM.name in pooled and isinstance(stream := space.pooled[appearance.STREAM.name], Looks):
        for box, embedding in looks.items():
            own = [
                span.box == box.box and span.video_id == box.video_id and box.start <= span.start < box.end
                for span in spans
            ]
            pooled[appearance.STREAM.name][own] = stream.placed(embedding)
