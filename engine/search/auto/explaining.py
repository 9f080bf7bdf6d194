"""What the default ranker can show of its reasons."""

from collections.abc import Callable
from functools import partial

import numpy as np

from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.actor_rows import Lanes
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import gather
from shotseek.engine.search.alignment import Aligner
from shotseek.engine.search.auto.adaptation import Weights
from shotseek.engine.search.auto.framings import Framings
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.subjects import bounded
from shotseek.engine.search.examples import Examples
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vocabulary import STRIDE
from shotseek.engine.timeline import STEPS_PER_SECOND, Span


def aligner_of(
    catalogue: Catalogue, examples: Examples, order: OrderSpace, weights: Weights, actors: Callable[[Span], np.ndarray]
) -> Aligner | None:
    """None where the HMMs had no say."""
    if not weights[ORDER.name]:
        return None
    observe = partial(_observe, Framings.of(catalogue), actors)
    return Aligner(catalogue, observe, order.positive, order.negative, examples.positives, follows_posteriors=True)


def _observe(framings: Framings, actors_of: Callable[[Span], np.ndarray], span: Span) -> tuple[Sequences, np.ndarray]:
    """A long take goes through the states afresh in each piece, as it did when it was scored."""
    spans, actors = span_array(bounded(framings.pieces, span)), actors_of(span)
    runs, actors = framings.pieces.steps.within_videos(spans), actors[framings.actors.close[actors]]
    if not len(actors):
        return framings.pieces.steps.sequences(spans), runs.numbers() * STRIDE / STEPS_PER_SECOND
    lanes, steps = Lanes(framings.actors), runs.numbers()
    values = lanes.read(np.full(len(steps), span.video_id), steps, lanes.lane_of(actors[0])).astype(np.float16)
    return gather(values, Runs(runs.lengths.cumsum() - runs.lengths, runs.lengths)), steps * STRIDE / STEPS_PER_SECOND
