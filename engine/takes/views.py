"""A view is a stream as it is compared inside takes: in a few dimensions, centred, and of about unit length."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.actor_rows import EVERYBODY, Lanes
from shotseek.engine.library.actors import Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.reader import read_stream
from shotseek.engine.library.rows import Rows, Runs
from shotseek.engine.streams.actors import described as actors
from shotseek.engine.streams.local import local_motion
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.streams.stream import Source, Stream
from shotseek.engine.takes.steps import beginning_in, each_step, has_rows, lengths_of, read_steps, whole_videos

MOTION, ACTORS = local_motion.STREAM.name, actors.STREAM.name
_FEWEST_STEPS = 20
SMALL = 0.08  # a window's share of the picture, below which the whole frame says little of an actor
_LEAST_SMALL = 0.3  # of the sampled pieces that have actors
_SAMPLED_PIECES = 192
_DIMENSIONS_A_SHARE, _LEAST_DIMENSIONS, _MOST_DIMENSIONS = 120, 8, 56
_WHITENING = 0.2  # the power of its variance that each axis is divided by
_QUIET = 0.1  # a step with this share of the usual square length is shrunk to half its power
_ROWS_FOR_A_MEAN = 512
_HALF_A_SET = 75  # steps. The mean of a video this short says as much of what is done as of how it was filmed.


@dataclass(frozen=True)
class View:
    name: str  # its stream's
    centre: np.ndarray  # (size,)
    axes: np.ndarray  # (size, dimensions)
    quiet: float
    offset: np.ndarray  # (dimensions,): the mean that scaling the steps leaves

    @classmethod
    def learned(cls, rows: Rows, sample: np.ndarray) -> "View":
        """From some passages. Its dimensions go by its stream's usual share."""
        video_ids, steps = each_step(sample[has_rows(rows, sample["video_id"])])
        values = read_steps(rows, video_ids, steps, np.asarray)
        centre = values.mean(axis=0)
        return cls._fitted(rows.stream, centre, values - _centres(rows, video_ids, centre), usual_share(rows.stream))

    @classmethod
    def of_actors(cls, catalogue: Catalogue, sample: np.ndarray) -> "View | None":
        """None where they hardly appear in the sample."""
        steps, lanes = each_step(sample), Lanes.of(catalogue)
        values = np.vstack([own[own.any(axis=1)] for own in (lanes.read(*steps, lane) for lane in range(EVERYBODY))])
        if len(values) < _FEWEST_STEPS:
            return None
        return cls._fitted(
            actors.STREAM, centre := values.mean(axis=0), values - centre, usual_share(local_motion.STREAM)
        )

    @classmethod
    def _fitted(cls, stream: Stream, centre: np.ndarray, values: np.ndarray, share: float) -> "View":
        variances, axes = np.linalg.eigh(values.T @ values / len(values))
        count = int(np.clip(_DIMENSIONS_A_SHARE * share, _LEAST_DIMENSIONS, _MOST_DIMENSIONS))
        variances, axes = variances[::-1][:count], axes[:, ::-1][:, :count]
        variances = np.maximum(variances, 0) + 1e-3 * variances[0] + 1e-12
        gains = variances**-_WHITENING
        axes = axes * gains * np.sqrt(variances.sum() / (variances @ gains**2))
        quiet = float(_QUIET * variances.sum() + stream.least_spread**2)
        view = cls(stream.name, centre, axes.astype(np.float32), quiet, np.zeros(len(gains), np.float32))
        return replace(view, offset=view._scaled(values @ view.axes).mean(axis=0))

    def read(self, catalogue: Catalogue, video_ids: np.ndarray, steps: np.ndarray, lane: int) -> np.ndarray:
        """(steps, dimensions). Where a video lacks the stream, they are zeros."""
        if self.name == ACTORS:
            return self._scaled((Lanes.of(catalogue).read(video_ids, steps, lane) - self.centre) @ self.axes)
        rows = read_stream(catalogue, STREAMS[self.name])
        held = has_rows(rows, video_ids) if rows else np.zeros(len(steps), bool)
        if not (rows and len(steps) and held.all()):
            found = np.zeros((len(steps), len(self.offset)), np.float32)
            if held.any():
                found[held] = self.read(catalogue, video_ids[held], steps[held], lane)
            return found
        values = read_steps(rows, video_ids, steps, lambda seen: seen @ self.axes)
        firsts = np.flatnonzero(np.diff(video_ids, prepend=-1))
        centres = _centres(rows, video_ids[firsts], self.centre) @ self.axes
        values -= centres.repeat(np.diff(firsts, append=len(steps)), axis=0)
        return self._scaled(values)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        squares = np.einsum("ij,ij->i", values, values)[:, None]
        scaled = values * (squares + np.float32(self.quiet)) ** -0.5
        scaled -= self.offset
        return scaled


class Views:
    """Several, side by side in one row for each step."""

    def __init__(self, catalogue: Catalogue, views: Sequence[View], lane: int = EVERYBODY) -> None:
        """The first is that of motion. `lane` is the one in which actors are seen."""
        self.catalogue, self.each, self.lane = catalogue, {view.name: view for view in views}, lane
        self.sizes = np.array([len(view.offset) for view in views])
        self.columns = dict(zip(self.each, (slice(*ends) for ends in pairwise(bounds_of(self.sizes))), strict=True))
        self.streams = [
            local_motion.STREAM if name == ACTORS else STREAMS[name] for name in self.each
        ]  # for their shares
        self.usual = np.array(list(map(usual_share, self.streams)))

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Views":
        """Of each stream that has a share and that enough of the library has."""

        def learn() -> Views:
            found = (read_stream(catalogue, stream) for stream in STREAMS.values() if usual_share(stream))
            usable = [rows for rows in found if rows and (rows.usable or rows.stream.name == MOTION)]
            sample = sample_of(catalogue)
            usable = [rows for rows in usable if has_rows(rows, sample["video_id"]).any()]
            return cls(catalogue, [View.learned(rows, sample) for rows in usable])

        return catalogue.derived("views", learn)

    @classmethod
    def of_actors(cls, catalogue: Catalogue) -> "Views | None":
        """For following one actor: its own motion, and what is heard. None in a library with no close-ups."""

        def learn() -> Views | None:
            heard = [view for name, view in cls.of(catalogue).each.items() if STREAMS[name].source is Source.SOUND]
            own = View.of_actors(catalogue, _sample_of_actors(catalogue))
            return cls(catalogue, [own, *heard], 0) if own else None

        return catalogue.derived("views of actors", learn)

    @classmethod
    def with_actors(cls, catalogue: Catalogue) -> "Views":
        """The whole frame's, and where the busiest actors are often small, all actors' added up."""
        wide, found = cls.of(catalogue), Actors.of(catalogue)
        sizes = found.sizes[np.unique(found.bounds)[:-1]]
        if not len(sizes) or np.mean(sizes < SMALL) < _LEAST_SMALL or not (close := cls.of_actors(catalogue)):
            return wide
        return cls(catalogue, [*wide.each.values(), close.each[ACTORS]])

    def following(self, lane: int) -> "Views":
        return Views(self.catalogue, list(self.each.values()), lane)

    def read(self, passages: np.ndarray) -> np.ndarray:
        """(steps, all dimensions): the passages end to end."""
        video_ids, steps = each_step(passages)
        return np.hstack([view.read(self.catalogue, video_ids, steps, self.lane) for view in self.each.values()])


def usual_share(stream: Stream) -> float:
    return sum(share.usual_in_takes for share in stream.shares if share is not local_motion.ORDER)


def sample_of(catalogue: Catalogue) -> np.ndarray:
    """Passages that stand for the library: evenly spaced pieces."""
    pieces = Pieces.of(catalogue)
    count = min(_SAMPLED_PIECES, len(pieces.rows))
    return beginning_in(catalogue, pieces.spans(np.arange(count) * len(pieces.rows) // count))


def _sample_of_actors(catalogue: Catalogue) -> np.ndarray:
    found = Actors.of(catalogue)
    pieces = np.unique(found.owners[found.close])
    return beginning_in(catalogue, found.pieces.spans(pieces[:: 1 + len(pieces) // _SAMPLED_PIECES]))


def _centres(rows: Rows, video_ids: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """(videos, size): what to take off their rows. For a stream that shows the set, that is their own mean."""
    if not rows.stream.of_the_set:
        return np.broadcast_to(usual, (len(video_ids), len(usual)))
    known: dict[int, np.ndarray] = rows.catalogue.derived(("videos' means", rows.stream.name), dict)
    ids, owners = np.unique(video_ids, return_inverse=True)
    for video_id in set(ids.tolist()) - known.keys():
        own: Runs = rows.in_videos(np.array([video_id]))
        stride = -(-own.lengths[0] // _ROWS_FOR_A_MEAN)
        known[video_id] = rows.seen(np.arange(own.firsts[0], own.ends[0], stride)).mean(axis=0)
    lengths = lengths_of(whole_videos(rows.catalogue, ids))[:, None].astype(np.float32)
    means = np.array([known[video_id] for video_id in ids.tolist()])
    return (usual + (means - usual) * lengths / (lengths + _HALF_A_SET))[owners]
