"""Which shots can give a hit, and which of them are searched inside."""

from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.boxed import in_zone
from shotseek.engine.search.request import Request
from shotseek.engine.search.spans import seconds_of
from shotseek.engine.search.stills import by_looks_alone, moving

_TAKE_SECONDS, _ASKED_SECONDS = 20.0, 5.0  # a longer shot is searched inside: unasked, and where moments are asked for
_TAKE, _WELL_LONGER, _LONGER = 3.0, 2.0, 1.25  # times the examples' length


@dataclass(frozen=True)
class Scope:
    """Masks over the shots."""

    allowed: np.ndarray
    takes: np.ndarray  # those of them that are searched inside

    @classmethod
    def of(cls, request: Request, possible: np.ndarray) -> "Scope":
        """`possible` are the shots that no scorer rules out. A moment may pass a filter that its take fails."""
        catalogue, settings = request.catalogue, request.settings
        possible = possible.copy()
        possible[catalogue.listed :] = False
        if settings.zone:
            possible &= in_zone(catalogue, settings.zone, catalogue.shots)
        takes = _takes(request) & possible
        if not settings.filters:
            return cls(possible, takes)
        if request.where:
            takes &= request.where.may_hold()
            possible &= request.where.shots
        takes &= replace(settings, max_seconds=None, no_faces=False).passing(catalogue.seconds, catalogue.shots["face"])
        return cls(takes | (possible & settings.passing(catalogue.seconds, catalogue.shots["face"])), takes)


def _takes(request: Request) -> np.ndarray:
    catalogue, examples, settings = request.catalogue, request.examples, request.settings
    if settings.moments is False or (examples.positives and not settings.applies("moments")):
        return np.zeros(len(catalogue.shots), bool)
    if not examples.positives or by_looks_alone(catalogue, examples):
        return catalogue.seconds > (_ASKED_SECONDS if settings.moments else _TAKE_SECONDS)
    usual = float(np.median(seconds_of(catalogue, span_array(moving(catalogue, examples).positives))))
    unasked = _WELL_LONGER * usual if examples.wants_a_range else max(_TAKE * usual, _TAKE_SECONDS)
    least, longest = (
        _LONGER * usual if settings.moments else unasked,
        catalogue.derived("longest", catalogue.seconds.max),
    )
    if longest <= least and not examples.ranges:
        return np.zeros(len(catalogue.shots), bool)
    takes = catalogue.seconds > least
    takes[examples.marked_rows] = False
    takes[[row for span in examples.ranges for row in catalogue.rows_under(span)]] = True
    return takes & Pieces.of(catalogue).in_shots
