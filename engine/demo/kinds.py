"""The kinds of scene that the script may name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shotseek.engine.demo import flights, motions, places, sound
from shotseek.engine.demo.script import Scene
from shotseek.engine.demo.stage import Action


@dataclass(frozen=True)
class Kind:
    place: places.Place
    action: Callable[[Scene, np.random.Generator], Action]
    sound: sound.Sound


KINDS = {
    "take-off": Kind(places.AIRFIELD, flights.take_off, sound.full_thrust),
    "landing": Kind(places.AIRFIELD, flights.landing, sound.touchdown),
    "taxiing": Kind(places.AIRFIELD, flights.taxiing, sound.idling),
    "fly-past": Kind(places.AIRFIELD, flights.passing, sound.going_by),
    "cars": Kind(places.ROAD, motions.cars, sound.going_by),
    "train": Kind(places.RAILWAY, motions.train, sound.clatter),
    "boat": Kind(places.COAST, motions.sailing, sound.waves),
    "balloon": Kind(places.MEADOW, motions.balloon, sound.wind),
    "birds": Kind(places.COAST, motions.birds, sound.birdsong),
    "ball": Kind(places.MEADOW, motions.ball, sound.wind),
}
