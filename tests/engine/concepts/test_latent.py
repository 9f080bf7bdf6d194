import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from shotseek.engine.concepts.images import Images
from shotseek.engine.concepts.latent import LatentSpace, bm25

TEXTS = ["bank shares bank", "bank profit", "shares profit fall", "boat sea", "sea fall boat boat", "the sea"]


def vectors(space, *texts):
    return space.vectors(Images(np.empty((len(texts), 0, 0)), np.array(texts, object), np.array(texts, object)))


@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3), min_size=1, max_size=5))
def test_bm25_is_the_standard_formula_with_the_papers_constants(counts):
    rarities, usual = [0.5, 1, 2.5], 7.5
    expected = [
        [rarity * n * 3 / (n + 2 * (0.25 + 0.75 * sum(text) / usual)) for n, rarity in zip(text, rarities, strict=True)]
        for text in counts
    ]
    assert bm25(csr_matrix(counts), np.array(rarities), usual).toarray() == pytest.approx(np.array(expected), rel=1e-5)


def test_a_words_rarity_comes_from_the_number_of_texts_that_hold_it():
    space = LatentSpace.of(TEXTS)
    rarities = dict(zip(space.words, space.rarities, strict=True))
    assert [rarities["bank"], rarities["sea"]] == pytest.approx([math.log(1 + 4.5 / 2.5), math.log(1 + 3.5 / 3.5)])


def test_case_accents_and_unknown_words_change_nothing():
    plain, dressed, unknown, silent = vectors(LatentSpace.of(TEXTS), "bank", "BÄNK, zebra!", "zebra", "")
    assert plain.any()
    assert dressed == pytest.approx(plain)
    assert not unknown.any() and not silent.any()


@pytest.mark.parametrize("texts", [[], ["one text only"], ["?!", "..."]])
def test_there_is_no_space_without_words_to_learn_from(texts):
    assert LatentSpace.of(texts) is None
