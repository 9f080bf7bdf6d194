"""The paper's colour stream: mean Munsell hue, value and chroma in a 5×5 grid."""

import numpy as np

from shotseek.engine.media.geometry import resized
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.grid import CELLS, cell_means
from shotseek.engine.streams.stream import Rate, Share, Source, Stream

DIMENSIONS = 3 * CELLS
_FRAMES = 3
_SIZE = (40, 30)

# The Miyahara-Yoshida transform's X, Y and Z from R, G and B, with its white point folded in.
_TO_XYZ = np.array([[0.608, 0.174, 0.200], [0.299, 0.587, 0.114], [0.0, 0.066, 1.112]])
_TO_XYZ = (_TO_XYZ * [[1.020], [1.0], [0.847]]).astype(np.float32)


def compute(movement: Movement) -> np.ndarray:
    """(steps, 75): hue, value and chroma of each cell in turn."""
    small = np.stack([resized(sample.picture, _SIZE) for sample in movement.piece.samples])
    cells = np.array([cell_means(image) for image in _munsell(small[..., ::-1].astype(np.float32) / 255)])
    along, across, value, chroma = np.moveaxis(cells, -1, 0)
    # Hue is an angle, so its mean is the direction of the mean vector. Greys hardly pull on it.
    return np.stack([np.arctan2(across, along), value, chroma], axis=-1).reshape(len(cells), DIMENSIONS)


def _munsell(rgb: np.ndarray) -> np.ndarray:
    """(..., 4): the hue's vector (S1, S2), the value and the chroma."""
    x, value, z = np.moveaxis(11.6 * np.cbrt(rgb @ _TO_XYZ.T) - 1.6, -1, 0)
    m1, m2 = x - value, 0.4 * (z - value)
    theta = np.arctan2(m2, m1)
    s1, s2 = (8.88 + 0.966 * np.cos(theta)) * m1, (8.025 + 2.558 * np.sin(theta)) * m2
    return np.stack([s1, s2, value, np.hypot(s1, s2)], axis=-1)


def observed_steps(position: np.ndarray, length: np.ndarray) -> np.ndarray:
    """The HMM sees three frames at equal intervals, stretched to the shot's length."""
    third = position * _FRAMES // length
    return (2 * third + 1) * length // (2 * _FRAMES)


def summarise(steps: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The baselines see the middle frame."""
    return steps[(bounds[:-1] + bounds[1:]) // 2]


def as_points(steps: np.ndarray) -> np.ndarray:
    """An angle cannot be averaged, so hue and chroma become a point in the colour wheel."""
    hue, value, chroma = (steps[:, part::3] for part in range(3))
    return np.hstack([value, chroma * np.cos(hue), chroma * np.sin(hue)])


STREAM = Stream(
    name="colour",
    version=1,
    source=Source.PICTURES,
    rate=Rate.STEP,
    shape=(DIMENSIONS,),
    compute=compute,
    shares=(Share("scene", 0.1, "colour and texture all over", in_takes=0.06),),
    seen=as_points,
    least_spread=1.0,
    of_looks=True,
    by_direction=True,
    observed_steps=observed_steps,
    summarise=summarise,
)
