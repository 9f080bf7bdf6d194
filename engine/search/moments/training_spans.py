"""The examples as passages, and others of their length that stand in for negatives."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.joined_timeline import JoinedTimeline, RangeIndex
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.moments.aspects import in_steps
from shotseek.engine.takes.steps import each_step, in_ticks, lengths_of, passages_of
from shotseek.engine.takes.views import sample_of

_FROM_THE_LIBRARY, _FROM_THEIR_TAKES = 300, 100  # windows
_LONG = 3.0  # times the examples' length. An unwanted mark that is longer says that no part of it is wanted.
_MOST_PARTS = 8  # of such a mark


@dataclass(frozen=True)
class TrainingSpans:
    """Positives first, then marked negatives, then sampled ones."""

    positives: np.ndarray  # spans
    passages: np.ndarray
    shots: np.ndarray  # passages: those that each is in
    marked: int

    @classmethod
    def of(cls, catalogue: Catalogue, examples: Examples) -> "TrainingSpans":
        """Some are from the examples' own takes, so that what only tells those from other takes counts for little."""
        positives, negatives = span_array(examples.positives), span_array(examples.negatives)
        Pieces.of(catalogue).steps.required(np.concatenate([positives, negatives]))
        (wanted, takes), unwanted = in_steps(catalogue, positives), in_steps(catalogue, negatives)[0]
        lengths = lengths_of(wanted)
        is_long = lengths_of(unwanted) > _LONG * lengths.max()
        parts = [_windows(catalogue, each[None], _MOST_PARTS, lengths) for each in unwanted[is_long]]
        marked = np.concatenate([wanted, unwanted[~is_long], *parts])

        sampled = np.concatenate(
            [
                _windows(catalogue, sample_of(catalogue), _FROM_THE_LIBRARY, lengths),
                _windows(catalogue, np.unique(takes), _FROM_THEIR_TAKES, lengths),
            ]
        )
        line, sampled = JoinedTimeline.of(catalogue), np.unique(sampled)
        marks = RangeIndex(line.edges(np.concatenate([positives, negatives])))
        free = np.delete(sampled, marks.overlapping(line.edges(in_ticks(catalogue, sampled)))[0])
        if not len(free) and not len(negatives):  # nearly everything is marked, and the sample missed the rest
            free = sampled
        passages = np.concatenate([marked, free])
        return cls(positives, passages, in_steps(catalogue, in_ticks(catalogue, passages))[1], len(marked))


def _windows(catalogue: Catalogue, passages: np.ndarray, count: int, lengths: np.ndarray) -> np.ndarray:
    """Evenly spread over some passages, with each of the lengths in turn. None crosses a cut."""
    video_ids, steps = each_step(passages)
    chosen = (2 * np.arange(count) + 1) * len(steps) // (2 * count)
    video_ids, steps, lengths = video_ids[chosen], steps[chosen], np.resize(lengths, count)
    shots = in_steps(catalogue, in_ticks(catalogue, passages_of(video_ids, steps, steps + 1)))[1]
    firsts = np.maximum(np.minimum(steps - lengths // 2, shots["end"] - lengths), shots["first"])
    return passages_of(video_ids, firsts, np.minimum(firsts + lengths, shots["end"]))
