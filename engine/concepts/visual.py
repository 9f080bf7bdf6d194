"""Block features as the systems see them."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.concepts.images import Images
from shotseek.engine.concepts.settings import ALL_FEATURES
from shotseek.engine.streams.blocks import COLUMNS, DIMENSIONS, PARTS, ROWS

_SAMPLE_IMAGES = 2000
_NOISE = 0.02  # a variance, of standardised values: an axis with less is not magnified
_LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Decorrelation:
    """PCA that keeps every axis, and gives each about unit variance."""

    centre: np.ndarray  # (DIMENSIONS,)
    axes: np.ndarray  # (DIMENSIONS, kept)
    spreads: np.ndarray  # (kept,): along each axis, before it was scaled

    @classmethod
    def of(cls, blocks: np.ndarray, features: str) -> "Decorrelation":
        """As in the paper, all three parts share one PCA, and in a subset each has its own."""
        sample = blocks[:: 1 + len(blocks) // _SAMPLE_IMAGES].reshape(-1, DIMENSIONS).astype(np.float64)
        centre, scale = sample.mean(axis=0), np.maximum(sample.std(axis=0), _LEAST_SPREAD)
        covariance = np.cov(((sample - centre) / scale).T)
        axes, spreads = [], []
        for part in [slice(None)] if features == ALL_FEATURES else [PARTS[letter] for letter in features]:
            variances, vectors = np.linalg.eigh(covariance[part, part])
            spreads.append(np.sqrt(variances + _NOISE))
            axes.append(np.eye(DIMENSIONS)[:, part] @ vectors / spreads[-1] / scale[:, None])
        return cls(*(each.astype(np.float32) for each in (centre, np.hstack(axes), np.concatenate(spreads))))

    def __call__(self, blocks: np.ndarray) -> np.ndarray:
        """(images, BLOCKS, kept) float32"""
        return ((blocks - self.centre).reshape(-1, DIMENSIONS) @ self.axes).reshape(*blocks.shape[:2], -1)


@dataclass(frozen=True)
class BandMeans:
    """One vector an image: its blocks' means at the top, middle and bottom and all over, and their spread."""

    decorrelation: Decorrelation

    def vectors(self, images: Images) -> np.ndarray:
        values = self.decorrelation(images.blocks) * np.sqrt(self.decorrelation.spreads)  # half whitened
        grid = values.reshape(len(images), ROWS, COLUMNS, -1)
        regions = [region.mean(axis=(1, 2)) for region in (grid[:, :2], grid[:, 1:4, 2:5], grid[:, 3:])]
        return np.hstack([*regions, 1.5 * values.mean(axis=1), 2 * values.std(axis=1)])
