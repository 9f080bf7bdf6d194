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
    concepts: tuple[str, ...]
    caption: str  # of its sound


KINDS = {
    "take-off": Kind(
        places.AIRFIELD, flights.take_off, sound.full_thrust, ("aeroplane",), "[Jet engines roar at full thrust]"
    ),
    "landing": Kind(
        places.AIRFIELD, flights.landing, sound.touchdown, ("aeroplane",), "[Tyres squeal as the engines slow]"
    ),
    "taxiing": Kind(places.AIRFIELD, flights.taxiing, sound.idling, ("aeroplane",), "[Engines idling]"),
    "fly-past": Kind(places.AIRFIELD, flights.passing, sound.going_by, ("aeroplane",), "[An engine drones past]"),
    "cars": Kind(places.ROAD, motions.cars, sound.going_by, ("vehicle",), "[An engine drones past]"),
    "train": Kind(places.RAILWAY, motions.train, sound.clatter, ("vehicle",), "[Wheels clatter]"),
    "boat": Kind(places.COAST, motions.sailing, sound.waves, ("water",), "[Waves breaking]"),
    "balloon": Kind(places.MEADOW, motions.balloon, sound.wind, ("meadow",), "[Wind blowing]"),
    "birds": Kind(places.COAST, motions.birds, sound.birdsong, ("water",), "[Birds calling]"),
    "ball": Kind(places.MEADOW, motions.ball, sound.wind, ("meadow",), "[Wind blowing]"),
}
