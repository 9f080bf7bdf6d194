"""The frontal-face flag."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from cv2.data import haarcascades


@cache
def _cascade() -> cv2.CascadeClassifier:
    return cv2.CascadeClassifier(str(Path(haarcascades, "haarcascade_frontalface_alt2.xml")))


def has_frontal_face(picture: np.ndarray) -> bool:
    """Finds faces from about a tenth of the picture's height."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return len(_cascade().detectMultiScale(grey, scaleFactor=1.2, minNeighbors=5, minSize=(24, 24))) > 0
