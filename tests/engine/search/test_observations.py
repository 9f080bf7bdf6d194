import pytest
from numpy.testing import assert_allclose

from shotseek.engine.search.paper.observations import Observations


@pytest.mark.parametrize("stream", ["motion", "colour"])
def test_what_rankers_see_is_standardised_over_the_library(library, stream):
    observations = Observations.of(library.catalogue(), stream)
    for values in (observations.sequences(observations.shots).values, observations.summaries(observations.shots)):
        assert_allclose(values.mean(axis=0), 0, atol=1e-3)
        varying = values.std(axis=0) > 0.99
        assert varying.mean() > 0.8
        assert_allclose(values.std(axis=0)[varying], 1, atol=1e-3)
