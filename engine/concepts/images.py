"""What a concept system is shown, and what it learns from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from shotseek.engine.parallel import in_threads

CHUNK = 128  # images that are scored together


@dataclass(frozen=True)
class Images:
    """Keyframes, each with its shot's words and its video's source."""

    blocks: np.ndarray  # (images, BLOCKS, DIMENSIONS) float16
    texts: np.ndarray  # (images,) of str objects; empty where nothing is said
    sources: np.ndarray  # (images,) of str objects
    looks: np.ndarray | None = None  # (images, dimensions): embeddings, or zeros for one that has none

    def __len__(self) -> int:
        return len(self.blocks)

    def __getitem__(self, which: slice | np.ndarray) -> "Images":
        looks = None if self.looks is None else self.looks[which]
        return Images(self.blocks[which], self.texts[which], self.sources[which], looks)


@dataclass(frozen=True)
class Labelled:
    """Images of labelled ranges, and unlabelled ones that stand in for the rest of the library."""

    images: Images
    truth: np.ndarray  # (images, concepts) bool
    known: np.ndarray  # (images,): False for a stand-in, which may show any concept
    ranges: np.ndarray  # (images,): rising numbers, shared by the keyframes of one range
    groups: np.ndarray  # (images,): numbers shared by images that must be held out together

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, which: np.ndarray) -> "Labelled":
        parts = (self.truth, self.known, self.ranges, self.groups)
        return Labelled(self.images[which], *(part[which] for part in parts))

    @property
    def costs(self) -> np.ndarray:
        """What an error on each image costs a classifier."""
        return np.where(self.known, 1, 0.2)

    @property
    def range_firsts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.ranges, prepend=-1))


class ImageScorer(Protocol):
    def scores(self, images: Images) -> np.ndarray:
        """(images, concepts), from about 0 to about 1."""


def scores_in_chunks(score: Callable[[Images], np.ndarray], images: Images, check: Callable[[], None]) -> np.ndarray:
    """On all cores. `check` may raise to stop it."""
    parts = []
    for part in in_threads(score, (images[first : first + CHUNK] for first in range(0, len(images), CHUNK))):
        check()
        parts.append(part)
    return np.concatenate(parts)
