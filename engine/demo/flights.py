"""What aeroplanes do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import radians, sin

import numpy as np

from shotseek.engine.demo.airliner import paint_airframe, paint_gear
from shotseek.engine.demo.props import paint_shadow, paint_smoke
from shotseek.engine.demo.script import Scene
from shotseek.engine.demo.stage import LANE, WIDTH, Action, Placed

_RUN = 470  # units crossed in a scene, at a speed of 1


@dataclass(frozen=True)
class Pose:
    run: float  # the share of the way across
    height: float = 0.0
    pitch: float = 0.0  # degrees, nose up
    gear: float = 1.0  # 1 is down, 0 is stowed


def take_off(scene: Scene, random: np.random.Generator) -> Action:
    """Gather speed, raise the nose, and climb away."""
    ceiling, pitch = random.uniform(135, 165), random.uniform(11, 14)

    def pose(share: float) -> Pose:
        airborne = (share - scene.moment) / (1 - scene.moment)
        rotation = _ease((share - scene.moment + 0.13) / 0.28)
        gear = _ease(3.5 - 4 * airborne)
        return Pose(0.7 * share + 0.3 * share**2, ceiling * _ramp(airborne), pitch * rotation, gear)

    return _fly(scene, pose)


def landing(scene: Scene, random: np.random.Generator) -> Action:
    """Descend, flare, touch down in a puff of smoke, lower the nose, and brake."""
    ceiling = random.uniform(105, 135)

    def pose(share: float) -> Pose:
        flare = 2 + 3.5 * _ease((share - scene.moment + 0.3) / 0.25)
        pitch = flare * (1 - _ease((share - scene.moment - 0.03) / 0.22))
        return Pose(1.3 * share - 0.3 * share**2, ceiling * _ramp(1 - share / scene.moment), pitch)

    aeroplane, smoke = _fly(scene, pose), paint_smoke(scene)
    touchdown = _across(scene, pose(scene.moment))

    def action(seconds: float) -> list[Placed]:
        age = seconds - scene.moment * scene.seconds
        if age <= 0:
            return aeroplane(seconds)
        spread = 0.4 + 1.6 * age, 0.5 + 0.8 * age
        puff = Placed(smoke, touchdown + 22 * age, scene.horizon + LANE, scale=spread, opacity=0.8 - 0.7 * age)
        return [*aeroplane(seconds), puff]

    return action


def taxiing(scene: Scene, _: np.random.Generator) -> Action:
    return _fly(scene, lambda share: Pose(0.5 + 0.4 * (share - 0.5)))


def passing(scene: Scene, random: np.random.Generator) -> Action:
    height = random.uniform(130, 185)
    return _fly(scene, lambda share: Pose(1.15 * share - 0.075, height, pitch=1.5, gear=0))


def _fly(scene: Scene, pose_at: Callable[[float], Pose]) -> Action:
    """`pose_at` takes the share of the scene gone by."""
    airframe, gear, shadow = paint_airframe(scene), paint_gear(scene), paint_shadow(0.9 * scene.size)
    ground = scene.horizon + LANE

    def action(seconds: float) -> list[Placed]:
        pose = pose_at(seconds / scene.seconds)
        body = Placed(airframe, _across(scene, pose), ground - pose.height, pose.pitch)
        stowed = 0.075 * scene.size * (1 - pose.gear)  # the gear slides up behind the fuselage
        wheels = replace(body, sprite=gear, x=body.x - stowed * sin(radians(pose.pitch)), y=body.y - stowed)
        shade = Placed(shadow, body.x, ground, opacity=scene.light.shadow * (1 - pose.height / 170))
        return [shade, wheels, body] if pose.gear else [shade, body]

    return action


def _across(scene: Scene, pose: Pose) -> float:
    return WIDTH / 2 + _RUN * scene.speed * (pose.run - 0.5)


def _ease(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)


def _ramp(share: float) -> float:
    """From 0 to 1: a curve that leaves the ground gently, and then a straight line."""
    return 1.3 * share**2 / (share + 0.3) if share > 0 else 0.0
