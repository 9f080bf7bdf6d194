"""HDR pictures brought to an ordinary screen. Shown as they are coded, they look washed out."""

from functools import cache

import cv2
import numpy as np

PQ, HLG = 16, 18  # transfer characteristics, as ITU-T H.273 numbers them
_WHITE_NITS = 203  # the reference white of ITU-R BT.2408
_KNEE = 0.6  # of white; above it, highlights are rolled off
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


def tone_mapped(picture: np.ndarray, transfer: int) -> np.ndarray:
    """From 8-bit BGR in BT.2020 to 8-bit BGR in BT.709."""
    light = cv2.transform(cv2.LUT(picture, _linear_light(transfer)), _BT2020_TO_BT709[::-1, ::-1].copy())
    return cv2.convertScaleAbs(cv2.sqrt(np.clip(light, 0, 1)), alpha=255)


@cache
def _linear_light(transfer: int) -> np.ndarray:
    """For each code, light from 0 to 1. It is bent so that a square root finishes a gamma of 2.2."""
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = nits / _WHITE_NITS
    over = np.maximum(light - _KNEE, 0) / (1 - _KNEE)
    return ((np.minimum(light, _KNEE) + (1 - _KNEE) * over / (1 + over)) ** (2 / 2.2)).astype(np.float32)
