"""Making deep, transparent and many-channelled pictures visible on an ordinary screen."""

from collections.abc import Sequence
from typing import NamedTuple

import av
import numpy as np

from shotseek.engine.media.tone import HLG, PQ

_BACKDROP = 128  # behind what is transparent: black drawings and white ones both show on it
_FAINT = 0.25  # of the format's range: a picture that spans less is stretched
_OUTLIERS = 0.001  # at each end, such as a sensor's hot pixels
_SAMPLED_SIDE = 500
_PIXELS_AT_ONCE = 1 << 20
_PAIR = ((0, 1, 0), (1, 0, 1))  # green and magenta
HUES = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 0))


class Pixels(NamedTuple):
    values: np.ndarray  # (height, width, channels), of any type
    alpha: np.ndarray | None = None  # (height, width)
    rgb: bool = False  # or else each channel is a measurement of its own

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "Pixels | None":
        """None for an ordinary frame."""
        form = frame.format
        deep = max(each.bits for each in form.components) > 8 and frame.color_trc not in (PQ, HLG)
        if not (deep or form.has_palette or any(each.is_alpha for each in form.components)):
            return None
        if form.name in ("gray16le", "gray16be"):
            return cls(frame.to_ndarray()[..., None])
        rgba = frame.to_ndarray(format="rgba64le" if deep else "rgba", threads=1)
        return cls(rgba[..., :3], rgba[..., 3], rgb=True)

    @property
    def is_transparent(self) -> bool:
        """An alpha of nothing but zeros is a channel that was never filled in."""
        return self.alpha is not None and self.alpha.min() < 0.99 * _full(self.alpha) and bool(self.alpha.any())


class Levels:
    """One video's black and white. They are the same for all its frames, or it would flicker."""

    def __init__(self) -> None:
        self.first: av.VideoFrame | None = None  # as it was decoded
        self._range: np.ndarray | None = None  # (2, channels)

    def measure(self, pictures: Sequence[np.ndarray], *, rgb: bool) -> None:
        """From the `sample`s of some frames."""
        values = np.concatenate(pictures)
        ranges = [_range(each) for each in ([values] if rgb else values.T)]
        self._range = np.array(ranges).T

    def shown(self, picture: av.VideoFrame | Pixels) -> av.VideoFrame:
        if isinstance(picture, Pixels):
            return self._frame(picture)
        self.first = self.first or picture
        pixels = Pixels.of(picture)
        if pixels is None or (self._is_natural(pixels) and not pixels.is_transparent):
            return picture
        frame = self._frame(pixels)
        frame.pts, frame.duration = picture.pts, picture.duration
        return frame

    def _limits(self, pixels: Pixels) -> np.ndarray:
        if pixels.values.dtype == np.uint8:
            return np.array([[0], [255]])
        if self._range is None or self._range.shape[1] not in (1, pixels.values.shape[2]):
            self.measure([sample(pixels)], rgb=pixels.rgb)
        assert self._range is not None
        return self._range

    def _is_natural(self, pixels: Pixels) -> bool:
        return bool(np.equal(self._limits(pixels).T, (0, _full(pixels.values))).all())

    def _frame(self, pixels: Pixels) -> av.VideoFrame:
        values, transparent = pixels.values, pixels.is_transparent
        height, width, channels = values.shape
        form = {"uint8": "rgb24", "uint16": "rgb48le"}.get(values.dtype.name)
        if form and channels == 3 and not transparent and self._is_natural(pixels):
            return av.VideoFrame.from_ndarray(np.ascontiguousarray(values), form)
        low, high = self._limits(pixels)
        shown, step = np.empty((height, width, 3), np.uint8), max(1, _PIXELS_AT_ONCE // width)
        for rows in (slice(top, top + step) for top in range(0, height, step)):
            part = _coloured(np.nan_to_num(((values[rows] - low) * (255 / (high - low))).clip(0, 255)))
            if transparent and pixels.alpha is not None:
                cover = np.nan_to_num(pixels.alpha[rows, :, None] / _full(pixels.alpha)).clip(0, 1)
                part = _BACKDROP + (part - _BACKDROP) * cover
            shown[rows] = part + 0.5
        return av.VideoFrame.from_ndarray(shown, "rgb24")


def sample(pixels: Pixels) -> np.ndarray:
    """(some pixels, channels), with the darkest and the brightest among them."""
    values = pixels.values
    step = max(1, max(values.shape[:2]) // _SAMPLED_SIDE)
    extremes = [each.reduce(values, axis=(0, 1)) for each in (np.fmin, np.fmax)]
    return np.vstack([values[::step, ::step].reshape(-1, values.shape[2]), *extremes])


def _range(values: np.ndarray) -> tuple[float, float]:
    """The format's own, where the picture makes fair use of it."""
    full, finite = _full(values), values[np.isfinite(values)].astype(float)
    if not finite.size:
        return 0, full
    low, high = np.quantile(finite, [_OUTLIERS, 1 - _OUTLIERS])
    if low == high:
        low, high = finite.min(), finite.max()
    if low == high or (low > -0.05 * full and high < 1.05 * full and high - low >= _FAINT * full):
        return 0, full
    return low, high


def _full(values: np.ndarray) -> float:
    return float(np.iinfo(values.dtype).max) if values.dtype.kind in "iu" else 1.0


def _coloured(values: np.ndarray) -> np.ndarray:
    """One channel is grey and three are RGB. Other numbers of them each get a hue."""
    channels = values.shape[2]
    if channels in (1, 3):
        return values
    hues = _PAIR if channels == 2 else HUES
    shown = np.zeros((*values.shape[:2], 3))
    for channel in range(channels):
        np.maximum(shown, values[..., channel, None] * hues[channel % len(hues)], out=shown)
    return shown
