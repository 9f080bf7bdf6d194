"""What the other subjects do."""

from math import cos, degrees, exp, pi, sin

import numpy as np

from shotseek.engine.demo import props
from shotseek.engine.demo.script import Scene
from shotseek.engine.demo.stage import LANE, WIDTH, Action, Placed

_WINGBEAT_POSES = 12


def _crossing(scene: Scene, seconds: float, pace: float) -> float:
    """Where something is that passes the stage's centre halfway through. `pace` is in units a second."""
    return WIDTH / 2 + pace * scene.speed * (seconds - scene.seconds / 2)


def cars(scene: Scene, random: np.random.Generator) -> Action:
    """Traffic in both directions."""
    bodies = [props.paint_car(scene, colour) for colour in (*scene.colours, "#e9ebee", "#4a5666")]
    shadow = props.paint_shadow(1.1 * scene.size)
    lanes = [(LANE - 13, -0.82), (LANE + 4, 1.0)]  # a negative scale faces, and drives, the other way
    traffic = [
        (bodies[random.integers(len(bodies))], scene.horizon + down, scale, lead + random.uniform(-60, 60))
        for down, scale in lanes
        for lead in (-340, 0, 340)
    ]

    def action(seconds: float) -> list[Placed]:
        seen = []
        for body, y, scale, lead in traffic:
            x = _crossing(scene, seconds, 130 * scale) + lead
            seen += [Placed(shadow, x, y, opacity=scene.light.shadow), Placed(body, x, y, scale=(scale, abs(scale)))]
        return seen

    return action


def train(scene: Scene, _: np.random.Generator) -> Action:
    carriages = [props.paint_carriage(scene, leading=True), *[props.paint_carriage(scene, leading=False)] * 4]
    return lambda seconds: [
        Placed(carriage, _crossing(scene, seconds, 125) + (0.8 - number) * scene.size, scene.horizon + LANE)
        for number, carriage in enumerate(carriages)
    ]


def sailing(scene: Scene, random: np.random.Generator) -> Action:
    boat, phase = props.paint_boat(scene), random.uniform(0, 2 * pi)

    def action(seconds: float) -> list[Placed]:
        swell = 2.2 * seconds + phase
        distant = Placed(boat, _crossing(scene, seconds, -9) - 190, scene.horizon + 14, sin(swell), (-0.5, 0.5), 0.85)
        y = scene.horizon + LANE + 2 * sin(swell)
        return [distant, Placed(boat, _crossing(scene, seconds, 42), y, 2.5 * cos(swell))]

    return action


def balloon(scene: Scene, random: np.random.Generator) -> Action:
    envelope, shadow = props.paint_balloon(scene), props.paint_shadow(scene.size)
    aside, ground = random.uniform(-150, 150), scene.horizon + LANE

    def action(seconds: float) -> list[Placed]:
        x, height = _crossing(scene, seconds, 7) + aside, scene.speed * seconds * (20 + 2.5 * seconds)
        return [
            Placed(shadow, x, ground, opacity=scene.light.shadow * (1 - height / 170)),
            Placed(envelope, x, ground - height, 1.5 * sin(1.4 * seconds)),
        ]

    return action


def birds(scene: Scene, random: np.random.Generator) -> Action:
    beat = [props.paint_bird(scene, sin(2 * pi * (pose + 0.5) / _WINGBEAT_POSES)) for pose in range(_WINGBEAT_POSES)]
    flock = [(-1.15 * abs(place), 0.5 * place, random.uniform()) for place in range(-3, 5)]  # a V, in bird lengths

    def action(seconds: float) -> list[Placed]:
        return [
            Placed(
                beat[int((2.2 * seconds + phase) * _WINGBEAT_POSES) % _WINGBEAT_POSES],
                _crossing(scene, seconds, 95) + scene.size * (behind + 2),
                0.42 * scene.horizon + scene.size * down + 4 * sin(2 * seconds + 6 * phase),
            )
            for behind, down, phase in flock
        ]

    return action


def ball(scene: Scene, _: np.random.Generator) -> Action:
    body, shadow = props.paint_ball(scene), props.paint_shadow(1.1 * scene.size)
    radius, ground = scene.size / 2, scene.horizon + LANE

    def action(seconds: float) -> list[Placed]:
        x = _crossing(scene, seconds, 105)
        arc = (0.8 * seconds + 0.07 * seconds**2 + 0.5) % 1  # bounces come sooner as they get lower
        height = 720 * exp(-0.36 * seconds) * arc * (1 - arc)
        return [
            Placed(shadow, x, ground, opacity=scene.light.shadow * (1 - height / 220)),
            Placed(body, x, ground - radius - height, -degrees(0.6 * x / radius)),
        ]

    return action
