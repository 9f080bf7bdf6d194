"""The other subjects. Each is drawn 100 units long, facing right, and stands on the origin unless it flies."""

import numpy as np

from shotseek.engine.demo.script import Scene
from shotseek.engine.demo.sheet import Box, Colour, Sheet, Sprite, ellipse, mix, rounded

_WHITE, _DARK, _GLASS = "#f8f6f0", "#242b36", "#a9cfe2"


def subject_sheet(scene: Scene, box: Box) -> Sheet:
    """Lit more brightly than the scenery, so that a subject stands out even in a thumbnail at dusk."""
    return Sheet(box, size=scene.size / 100, tint=mix(scene.light.tint, "#fff6ec", 0.65))


def paint_shadow(length: float) -> Sprite:
    sheet = Sheet((-58, -9, 58, 9), size=length / 100, oversampling=1)
    sheet.shape(ellipse(0, 0, 50, 2.6), "#101622")
    return sheet.sprite(blur=1.2)


def paint_smoke(scene: Scene) -> Sprite:
    sheet = subject_sheet(scene, (-16, -11, 12, 4))
    for x, radius in ((-8, 3.4), (-3, 3), (1, 2.2), (4, 1.5)):
        sheet.disc(x, -radius, radius, _WHITE)
    return sheet.sprite(blur=1.1)


def paint_car(scene: Scene, colour: Colour) -> Sprite:
    sheet = subject_sheet(scene, (-53, -40, 53, 2))
    body = [(-50, -7)] * 2 + [(-51, -22), (-42, -24), (-33, -37), (-18, -38), (10, -37), (24, -24), (42, -22)]
    with sheet.filled(rounded([*body, (51, -17), (50, -7), (50, -7)]), colour):
        sheet.box((-52, -11, 52, 0), mix(colour, _DARK, 0.3))
        sheet.box((44, -19, 52, -15.5), "#ffeeb8", glowing=True)
        sheet.box((-52, -20, -46, -16), "#e2483a", glowing=True)
    sheet.shape([(-35, -24), (-28, -33.5), (-12, -34.5), (-12, -24)], _GLASS)
    sheet.shape([(-9, -24), (-9, -34.5), (5, -33.5), (18, -24)], _GLASS)
    for x in (-29, 30):
        sheet.disc(x, -8.5, 8.5, _DARK)
        sheet.disc(x, -8.5, 4.4, "#c5cbd3")
    return sheet.sprite()


def paint_carriage(scene: Scene, *, leading: bool) -> Sprite:
    main, accent = scene.colours
    sheet = subject_sheet(scene, (-53, -27, 53, 1))
    sheet.box((-52, -20, -46, -6), _DARK)
    for x in (-38, -30, 26, 34):
        sheet.disc(x, -3, 3, _DARK)
    front = [(18, -24), (34, -23), (53, -8), (49, -4)] if leading else [(46, -24), (49, -24), (49, -21), (49, -4)]
    with sheet.filled(rounded([(-49, -4)] * 2 + [(-49, -21), (-49, -24), (-46, -24), *front, (44, -4)]), _WHITE):
        sheet.box((-50, -11, 53, -3), main)
        sheet.box((-50, -12.2, 53, -11), accent)
        sheet.box((-50, -25, 53, -22.3), "#aeb6c0")
        if leading:
            sheet.shape([(29, -20), (46, -20), (50, -14.5), (33, -14.5)], _DARK)
    for x in range(-43, 20 if leading else 40, 11):
        sheet.box((x, -19.5, x + 8, -14.5), "#ffe3a0" if scene.light.lamps else "#3d566e", glowing=scene.light.lamps)
    return sheet.sprite()


def paint_boat(scene: Scene) -> Sprite:
    main, accent = scene.colours
    sheet = subject_sheet(scene, (-66, -128, 56, 5))
    with sheet.filled(rounded([(2, -120)] * 2 + [(-26, -76)] + [(-42, -22)] * 2 + [(2, -22)] * 2), _WHITE):
        sheet.shape([(-50, -52), (4, -60), (4, -69), (-50, -61)], main)
    sheet.shape(rounded([(6, -110)] * 2 + [(38, -66)] + [(48, -17)] * 2 + [(24, -24)] + [(8, -20)] * 2), accent)
    sheet.line([(4, -12), (4, -124)], 1.5, "#6d5947")
    sheet.line([(4, -21), (-44, -21)], 1.5, "#6d5947")
    sheet.shape([(-22, -11), (-19, -17), (12, -17), (20, -11)], _WHITE)
    with sheet.filled([(-48, -11), (52, -14), (38, 1), (-42, 1)], main):
        sheet.line([(-48, -9), (52, -12)], 1.4, _WHITE)
    for x, length in ((-44, 20), (-6, 26), (32, 12)):
        sheet.shape(ellipse(x, 1.4, length, 1.3), "#dcecf2")
    return sheet.sprite()


def paint_balloon(scene: Scene) -> Sprite:
    sheet = subject_sheet(scene, (-54, -144, 54, 2))
    for side in (-1, 1):
        sheet.line([(11 * side, -27), (6 * side, -10)], 0.8, "#4d4238")
    envelope = rounded([(-11, -26)] * 2 + [(-54, -74), (-48, -130), (0, -146), (48, -130), (54, -74)] + [(11, -26)] * 2)
    with sheet.filled(envelope, scene.colours[0]):
        for width, colour in zip((0.8, 0.52, 0.18), (_WHITE, *scene.colours[::-1]), strict=True):
            sheet.shape(envelope * (width, 1), colour)
        sheet.box((-30, -34, 30, -25), mix(scene.colours[0], _DARK, 0.45))
    sheet.shape(ellipse(0, -21, 2, 4.5), "#ffc24d", glowing=True)
    sheet.shape([(-8, -11), (8, -11), (6.5, 0), (-6.5, 0)], "#96683f")
    return sheet.sprite()


def paint_ball(scene: Scene) -> Sprite:
    """About its centre, so that it can spin."""
    sheet = subject_sheet(scene, (-54, -54, 54, 54))
    with sheet.filled(ellipse(0, 0, 50, 50), _WHITE):
        for number, start in enumerate(np.linspace(0, 2 * np.pi, 4, endpoint=False)):
            rim = [(80 * np.cos(angle), 80 * np.sin(angle)) for angle in (start, start + 1)]
            sheet.shape([(0, 0), *rim], scene.colours[number % 2])
    sheet.disc(0, 0, 9, _WHITE)
    return sheet.sprite()


def paint_bird(scene: Scene, lift: float) -> Sprite:
    """`lift` runs from -1, with the wings down, to 1."""
    sheet = subject_sheet(scene, (-54, -56, 54, 56))
    colour = scene.colours[0]
    for lean, shade in ((10, 0.5), (-8, 0.0)):
        wing = [(18, 0), (18 + lean, -30 * lift)] + [(lean - 16, -52 * lift)] * 2 + [(-10, -20 * lift), (-14, 2)]
        sheet.shape(rounded(wing), mix(colour, _DARK, shade))
    body = [(-48, -2)] * 2 + [(-10, -6), (20, -7), (36, -11)] + [(50, -3)] * 2 + [(30, 2), (6, 12), (-24, 4), (-44, 7)]
    sheet.shape(rounded(body), colour)
    return sheet.sprite()
