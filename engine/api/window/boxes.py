"""Parts of the picture: the actors that are in it, and the marks that have boxes."""

from collections.abc import Mapping

import numpy as np

from shotseek.engine.boxes import Box, Region, areas, shared
from shotseek.engine.library.actors import Actors, Trail
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.sound_rows import waveform
from shotseek.engine.takes.steps import STEP_SECONDS
from shotseek.engine.timeline import Span

__all__ = ["STEP_SECONDS", "Box", "Region", "Trail", "actor_under", "marks_on", "trails_in", "waveform"]

_MOSTLY = 0.3  # of an actor, that a box must hold
_LOOSEST = 0.1  # an overlap over the union. A looser box is around a place, and not around somebody.


def trails_in(catalogue: Catalogue, span: Span) -> list[Trail]:
    """Of each actor who is there for any of a span, as far as they are in it."""
    if not catalogue.vocabulary:
        return []
    actors = Actors.of(catalogue)
    return [actors.trail(each[None], span) for each in actors.during(span)]


def actor_under(trails: list[Trail], box: Box, seconds: float) -> Trail | None:
    """The one that a drawn box is most nearly around at that time."""
    there = [each for each in trails if each.is_there(seconds)]
    boxes = np.array([each.at(seconds) for each in there]).reshape(-1, 4)
    both = shared(boxes, np.array(box))
    fits = np.where(both > _MOSTLY * areas(boxes), both / (areas(boxes) + areas(np.array(box)) - both), 0)
    return there[fits.argmax()] if fits.max(initial=0) > _LOOSEST else None


def marks_on(marks: Mapping[Span, bool], span: Span) -> dict[Span, bool]:
    """Those that are on just that range. Unless it has a box, that is with any box."""
    if span.box:
        return {span: marks[span]} if span in marks else {}
    place = span.video_id, span.start, span.end
    return {each: mark for each, mark in marks.items() if (each.video_id, each.start, each.end) == place}
