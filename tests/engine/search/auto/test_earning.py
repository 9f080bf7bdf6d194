"""Streams that examples share by chance."""

import numpy as np
import pytest

from shotseek.engine.search.auto.adaptation import choose_weights
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.local.vectors import VECTOR_PARTS


def kernel(seed, *, gap, spread):
    """To three examples, from themselves and from a background."""
    random = np.random.default_rng(seed)
    return np.vstack([gap + (1 - gap) * np.eye(3), random.normal(0, spread, (150, 1)).repeat(3, axis=1)])


@pytest.mark.parametrize("stream", ["appearance", "activity", "sound"])
def test_a_room_in_common_counts_only_where_motion_does_not_explain_the_examples(stream):
    def share(motion):
        kernels = {name: kernel(seed, gap=0, spread=0.07) for seed, name in enumerate([*VECTOR_PARTS, "order"])}
        kernels |= {"motion": kernel(20, gap=motion, spread=0.07), stream: kernel(21, gap=0.35, spread=0.2)}
        return choose_weights(kernels, Settings())[stream]

    assert share(motion=0.35) < 0.15 and share(motion=0) > 0.5
