"""Whether the moments that are sought are of one actor, and in whose lane each example is."""

import numpy as np

from shotseek.engine.library.actor_rows import EVERYBODY, Lanes
from shotseek.engine.library.actors import NOBODY
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.auto.order import unit_rows
from shotseek.engine.search.casting import Cast, Shown
from shotseek.engine.search.moments.aspects import Aspect, describe
from shotseek.engine.search.moments.training_spans import TrainingSpans
from shotseek.engine.takes.steps import lengths_of
from shotseek.engine.takes.views import SMALL, Views
from shotseek.engine.timeline import Span


def lanes_for(catalogue: Catalogue, training: TrainingSpans, wanted: list[Span], zone: str | None) -> np.ndarray | None:
    """For each training passage. None where the whole frame is favoured."""
    if not (close := Views.of_actors(catalogue)):
        return None
    lanes, count = Lanes.of(catalogue), len(wanted)
    bags = [_lanes_in(lanes, span, zone) for span in wanted]
    if 2 * sum(map(bool, bags)) <= count:
        return None
    bags, found = [bag or {0: (1.0, 1.0)} for bag in bags], _in_turn(lanes, training.passages)
    owners = np.arange(count).repeat([len(bag) for bag in bags])
    candidates = np.array([lane for bag in bags for lane in bag])
    sizes, energies = np.array([own for bag in bags for own in bag.values()]).T

    def shown(views: Views, places: np.ndarray, own: np.ndarray | None) -> np.ndarray:
        described = describe(views, training.passages[places], training.shots[places], own)
        return unit_rows(np.hstack([described[Aspect.MEAN][0], 0.7 * described[Aspect.PHASES][0]]))

    others = np.arange(count, len(found))
    cast = Cast(Shown(shown(close, owners, candidates), shown(close, others, found[others])), owners, sizes, energies)
    if zone or 2 * sum(bool(span.box) for span in wanted) >= count:
        chosen: np.ndarray | None = cast.common()[0]
    elif len(candidates) == count and np.median(sizes) >= SMALL:
        return None  # the frame shows a lone actor of that size, and one that is a little larger is in no lane
    else:
        wide = Views.of(catalogue)
        chosen = cast.favoured_over(Shown(shown(wide, np.arange(count), None), shown(wide, others, None)))
    if chosen is None:
        return None
    found[:count] = candidates[chosen]
    return found


def _lanes_in(lanes: Lanes, span: Span, zone: str | None) -> dict[int, tuple[float, float]]:
    """With the size of each one's window, and its share of the motion."""
    actors = lanes.actors
    own = np.array([actors.in_box(span)]) if span.box else actors.during(span)
    own = own[own != NOBODY]
    if zone and (inside := actors.in_zone(zone)[0][own]).any():
        own = own[inside]
    energies = actors.energies(own, span)
    found = dict[int, tuple[float, float]]()
    for actor, energy in zip(own[actors.close[own]], energies[actors.close[own]] / (energies.sum() or 1), strict=True):
        lane = lanes.lane_of(actor)
        found[lane] = float(actors.sizes[actor]), found.get(lane, (0, 0))[1] + energy
    return found


def _in_turn(lanes: Lanes, passages: np.ndarray) -> np.ndarray:
    """For each passage, one of the lanes that have somebody in its middle."""
    middles = passages["first"] + lengths_of(passages) // 2
    there = np.array([lanes.at(passages["video_id"], middles, lane) != NOBODY for lane in range(EVERYBODY)])
    turns = np.arange(len(passages)) % np.maximum(there.sum(axis=0), 1)
    return (there.cumsum(axis=0) > turns).argmax(axis=0)
