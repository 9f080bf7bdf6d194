"""Block features: colour, edges and texture in a 5×7 grid over one picture."""

import math

import cv2
import numpy as np

from shotseek.engine.streams.material import Material
from shotseek.engine.streams.stream import Part, Rate, Source, Stream

ROWS, COLUMNS = 5, 7
BLOCKS = ROWS * COLUMNS
PARTS = {"C": slice(0, 24), "E": slice(24, 48), "T": slice(48, 80)}
DIMENSIONS = 80
TIMES = Part("block-times", Rate.KEYFRAME, dtype=np.dtype("<i8"))

_PIXELS = 196 * 140
_DIRECTIONS = 8
_EDGE_SCALES = (0.6, 1.5, 3.5)  # pixels
_BAND_SCALES = (0.7, 1.4, 2.8, 5.6)
_PATTERN_RADII = (1, 3)
_PATTERN_STEP = 1.0  # of lightness, from 0 to 100: a smaller difference is noise
_AROUND = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))

# A ring of eight neighbours is known by how many are brighter, if those are one run, and otherwise as mixed.
_PATTERNS = np.array(
    [code.bit_count() if (code ^ (code >> 1 | (code & 1) << 7)).bit_count() <= 2 else 9 for code in range(256)]
)


def describe_blocks(picture: np.ndarray) -> np.ndarray:
    """From BGR to (BLOCKS, DIMENSIONS), row by row. Every picture is first brought to the same area."""
    height, width = picture.shape[:2]
    scale = math.sqrt(_PIXELS / (width * height))
    across, down = (
        2 * count * min(max(round(side * scale / count / 2), 4), 48)
        for side, count in ((width, COLUMNS), (height, ROWS))
    )
    small = cv2.resize(picture, (across, down), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    lab = cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_BGR2Lab)
    lightness = np.ascontiguousarray(lab[..., 0])
    block_of = (np.arange(down) * ROWS // down)[:, None] * COLUMNS + np.arange(across) * COLUMNS // across
    return np.hstack([*_colour(lab), *_edges(lightness, block_of), *_texture(lab, lightness, block_of)])


def _means(values: np.ndarray, split: int = 1) -> np.ndarray:
    return cv2.resize(values, (COLUMNS * split, ROWS * split), interpolation=cv2.INTER_AREA)


def _histograms(block_of: np.ndarray, bins: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    sums = np.bincount((block_of * count + bins).ravel(), None if weights is None else weights.ravel(), BLOCKS * count)
    return sums.reshape(BLOCKS, count) * (BLOCKS / block_of.size)


def _colour(lab: np.ndarray) -> list[np.ndarray]:
    """Each channel's first three moments, the channels' correlations, and how the means lean across the block."""
    mean = _means(lab)
    centred = lab - cv2.resize(mean, lab.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    squares = centred * centred
    spread = np.sqrt(_means(squares)) + 0.5
    skew = _means(squares * centred) / spread**3
    correlation = _means(centred * centred[..., [1, 2, 0]]) / (spread * spread[..., [1, 2, 0]])
    quarters = _means(centred, 2).reshape(ROWS, 2, COLUMNS, 2, 3)
    down, across = np.diff(quarters.mean(axis=3), axis=1)[:, 0], np.diff(quarters.mean(axis=1), axis=2)[:, :, 0]
    chroma = cv2.magnitude(np.ascontiguousarray(lab[..., 1]), np.ascontiguousarray(lab[..., 2])) + 2
    hue = _means(np.dstack([np.log(chroma), lab[..., 1] / chroma, lab[..., 2] / chroma]))
    moments = mean / 20, np.log(spread), np.arcsinh(skew), correlation
    leanings = np.arcsinh(down / 2), np.arcsinh(np.abs(across) / 2)
    return [part.reshape(BLOCKS, 3) for part in (*moments, *leanings, hue, np.arcsinh(_extremes(lab, mean)))]


def _extremes(lab: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """How far the darkest and the lightest pixel lie from the mean, and the reddest."""
    blocks = lab.reshape(ROWS, len(lab) // ROWS, COLUMNS, -1, 3)
    highest = blocks.max(axis=1).max(axis=2) - mean
    return np.dstack([mean[..., 0] - blocks[..., 0].min(axis=(1, 3)), highest[..., 0], highest[..., 1]]) / 4


def _edges(lightness: np.ndarray, block_of: np.ndarray) -> list[np.ndarray]:
    """At each scale, the shares of the gradient's strength by orientation."""
    parts = []
    for scale in _EDGE_SCALES:
        smooth = cv2.GaussianBlur(lightness, (0, 0), scale)
        across, down = (cv2.Scharr(smooth, -1, *order, scale=scale / 32) for order in ((1, 0), (0, 1)))
        strength, angle = cv2.cartToPolar(across, down)
        place = angle * (_DIRECTIONS / np.pi)
        lower = place.astype(np.intp)
        upper = (place - lower) * strength
        sums = _histograms(block_of, lower % _DIRECTIONS, _DIRECTIONS, strength - upper)
        sums += np.roll(_histograms(block_of, lower % _DIRECTIONS, _DIRECTIONS, upper), 1, axis=1)
        parts.append(np.sqrt(sums / (sums.sum(axis=1, keepdims=True) + 0.3)))
    return parts


def _texture(lab: np.ndarray, lightness: np.ndarray, block_of: np.ndarray) -> list[np.ndarray]:
    """Each channel's energy in four octaves, and local binary patterns at two radii."""
    parts, finer = [], lab
    for scale in _BAND_SCALES:
        coarser = cv2.GaussianBlur(lab, (0, 0), scale)
        parts.append(np.log(_means(cv2.absdiff(finer, coarser)) + 0.05).reshape(BLOCKS, 3))
        finer = coarser
    height, width = lightness.shape
    for radius in _PATTERN_RADII:
        smooth = cv2.GaussianBlur(lightness, (0, 0), radius / 3)
        padded, level = np.pad(smooth, radius, "reflect"), smooth + _PATTERN_STEP
        codes = np.zeros(lightness.shape, np.uint8)
        for bit, (down, across) in enumerate(_AROUND):
            brighter = padded[radius * (1 + down) :, radius * (1 + across) :][:height, :width] > level
            codes |= brighter.view(np.uint8) << bit
        parts.append(np.sqrt(_histograms(block_of, _PATTERNS[codes], 10)))
    return parts


def compute(material: Material) -> dict[str, np.ndarray]:
    described = [describe_blocks(sample.picture) for sample in material.described]
    times = [sample.time for sample in material.described]
    return {"blocks": np.reshape(described, (-1, BLOCKS, DIMENSIONS)), TIMES.name: np.array(times)}


STREAM = Stream(
    name="blocks",
    version=1,
    source=Source.PICTURES,
    rate=Rate.KEYFRAME,
    shape=(BLOCKS, DIMENSIONS),
    compute=compute,
    companions=(TIMES,),
)
