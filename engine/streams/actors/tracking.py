"""From maps of change to actors. It works in the first look's frame, in which the background stands still."""

from dataclasses import dataclass, field
from itertools import accumulate, combinations

import cv2
import numpy as np

from shotseek.engine.deferring import deferred_imports

with deferred_imports():
    from scipy.optimize import linear_sum_assignment

MOST_ACTORS = 6  # in a piece; the busiest are kept
_MOST_BLOBS = 24  # in a look
_CHANGED = 0.15  # of a cell
_ALL_OVER = 0.4  # of the picture. A fade or a flash changes more.
_LEAST_BLOB = 1.5  # cells' worth of change
_LEAST_FILLED = 0.035  # of its square. A long blob with less is an edge of the scenery, which parallax has moved.
_REACH = 0.6  # a gap across which a track is found again, against its size
_UNLIKE = 1.4  # the logarithm of the most that its size may change meanwhile
_PARTS_GAP = 0.45  # the same, for tracks that keep together and so are parts of one actor
_PASSING = 1.2  # sizes by which two must move against each other to be apart, however near they are
_LEAST_LOOKS, _LEAST_ENERGY, _FAINT = 3, 12.0, 0.01  # the last is against the busiest
_SMOOTHING = 2.0  # looks
_MOST_COASTING = 10  # looks


@dataclass(frozen=True)
class Actor:
    first: int  # look
    boxes: np.ndarray  # (looks, 4): left, top, right and bottom, as shares of the picture. They may pass its edges.
    energy: float  # the share of the picture that it changes, summed over the looks


@dataclass
class _Track:
    """Boxes are left, top, right and bottom, in cells."""

    seen: dict[int, tuple[np.ndarray, float]] = field(default_factory=dict)  # by look: a box, and its energy
    expected: np.ndarray = field(default_factory=lambda: np.zeros(4))
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))

    def see(self, look: int, box: np.ndarray, energy: float) -> None:
        if look in self.seen:
            box, energy = _hull(box, self.seen[look][0]), energy + self.seen[look][1]
        self.seen[look] = box, energy

    def move_on(self, look: int, *, hidden: bool) -> None:
        """One that is lost in the open has stopped. One that is `hidden` among others goes on as it was going."""
        if look in self.seen and not hidden:
            recent = sorted(self.seen)[-5:]
            boxes = np.array([self.seen[each][0] for each in recent])
            if len(recent) > 2:  # both edges must move, or it is only changing shape
                speeds = ((boxes[-1] - boxes[0]) / (look - recent[0])).reshape(2, 2)
                self.velocity = np.median([*speeds, np.zeros(2)], axis=0)
            carried = boxes + np.outer(look - np.array(recent), np.tile(self.velocity, 2))
            self.expected = (boxes[-1] + np.append(carried[:, :2].min(axis=0), carried[:, 2:].max(axis=0))) / 2
        elif not hidden:
            self.velocity = 0.5 * self.velocity
        self.expected = self.expected + np.tile(self.velocity, 2)

    @property
    def energy(self) -> float:
        return sum(energy for _, energy in self.seen.values())


def find_actors(maps: np.ndarray, shifts: np.ndarray) -> list[Actor]:
    """The busiest first. `maps` and `shifts` are as `Changes` gives them."""
    if len(maps) < _LEAST_LOOKS:
        return []
    cells = np.diag([*maps.shape[:0:-1], 1.0])
    moves = cells @ shifts @ np.linalg.inv(cells)
    views = np.array(list(accumulate(moves[:-1], lambda pose, move: move @ pose, initial=np.eye(3))))
    tracks = _followed([_blobs(cells, np.linalg.inv(view)) for cells, view in zip(maps, views, strict=True)])
    least = _FAINT * max((each.energy for each in tracks), default=0)
    tracks = sorted((each for each in tracks if each.energy >= least), key=lambda each: -each.energy)
    tracks = _joined([each for each in tracks if len(each.seen) > 1][: 3 * MOST_ACTORS], len(maps))
    kept = sorted((each for each in tracks if each.energy >= _LEAST_ENERGY), key=lambda each: -each.energy)
    actors = []
    for track in [each for each in kept if len(each.seen) >= _LEAST_LOOKS][:MOST_ACTORS]:
        first, boxes = min(track.seen), _steadied(track)
        shown = _moved(boxes, views[first : first + len(boxes)]) / np.tile(maps.shape[:0:-1], 2)
        actors.append(Actor(first, shown, track.energy / maps[0].size))
    return actors


def _blobs(cells: np.ndarray, to_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their boxes and their energies."""
    changed = (cells > _CHANGED).astype(np.uint8)
    changed *= changed.mean() < _ALL_OVER
    count, owners, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(changed, np.ones((3, 3), np.uint8)))
    energies = np.bincount(owners.ravel(), (cells * changed).ravel(), count)
    longer = stats[:, 2:4].max(axis=1)
    edges = (longer > max(cells.shape) / 5) & (energies < _LEAST_FILLED * longer**2)
    kept = [
        each
        for each in np.argsort(-energies)[:_MOST_BLOBS]
        if each and energies[each] >= _LEAST_BLOB and not edges[each]
    ]
    boxes = np.hstack([stats[kept, :2] + 0.75, stats[kept, :2] + stats[kept, 2:4] - 0.75])
    return _moved(boxes, to_first[None]), energies[kept]


def _followed(blobs: list[tuple[np.ndarray, np.ndarray]]) -> list[_Track]:
    tracks: list[_Track] = []
    coasting: dict[int, int] = {}
    for look, (boxes, energies) in enumerate(blobs):
        expected = np.array([each.expected for each in tracks]).reshape(-1, 4)
        sizes = np.sqrt(_sizes(expected)[:, None] * _sizes(boxes))
        gaps = _gaps(expected[:, None], boxes) / sizes
        apart = np.linalg.norm(_centres(expected)[:, None] - _centres(boxes), axis=-1) / sizes
        stale = np.array([look - max(each.seen) for each in tracks])[:, None]
        unlike = np.abs(np.log(_sizes(expected)[:, None] / _sizes(boxes)))
        costs = np.where((gaps < _REACH) & (unlike < _UNLIKE), gaps + apart + unlike + 0.1 * np.minimum(stale, 5), 1e3)
        owners = {blob: own for own, blob in zip(*linear_sum_assignment(costs), strict=True) if costs[own, blob] < 1e3}
        hidden = _hidden(tracks, boxes, owners, look, coasting)
        for blob, (box, energy) in enumerate(zip(boxes, energies, strict=True)):
            if sharing := [own for own, under in hidden.items() if under == blob]:
                for own in sharing:
                    tracks[own].see(look, _kept_inside(tracks[own].expected, box), energy / len(sharing))
                continue
            holding = _gaps(expected, np.tile(_centres(box), 2)) < 0
            if blob not in owners and holding.any():  # a part of one that is known
                owners[blob] = int(np.where(holding, apart[:, blob], np.inf).argmin())
            if blob not in owners:
                owners[blob] = len(tracks)
                tracks.append(_Track())
            tracks[owners[blob]].see(look, box, energy)
        coasting = {own: coasting.get(own, 0) + 1 for own in hidden}
        for own, track in enumerate(tracks):
            track.move_on(look, hidden=own in hidden)
    return tracks


def _hidden(
    tracks: list[_Track], boxes: np.ndarray, owners: dict[int, int], look: int, coasting: dict[int, int]
) -> dict[int, int]:
    """Tracks that have run into each other, with the blob that they make."""
    hidden: dict[int, int] = {}
    for own, track in enumerate(tracks):
        under_way = len(track.seen) >= _LEAST_LOOKS and look - 1 in track.seen
        if owners and under_way and own not in owners.values() and coasting.get(own, 0) < _MOST_COASTING:
            gaps = _gaps(track.expected, boxes[list(owners)])
            blob = list(owners)[int(gaps.argmin())]
            if gaps.min() < 0 and len(tracks[owners[blob]].seen) >= _LEAST_LOOKS:
                hidden |= {own: blob, owners[blob]: blob}
    return hidden


def _joined(tracks: list[_Track], looks: int) -> list[_Track]:
    """Limbs move while the body keeps still, so one actor may have left several tracks."""

    def course(track: _Track) -> np.ndarray:
        return np.pad(_steadied(track), [(min(track.seen), looks - 1 - max(track.seen)), (0, 0)], "edge")

    def apart(one: int, other: int) -> float:
        (first, last), (start, stop) = ((min(tracks[each].seen), max(tracks[each].seen)) for each in (one, other))
        low, high = sorted([max(first, start), min(last, stop)])  # when both are there, or else between the two
        pair = courses[one][low : high + 1], courses[other][low : high + 1]
        size = np.sqrt(_sizes(pair[0]) * _sizes(pair[1]))
        passing = np.linalg.norm(np.ptp(_centres(pair[0]) - _centres(pair[1]), axis=0)) / size.mean()
        if any(np.mean(_gaps(own, np.tile(_centres(part), 2)) < 0) > 0.8 for own, part in (pair, pair[::-1])):
            passing = 0
        return float(max(np.quantile(_gaps(*pair) / size, 0.8), _PARTS_GAP * passing / _PASSING))

    courses = dict(enumerate(map(course, tracks)))
    distances = {pair: apart(*pair) for pair in combinations(courses, 2)}
    while distances and distances[pair := min(distances, key=distances.__getitem__)] < _PARTS_GAP:
        one, other = pair
        for look, (box, energy) in tracks[other].seen.items():
            tracks[one].see(look, box, energy)
        del courses[other]
        courses[one] = course(tracks[one])
        distances = {each: apart(*each) if one in each else old for each, old in distances.items() if other not in each}
    return [tracks[each] for each in courses]


def _steadied(track: _Track) -> np.ndarray:
    """(looks, 4), from when it is first seen until it is last. They follow it only if it goes somewhere."""
    looks = np.array(sorted(track.seen))
    boxes, energies = (np.array([track.seen[look][part] for look in looks]) for part in (0, 1))
    offsets, centres = looks - np.arange(looks[0], looks[-1] + 1)[:, None], _centres(boxes)
    weights = np.exp(-(np.minimum(np.abs(offsets) / _SMOOTHING, 6) ** 2) / 2) * np.sqrt(energies)
    weights /= weights.sum(axis=1, keepdims=True)
    middles = (weights * offsets).sum(axis=1, keepdims=True)  # a line is fitted around each look
    slopes = (
        (weights * (offsets - middles)) @ centres / ((weights * (offsets - middles) ** 2).sum(axis=1) + 0.5)[:, None]
    )
    path = weights @ centres - np.clip(middles, -_SMOOTHING, _SMOOTHING) * slopes
    travel = np.linalg.norm(np.ptp(path, axis=0)) / np.quantile(_sizes(boxes), 0.8)
    path = path.mean(axis=0) + (path - path.mean(axis=0)) * np.clip(2 * travel - 1.2, 0, 1)
    around = boxes - np.tile(path[looks - looks[0]], 2)
    near, far = np.quantile(around, [0.12, 0.88], axis=0, weights=np.sqrt(energies), method="inverted_cdf")
    return np.tile(path, 2) + np.append(near[:2], far[2:])


def _moved(boxes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """They stay upright."""
    centres = np.einsum("...ij,...j->...i", moves[:, :2, :2], _centres(boxes)) + moves[:, :2, 2]
    halves = (boxes[:, 2:] - boxes[:, :2]) / 2 * np.sqrt(np.abs(np.linalg.det(moves[:, :2, :2])))[:, None]
    return np.hstack([centres - halves, centres + halves])


def _kept_inside(box: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    half = np.minimum(box[2:] - box[:2], bounds[2:] - bounds[:2]) / 2
    centre = np.minimum(np.maximum(_centres(box), bounds[:2] + half), bounds[2:] - half)
    return np.append(centre - half, centre + half)


def _hull(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.append(np.minimum(one[:2], other[:2]), np.maximum(one[2:], other[2:]))


def _centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def _sizes(boxes: np.ndarray) -> np.ndarray:
    """About the longer side, but less for a sliver."""
    sides = boxes[..., 2:] - boxes[..., :2] + 2
    return np.minimum(sides.max(axis=-1), 2 * sides.min(axis=-1))


def _gaps(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Below 0 where they overlap."""
    return np.maximum(one[..., :2] - other[..., 2:], other[..., :2] - one[..., 2:]).max(axis=-1)
