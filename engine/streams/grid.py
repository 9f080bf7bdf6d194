"""The paper's 5×5 tessellation."""

import cv2
import numpy as np

SIDE = 5
CELLS = SIDE * SIDE


def cell_means(image: np.ndarray) -> np.ndarray:
    """(cells, channels), row by row, of a float32 image."""
    return cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA).reshape(CELLS, -1)
