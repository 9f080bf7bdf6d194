"""A shot's words as a vector: BM25 weights, then latent semantic analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.extmath import randomized_svd

from shotseek.engine.concepts.images import Images
from shotseek.engine.library.words import searchable

K1, B = 2.0, 0.75
_DIMENSIONS = 500
_TEXTS_A_DIMENSION = 3
_MOST_WORDS = 10_000
_WORD = r"\b\w{1,40}\b"


def bm25(counts: csr_matrix, rarities: np.ndarray, usual_length: float) -> csr_matrix:
    """counts: (texts, words). rarities: each word's inverse document frequency."""
    weights = counts.astype(np.float32)
    lengths = np.repeat(np.ravel(counts.sum(axis=1)), np.diff(counts.indptr))
    saturation = K1 * (1 - B + B * lengths / usual_length)
    weights.data *= rarities[weights.indices] * (K1 + 1) / (weights.data + saturation)
    return weights


@dataclass(frozen=True)
class LatentSpace:
    words: np.ndarray
    rarities: np.ndarray
    usual_length: float
    axes: np.ndarray  # (words, dimensions)

    @classmethod
    def of(cls, texts: Sequence[str]) -> "LatentSpace | None":
        """None where no word is in two of the texts, so that there is nothing to learn from them."""
        counter = _counter(min_df=2, max_features=_MOST_WORDS)
        try:
            counts = counter.fit_transform(texts)
        except ValueError:
            return None
        holding = counts.getnnz(axis=0)
        rarities = np.log1p((len(texts) - holding + 0.5) / (holding + 0.5))
        usual_length = float(counts.sum() / len(texts))
        dimensions = min(_DIMENSIONS, *counts.shape, max(8, len(texts) // _TEXTS_A_DIMENSION))
        axes = randomized_svd(bm25(counts, rarities, usual_length), dimensions, n_iter=2, random_state=0)[2]
        return cls(counter.get_feature_names_out().astype(str), rarities, usual_length, axes.T.astype(np.float32, "C"))

    def vectors(self, images: Images) -> np.ndarray:
        """(images, dimensions): zeros where no known word is said, and otherwise values of about unit size."""
        vectors = bm25(self._counter.transform(images.texts), self.rarities, self.usual_length) @ self.axes
        return vectors / (np.sqrt(np.square(vectors).mean(axis=1, keepdims=True)) + 1e-6)

    @cached_property
    def _counter(self) -> CountVectorizer:
        return _counter(vocabulary=self.words.tolist()).fit([])


def _counter(**options: object) -> CountVectorizer:
    return CountVectorizer(preprocessor=lambda text: searchable(text).casefold(), token_pattern=_WORD, **options)
