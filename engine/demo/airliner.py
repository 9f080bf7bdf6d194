"""An airliner in side view, 100 units long and facing right, with its main wheels on the origin."""

import numpy as np

from shotseek.engine.demo.props import subject_sheet
from shotseek.engine.demo.script import Scene
from shotseek.engine.demo.sheet import Sheet, Sprite, ellipse, mix, rounded

_WHITE, _SHADE, _METAL, _DARK = "#fbfcfd", "#ccd4de", "#a6b0bd", "#28313f"
_FUSELAGE = [
    *[(-47, -15.8)] * 2,
    *[(-30, -17), (-20, -17), (36, -17), (44, -17), (48.5, -14), (54, -11.2), (52, -8.2), (43, -6.8), (34, -6.8)],
    *[(-12, -6.8), (-22, -7), (-36, -11)],
    *[(-47, -14.2)] * 2,
]


def paint_airframe(scene: Scene) -> Sprite:
    main, accent = scene.colours
    sheet = subject_sheet(scene, (-52, -37, 56, 1))
    sheet.shape([(12, -15), (-7, -22.5), (-10.5, -22.5), (-2, -15)], _METAL)
    sheet.shape([(-7, -22.4), (-10.5, -26), (-12, -26), (-10.5, -22.4)], main)
    with sheet.filled([(-21, -16.5), (-27, -18.6), (-41.5, -35), (-47, -35), (-42, -15.5)], main):
        sheet.shape(_swoosh(0), accent)
        sheet.shape(_swoosh(-4.2), _WHITE)
        sheet.shape(_swoosh(-5.6), main)
    with sheet.filled(rounded(_FUSELAGE), _WHITE):
        sheet.box((-50, -10.6, 56, 0), mix(_WHITE, _SHADE, 0.5))
        sheet.box((-50, -8.6, 56, 0), _SHADE)
        sheet.shape([(-50, -18), (-28, -18), (-19, -6), (-50, -6)], main)
        sheet.shape([(-28, -18), (-26, -18), (-17, -6), (-19, -6)], accent)
        sheet.box((-22, -11.1, 56, -10.3), main)
        sheet.shape([(44, -14.9), (49, -14.9), (51, -13), (44.8, -13.1)], _DARK)
    for x in np.arange(-18, 37, 2.3):
        lit = scene.light.lamps
        sheet.shape(ellipse(x, -13.4, 0.55, 0.75), "#ffe9ad" if lit else "#3d4f68", glowing=lit)
    for x in (-21.8, 39):
        sheet.line([(x, -11.4), (x, -15.3), (x + 1.9, -15.3), (x + 1.9, -11.4)], 0.25, _METAL)
    sheet.shape([(-35, -14.8), (-47.5, -11.6), (-51, -11.6), (-44, -14.8)], _SHADE)
    _near_wing(sheet, main)
    return sheet.sprite()


def _swoosh(down: float) -> np.ndarray:
    return np.add(rounded([(-52, -20), (-40, -20), (-30, -29), (-30, -40), (-56, -40)]), (0, down))


def _near_wing(sheet: Sheet, colour: str) -> None:
    sheet.shape([(15, -6), (11, -9.5), (5, -8), (7, -5)], _METAL)
    nacelle = [(19, -7.6)] * 2 + [(13, -8), (8, -6.8), (8, -3.2), (13, -1.8)] + [(19, -2.2)] * 2
    sheet.shape([(9, -6.3), (5, -5), (9, -3.6)], "#59626f")
    with sheet.filled(rounded(nacelle), colour):
        sheet.box((6, -3.8, 20, 0), mix(colour, _DARK, 0.25))
        sheet.box((17.8, -9, 20, 0), _SHADE)
    sheet.shape(ellipse(19, -4.9, 0.6, 2.4), _DARK)
    sheet.shape([(14, -9), (-10, -3.6), (-14.5, -3.6), (-5, -7.2), (-5, -9)], "#8c97a6")
    sheet.shape([(14, -9.2), (9, -10), (-5, -9.3), (-4.5, -7.9), (-14.3, -4.2), (-10, -4.2)], "#dde3ea")
    sheet.shape([(-10, -4), (-14.5, -9), (-16, -9), (-14.5, -3.7)], colour)


def paint_gear(scene: Scene) -> Sprite:
    sheet = subject_sheet(scene, (-6, -10, 44, 1))
    for x in (0.0, 40.0):
        sheet.line([(x, -9), (x, -1.8)], 0.8, "#8d96a2")
    sheet.line([(40, -3.5), (42.5, -8)], 0.4, "#8d96a2")
    for x, radius in ((-1.9, 1.8), (1.9, 1.8), (40, 1.5)):
        sheet.disc(x, -radius, radius, "#1d222b")
        sheet.disc(x, -radius, 0.42 * radius, _SHADE)
    return sheet.sprite()
