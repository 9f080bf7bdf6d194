"""Actors as a stream: a table of them, their boxes, and for those that need it, local motion at their own scale."""

import numpy as np

from shotseek.engine.streams.actors.change import Changes
from shotseek.engine.streams.actors.closeup import Closeup
from shotseek.engine.streams.actors.tracking import find_actors
from shotseek.engine.streams.local.local_motion import loaded
from shotseek.engine.streams.local.points import Points, find_points, find_points_in
from shotseek.engine.streams.local.vectors import VECTOR_SIZE
from shotseek.engine.streams.local.version import VERSION
from shotseek.engine.streams.local.vocabulary import CODE_SIZE, STEP_SIZE
from shotseek.engine.streams.material import Material
from shotseek.engine.streams.stream import Part, Rate, Source, Stream

_ENTRY = np.dtype(
    [
        ("piece", "<i8"),  # the tick at which that starts
        ("first", "<i4"),  # long step of the video
        ("looks", "<u2"),
        ("steps", "<u2"),  # as many as its looks, or none if it has no close-up
        ("close", "u1"),  # whether it has
        ("size", "<f2"),  # its window, as a share of the picture
        ("energy", "<f4"),
    ]
)
TABLE = Part("actors", Rate.LISTED, dtype=_ENTRY)
BOXES = Part("actor-boxes", Rate.LISTED, (4,), counted_by="looks")
VECTORS = Part("actor-vectors", Rate.LISTED, (VECTOR_SIZE,), np.dtype("i1"), counted_by="close")
CODES = Part("actor-codes", Rate.LISTED, (CODE_SIZE,), np.dtype("i1"), counted_by="close")
STEPS = Part("actor-steps", Rate.LISTED, (STEP_SIZE,), counted_by="steps")
_POINTS = 800
_LARGEST_ALONE, _LARGEST = 0.2, 0.45  # windows. The whole frame describes a larger actor as well.


def compute(material: Material) -> dict[str, np.ndarray]:
    vocabulary, piece = loaded(material.vocabulary), material.piece
    found: dict[Part, list] = {part: [] for part in STREAM.parts}
    for closeup, wanted in closeups(material):
        actor, looks = closeup.actor, len(closeup.actor.boxes)
        first = (piece.first_step + closeup.steps.start) // Rate.LONG_STEP.stride
        found[TABLE].append((piece.start, first, looks, looks * wanted, wanted, closeup.size, actor.energy))
        found[BOXES].extend(actor.boxes)
        if wanted:
            encoded = vocabulary.encode(points_of(material, closeup), material, first_step=0)
            found[STEPS].extend(encoded.steps)
            found[VECTORS].append(encoded.vector)
            found[CODES].append(encoded.code)
    return {part.name: np.array(rows, part.dtype).reshape(-1, *part.shape) for part, rows in found.items()}


def closeups(material: Material) -> list[tuple[Closeup, bool]]:
    """Each actor's, and whether it adds anything to the whole frame. A light that only changes is left out."""
    changes = Changes(material.piece)
    found = [Closeup(changes, actor) for actor in find_actors(changes.maps, changes.shifts)]
    wanted = [(each, each.size < (_LARGEST if len(found) > 1 else _LARGEST_ALONE)) for each in found]
    return [(each, own) for each, own in wanted if not own or each.moves]


def points_of(material: Material, closeup: Closeup) -> Points:
    return find_points_in(closeup, material.once(find_points), _POINTS)


STREAM = Stream(
    name="actors",
    version=VERSION,
    source=Source.FLOW,
    rate=Rate.LISTED,
    shape=(STEP_SIZE,),
    compute=compute,
    stored_as=STEPS.name,
    counted_by=STEPS.counted_by,
    companions=(TABLE, BOXES, VECTORS, CODES),
    learned=True,
    least_spread=0.01,
)
