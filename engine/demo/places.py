"""Where scenes are set: the ground, and the skyline that stands on its far edge. The horizon is at y = 0."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from shotseek.engine.demo.script import Light, Scene
from shotseek.engine.demo.sheet import Colour, Sheet, Sprite, ellipse, mix, rounded
from shotseek.engine.demo.sky import mottle
from shotseek.engine.demo.stage import BOTTOM, LANE, LEFT, RIGHT, WIDTH

Painter = Callable[[Sheet, Light, np.random.Generator], None]

_DEPTH = 220  # from the horizon to the nearest ground that any scene shows
_LAMP = "#ffdf94"
_MARKING = "#eceee9"


@dataclass(frozen=True)
class Place:
    ground: Painter
    skyline: Painter
    hills: float  # their height

    def paint_ground(self, scene: Scene, random: np.random.Generator) -> Sprite:
        """Opaque."""
        sheet = Sheet((LEFT, 0, RIGHT, BOTTOM - scene.horizon), tint=scene.light.tint, oversampling=2)
        self.ground(sheet, scene.light, random)
        ground = sheet.sprite()
        shape = ground.pixels.shape
        grain = 128 + 2.2 * mottle(shape, 40, 4, random) + 1.8 * mottle(shape, 5, 1.6, random)
        shading = cv2.cvtColor(grain.astype(np.uint8), cv2.COLOR_GRAY2RGBA)
        return Sprite(cv2.multiply(ground.pixels, shading, scale=1 / 128), ground.to_stage)

    def paint_skyline(self, scene: Scene, random: np.random.Generator) -> Sprite:
        sheet = Sheet((LEFT, -62, RIGHT, 6), tint=scene.light.tint, oversampling=2)
        self.skyline(sheet, scene.light, random)
        return sheet.sprite()


def _band(sheet: Sheet, top: float, bottom: float, colour: Colour) -> None:
    sheet.box((LEFT, top, RIGHT, bottom), colour)


def _patch(sheet: Sheet, x: float, length: float, top: float, bottom: float, colour: Colour) -> None:
    """A rectangle lying on the ground, in perspective. `x` and `length` are as at the subject's distance."""
    corners = [(x, top), (x + length, top), (x + length, bottom), (x, bottom)]
    sheet.shape([(WIDTH / 2 + (x - WIDTH / 2) * (y + LANE) / (2 * LANE), y) for x, y in corners], colour)


def _grass(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    far, near = mix("#a5bd78", light.horizon, 0.2), mix("#4c8548", "#7f8f45", random.uniform(0, 0.6))
    for number, top in enumerate(_DEPTH * np.linspace(0, 1, 14, endpoint=False) ** 1.8):
        _band(sheet, top, _DEPTH, mix(far, near, min(1, number / 11) - 0.06 * (number % 2)))
    for x, y in random.uniform((LEFT, LANE + 36), (RIGHT, _DEPTH), (130, 2)):
        blade = y / 36
        tuft = [(x - blade, y - blade), (x, y), (x + 0.2 * blade, y - 1.5 * blade), (x + 1, y), (x + blade, y - blade)]
        sheet.line(tuft, 0.8, mix(near, "#2c5c38", 0.45))


def _meadow(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    _grass(sheet, light, random)
    for x in range(-500, 1100, 190):
        crop = mix("#d8c670", "#7ca55c", random.uniform())
        _patch(sheet, x, 184, 5, random.uniform(14, 26), mix(crop, light.horizon, 0.12))
    for x, y in random.uniform((LEFT, LANE), (RIGHT, _DEPTH), (150, 2)):
        sheet.disc(x, y, y / 90, "#f6f0d8" if x % 2 < 1 else "#f0cb55")


def _runway(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    _grass(sheet, light, random)
    far, near = LANE - 19, LANE + 25
    _band(sheet, 3, 12, "#a9adae")
    _patch(sheet, random.uniform(60, 520), 80, 12, far, "#8b9095")
    _band(sheet, far - 3, near + 4, "#8b9095")
    _band(sheet, far, near, "#555b65")
    for x, y in random.uniform((LEFT, LANE - 9), (RIGHT, LANE + 11), (26, 2)):
        sheet.shape(ellipse(x, y, 55, 0.5), "#484d57")
    _band(sheet, far + 1.5, far + 2.2, _MARKING)
    _band(sheet, near - 3.2, near - 2, _MARKING)
    start = random.uniform(-40, 60)
    for y in (far + 5, far + 9, far + 13, near - 19, near - 13.5, near - 8):
        _patch(sheet, start, 76, y, y + y / 30, _MARKING)
    for x in np.arange(start + 110, RIGHT, 84):
        _patch(sheet, x, 44, LANE + 1, LANE + 2.6, _MARKING)
    for y, spacing in ((far - 3, 58), (near + 6, 84)):
        for x in range(LEFT, RIGHT, spacing):
            sheet.line([(x, y), (x, y - y / 26)], 0.8, "#3d434b")
            sheet.disc(x, y - y / 26, y / 55, _LAMP, glowing=light.lamps)


def _road(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    _meadow(sheet, light, random)
    _band(sheet, LANE - 25, LANE + 13, "#b3aa90")
    _band(sheet, LANE - 23, LANE + 10, "#565b63")
    for x in range(LEFT, RIGHT, 62):
        _patch(sheet, x, 30, LANE - 9, LANE - 7.8, _MARKING)
        sheet.box((x, LANE + 20, x + 3, LANE + 42), "#8a6c4c")
    for y in (LANE + 24, LANE + 32):
        _band(sheet, y, y + 2, "#a3825b")


def _railway(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    _meadow(sheet, light, random)
    _band(sheet, LANE - 5, LANE + 11, "#9c9488")
    for x in range(LEFT, RIGHT, 11):
        _patch(sheet, x, 4.5, LANE - 4, LANE + 4, "#5f4d3f")
    for y in (LANE - 3.5, LANE):
        _band(sheet, y, y + 1, "#d5d8dc")


def _sea(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    far, near = mix("#5aa5c4", light.horizon, 0.45), mix("#1c6391", light.zenith, 0.2)
    for top in range(0, _DEPTH, 2):
        _band(sheet, top, top + 2, mix(far, near, (top / _DEPTH) ** 0.55))
    for x, share in random.uniform((LEFT, 0.1), (RIGHT, 1), (420, 2)):
        water = mix(mix(far, near, share**1.1), light.horizon, random.uniform(0.12, 0.4))
        sheet.shape(ellipse(x, _DEPTH * share**2, 4 + 20 * share**2, 0.2 + share**2), water)


def _trees(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    for copse in random.uniform(LEFT, RIGHT, 13):
        for x in random.normal(copse, 17, 6):
            height = random.uniform(9, 23)
            leaves = mix(mix("#2f6049", "#5f8d52", random.uniform()), light.horizon, 0.16)
            sheet.line([(x, 3), (x, -height / 2)], 1, "#54493f")
            if random.uniform() < 0.3:
                sheet.shape([(x - height / 4, 1), (x, -1.2 * height), (x + height / 4, 1)], leaves)
            else:
                sheet.shape(ellipse(x, -height / 2, 0.42 * height, height / 2), leaves)


def _terminal(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    _trees(sheet, light, random)
    wall, roof = mix("#dde0e2", light.horizon, 0.25), mix("#7d8896", light.horizon, 0.2)
    glass = _LAMP if light.lamps else "#5f8fb0"
    left, length = random.uniform(20, 330), 10 * random.integers(14, 21)
    right = left + length
    sheet.box((left, -17, right, 4), wall)
    eaves = [(left - 7, -16)] * 2 + [(left + 0.3 * length, -29), (right - 30, -20)] + [(right + 7, -22)] * 2
    sheet.shape(rounded([*eaves, (right, -16), (right, -16)]), roof)
    for x in np.arange(left + 2, right - 6, 10):
        sheet.box((x, -13, x + 7, -6), glass, glowing=light.lamps)
        sheet.box((x, -3, x + 7, 0), roof)
    tower = right + random.uniform(25, 60)
    sheet.shape([(tower - 5, 4), (tower - 3, -38), (tower + 3, -38), (tower + 5, 4)], wall)
    sheet.shape([(tower - 8, -39), (tower - 10, -47), (tower + 10, -47), (tower + 8, -39)], glass, glowing=light.lamps)
    sheet.box((tower - 9, -39, tower + 9, -36), roof)
    sheet.box((tower - 11, -50, tower + 11, -47), roof)
    sheet.line([(tower, -50), (tower, -60)], 0.6, roof)
    for x in (left - 70, tower + 85):
        sheet.shape(rounded([(x - 30, 4)] * 2 + [(x - 30, -17), (x, -23), (x + 30, -17)] + [(x + 30, 4)] * 2), wall)
        sheet.box((x - 20, -10, x + 20, 4), roof)


def _farms(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    _trees(sheet, light, random)
    for x in random.uniform(0, WIDTH, 4):
        sheet.box((x - 11, -6, x + 11, 4), "#f0e8d8")
        sheet.shape([(x - 13, -6), (x - 8, -14), (x + 8, -14), (x + 13, -6)], "#b4614b")
        for window in (x - 7, x + 3):
            sheet.box((window, -3, window + 3.5, 0), _LAMP if light.lamps else "#566676", glowing=light.lamps)


def _lighthouse(sheet: Sheet, light: Light, random: np.random.Generator) -> None:
    x = random.uniform(60, 580)
    with sheet.filled([(x - 6, -4), (x - 3.5, -42), (x + 3.5, -42), (x + 6, -4)], "#f4f1ea"):
        for y in (-35, -21):
            sheet.box((x - 6, y, x + 6, y + 7), "#c9503f")
    sheet.box((x - 3, -48, x + 3, -42), _LAMP, glowing=True)
    sheet.shape([(x - 5, -48), (x, -54), (x + 5, -48)], "#39424e")
    rock = [(x - 62, 4)] * 2 + [(x - 36, -6), (x - 8, -13), (x + 22, -10), (x + 30, -2)] + [(x + 52, 4)] * 2
    sheet.shape(rounded(rock), mix("#4d5c5e", light.horizon, 0.15))


AIRFIELD = Place(_runway, _terminal, hills=58)
COAST = Place(_sea, _lighthouse, hills=24)
MEADOW = Place(_meadow, _farms, hills=85)
RAILWAY = Place(_railway, _trees, hills=105)
ROAD = Place(_road, _farms, hills=70)
