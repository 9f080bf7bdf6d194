"""What lies furthest away: sky, sun, clouds and hills."""

import cv2
import numpy as np

from shotseek.engine.demo.script import Light, Scene
from shotseek.engine.demo.sheet import Sheet, Sprite, ellipse, mix, rgb, rounded
from shotseek.engine.demo.stage import LEFT, RIGHT, TOP, Placed, overlay

_COARSENESS = 4  # units to a pixel of the gradient, which is smooth enough to enlarge


def mottle(shape: tuple[int, ...], across: float, down: float, random: np.random.Generator) -> np.ndarray:
    """(height, width) float32 noise of about unit spread, in patches of the given size."""
    height, width = shape[:2]
    coarse = random.standard_normal((int(height / down) + 2, int(width / across) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def paint_sky(scene: Scene, random: np.random.Generator, *, hills: float) -> Sprite:
    """Opaque. `hills` is their height."""
    light, horizon = scene.light, scene.horizon
    sky = Sheet((LEFT, TOP, RIGHT, horizon + 8), oversampling=1).sprite()
    sun = random.uniform(90, 550), horizon - light.sun_height
    height, width = sky.pixels.shape[:2]
    sky.pixels[:] = cv2.resize(_gradient(scene, sun, random), (width, height))
    parts = [Placed(_sun(light.sun), *sun)] if light.sun else []
    for place in random.permutation(light.clouds):
        x = (place + random.uniform(0.1, 0.9)) / light.clouds * 720 - 40
        y = random.uniform(25, horizon - 75)
        size = random.uniform(0.9, 1.5) * (1.1 - 0.75 * y / horizon)
        parts.append(Placed(_cloud(light, size, random), x, y, opacity=random.uniform(0.65, 0.92)))
    parts.append(Placed(_hills(light, hills, random), 0, horizon))
    for part in parts:
        overlay(sky.pixels, part, np.linalg.inv(sky.to_stage))
    return sky


def _gradient(scene: Scene, sun: tuple[float, float], random: np.random.Generator) -> np.ndarray:
    light = scene.light
    x, y = np.meshgrid(np.arange(LEFT, RIGHT, _COARSENESS), np.arange(TOP, scene.horizon + 8, _COARSENESS))
    lowness = np.clip((y - TOP) / (scene.horizon - 20 - TOP), 0, 1)[..., None] ** 1.7
    colours = rgb(light.zenith) * (1 - lowness) + rgb(light.horizon) * lowness
    wisps = 0.07 * np.maximum(mottle(x.shape, 26, 4, random) + 0.5 * mottle(x.shape, 8, 2, random) + 0.4, 0)
    colours += (rgb(light.cloud) - colours) * wisps[..., None]
    if light.sun:
        glow = 0.75 * np.exp(-np.hypot((x - sun[0]) / 1.6, y - sun[1]) / 50)
        colours += (rgb(light.sun) - colours) * glow[..., None]
    return cv2.cvtColor(colours.astype(np.uint8), cv2.COLOR_RGB2RGBA)


def _sun(colour: str) -> Sprite:
    sheet = Sheet((-20, -20, 20, 20))
    sheet.disc(0, 0, 16, mix(colour, "#ffffff", 0.5))
    return sheet.sprite(blur=0.7)


def _cloud(light: Light, size: float, random: np.random.Generator) -> Sprite:
    sheet = Sheet((-78, -38, 78, 0), size=size, oversampling=2)  # its lower edge gives the cloud a flat base
    sheet.shape(ellipse(0, 0, 72, 6), light.cloud_shade)
    for x in (-44, 44, -24, 23, -2):
        radius = (1 - abs(x) / 70) * random.uniform(17, 31)
        sheet.shape(ellipse(x + random.uniform(-5, 5), -2, 1.2 * radius, radius), light.cloud)
    sheet.shape(rounded([(-66, 2), (-44, -7), (-12, -4), (14, -10), (44, -5), (66, 2)]), light.cloud_shade)
    return sheet.sprite(blur=0.5)


def _hills(light: Light, height: float, random: np.random.Generator) -> Sprite:
    sheet = Sheet((LEFT, -height - 2, RIGHT, 8), oversampling=2)
    x = np.linspace(LEFT, RIGHT, 220)
    land = rgb("#47708a") * rgb(light.tint) / 255
    for share, haze in ((1.0, 0.68), (0.68, 0.5), (0.36, 0.3)):
        lengths = random.uniform(0.75, 1.3, 4) * [80, 37, 17, 7]
        ridge = np.sin(x[:, None] / lengths + random.uniform(0, 2 * np.pi, 4)) @ [0.24, 0.12, 0.04, 0.012]
        outline = np.column_stack([x, -height * share * (0.58 + ridge)])
        sheet.shape(np.vstack([outline, [(RIGHT, 8), (LEFT, 8)]]), mix(land, light.horizon, haze))
    return sheet.sprite()
