"""Sprites placed on a stage of 640×360 units, and the camera that turns them into a frame."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, radians, sin

import cv2
import numpy as np

from shotseek.engine.demo.script import Scene
from shotseek.engine.demo.sheet import Sprite

WIDTH, HEIGHT = 640, 360
LEFT, TOP, RIGHT, BOTTOM = -110, -50, 750, 410  # scenery reaches this far, so that the camera may move
LANE = 62  # from the horizon down to where the subject stands
HORIZON_PARALLAX = 0.4  # of the subject's

_PAN = 15.0  # units a second
_ZOOM = 0.015  # a second
_SHAKE = 1.3  # units


@dataclass(frozen=True)
class Placed:
    sprite: Sprite
    x: float = 0.0
    y: float = 0.0
    pitch: float = 0.0  # degrees, anticlockwise
    scale: tuple[float, float] = (1.0, 1.0)
    opacity: float = 1.0

    def to_stage(self) -> np.ndarray:
        along, up = cos(radians(self.pitch)), sin(radians(self.pitch))
        turned = np.array([[along, up, self.x], [-up, along, self.y], [0, 0, 1]])
        return turned @ np.diag([*self.scale, 1]) @ self.sprite.to_stage


Action = Callable[[float], list[Placed]]  # from seconds into the scene to what is seen, furthest first


class Camera:
    def __init__(self, scene: Scene, width: int, height: int, random: np.random.Generator) -> None:
        self._scene = scene
        self._frame_size = width, height
        self._hertz = random.uniform(0.7, 1.3, (2, 3)) * [0.3, 0.7, 1.5]
        self._phases = random.uniform(0, 2 * np.pi, (2, 3))

    def view(self, seconds: float, parallax: float, lean: float = 0.0) -> np.ndarray:
        """(3, 3): from the stage to pixels, for what a pan moves by `parallax + lean * y` of the subject."""
        move = self._scene.camera
        pan = _PAN * (seconds - self._scene.seconds / 2) if move == "pan" else 0.0
        sway = np.sin(2 * np.pi * self._hertz * seconds + self._phases) @ [1, 0.45, 0.15]
        across, down = _SHAKE * sway if move == "handheld" else (0.0, 0.0)
        width, height = self._frame_size
        zoom = width / WIDTH * (1 + _ZOOM * seconds if move == "zoom" else 1)
        facing = -1 if self._scene.leftward else 1
        centred = [[1, -pan * lean, across - pan * parallax - WIDTH / 2], [0, 1, down - HEIGHT / 2], [0, 0, 1]]
        return np.array([[facing * zoom, 0, width / 2], [0, zoom, height / 2], [0, 0, 1]]) @ centred


def cover(frame: np.ndarray, sprite: Sprite, to_frame: np.ndarray, rows: range) -> None:
    """Fill some of a frame's rows with an opaque sprite, which needs no blending."""
    matrix = to_frame[:2] - [[0, 0, 0], [0, 0, rows.start]]
    band = frame[rows.start : rows.stop]
    cv2.warpAffine(sprite.pixels, matrix, (frame.shape[1], len(rows)), band, borderMode=cv2.BORDER_REPLICATE)


def overlay(frame: np.ndarray, placed: Placed, view: np.ndarray) -> None:
    matrix = (view @ placed.to_stage())[:2]
    height, width = placed.sprite.pixels.shape[:2]
    corners = matrix @ [[-1, width, -1, width], [-1, -1, height, height], [1, 1, 1, 1]]
    left, top = np.maximum(corners.min(axis=1), 0).astype(int)
    right, bottom = np.minimum(corners.max(axis=1) + 1, frame.shape[1::-1]).astype(int)
    if right <= left or bottom <= top or placed.opacity <= 0:
        return
    matrix[:, 2] -= left, top
    patch = cv2.warpAffine(placed.sprite.pixels, matrix, (right - left, bottom - top))
    if placed.opacity < 1:
        patch = cv2.convertScaleAbs(patch, alpha=placed.opacity)
    clear = cv2.bitwise_not(cv2.extractChannel(patch, 3))
    behind = frame[top:bottom, left:right]
    cv2.add(cv2.multiply(behind, cv2.cvtColor(clear, cv2.COLOR_GRAY2RGBA), scale=1 / 255), patch, behind)
