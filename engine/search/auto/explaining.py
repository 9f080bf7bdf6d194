"""What the default ranker can show of its reasons."""

from functools import partial

import numpy as np

from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.alignment import Aligner
from shotseek.engine.search.auto.adaptation import Weights
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.training_pieces import bounded
from shotseek.engine.search.choices import Choices
from shotseek.engine.search.examples import Examples
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vocabulary import STRIDE
from shotseek.engine.timeline import STEPS_PER_SECOND, Span


def aligner_of(catalogue: Catalogue, examples: Examples, order: OrderSpace, weights: Weights) -> Aligner | None:
    """None where the HMMs had no say."""
    if not weights[ORDER.name]:
        return None
    observe = partial(_observe, Pieces.of(catalogue))
    return Aligner(catalogue, observe, order.positive, order.negative, examples.positives, follows_posteriors=True)


def choices_of(order: OrderSpace, weights: Weights) -> Choices:
    return Choices(weights, order.positive.states, order.dimensions)


def _observe(pieces: Pieces, span: Span) -> tuple[Sequences, np.ndarray]:
    """A long take goes through the states afresh in each piece, as it did when it was scored."""
    spans = span_array(bounded(pieces, span))
    starts = pieces.steps.within_videos(spans).numbers()
    return pieces.steps.sequences(spans), starts * STRIDE / STEPS_PER_SECOND
