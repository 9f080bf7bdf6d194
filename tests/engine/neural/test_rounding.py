import numpy as np
import pytest

from shotseek.engine.neural.rounding import WAYS, rounded


@pytest.mark.parametrize("halved", [False, True])
def test_products_of_bytes_are_near_the_true_ones_in_spite_of_a_few_huge_values(halved):
    tokens, weights = np.random.default_rng(0).standard_normal((2, 40, 256), np.float32)
    tokens[:, 7] *= 60
    weights[:, 7] /= 60
    tokens[0] = 0

    def worths(rows, zero):
        bits = (rows.view(np.int32) >> 16).astype(np.int16) if halved else rows.view(np.int32)
        levels, units = rounded(bits, 127, zero)
        return (levels - 128.0 if zero else levels.view(np.int8)) * units

    found, true = worths(tokens, 128) @ worths(weights, 0).T / WAYS, tokens @ weights.T
    unit = np.abs(tokens[1:]).max(axis=1, keepdims=True) / 127
    unmixed = np.rint(tokens[1:] / unit) * unit @ weights.T
    assert not found[0].any()
    assert (found - true).std() < 0.5 * (unmixed - true[1:]).std()
