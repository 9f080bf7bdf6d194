"""A video as pieces: runs of sampled pictures, each inside one shot and of bounded length."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from shotseek.engine.media.boundaries import GLIMPSE_SIZE, REACH_SECONDS, USUAL_SENSITIVITY, CutDetector
from shotseek.engine.media.geometry import with_area
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.timeline import STEPS_PER_SECOND, step_count

_PICTURE_PIXELS = 320 * 240
_DETAIL_PIXELS = 1_000_000
NO_END = 2**62
_PIECE_STEPS = 10 * STEPS_PER_SECOND
SPARE_STEPS = 5 * STEPS_PER_SECOND  # held back, so that no piece is a sliver and cuts can be decided


@dataclass(frozen=True, eq=False)
class Sample:
    """The frame on show when a step begins. Steps that share a frame share its sample."""

    time: int  # the frame's own start, in ticks
    seconds: float
    picture: np.ndarray  # BGR, upright, in the displayed shape
    detail: np.ndarray  # the same in grey, and as large as it is filmed, up to a megapixel


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    first_step: int
    ends_shot: bool
    samples: list[Sample]  # one for each step that begins inside the piece
    following: Sample | None  # a later frame of the same shot, for the last step's motion
    beyond: Sample | None = None  # on the last piece of a range: the next step's, if the video goes on

    def every(self, stride: int) -> range:
        """Those of its own steps whose number in the video is a multiple of the stride."""
        return range(-self.first_step % stride, len(self.samples), stride)

    @property
    def frames(self) -> list[Sample]:
        """One for each step, and one for where the last ends."""
        return [*self.samples, self.following or self.samples[-1]]


def pieces(
    reader: VideoReader,
    *,
    cuts: Sequence[int] | None = None,
    sensitivity: float = USUAL_SENSITIVITY,
    within: tuple[int, int] = (0, NO_END),
    on_frame: Callable[[int], None] = lambda _: None,
) -> Iterator[Piece]:
    """Decode the video, or a range of it, once. Memory does not depend on its length.

    Cuts are found unless they are given, in which case each falls on the nearest frame.
    """
    time_base, (start, stop) = reader.time_base, within
    size = with_area((reader.geometry.width, reader.geometry.height), _PICTURE_PIXELS, least=32)
    finder = CutDetector(time_base, sensitivity) if cuts is None else None
    given = deque(sorted(cut for cut in cuts or () if cut >= start))
    reach = round(REACH_SECONDS / time_base) if finder else 0
    queue = _Queue(time_base, start, stop)

    def sampled(frame: Frame) -> Sample:
        seconds = float(frame.start * time_base)
        return Sample(frame.start, seconds, reader.picture(frame, size), reader.grey(frame, _DETAIL_PIXELS))

    frame = None
    for frame in reader.frames(max(0, start - reach)):
        on_frame(frame.end)
        found = finder.push(frame.start, reader.glimpse(frame, GLIMPSE_SIZE)) if finder else []
        while given and 2 * given[0] < frame.start + frame.end:
            given.popleft()
            found = [frame.start]
        if queue.wants(frame):
            queue.add(frame, sampled(frame))
        yield from queue.cut_at(found)
        if queue.beyond and frame.end >= stop + reach:
            break
        yield from queue.overflow(decided=frame.start - reach)

    yield from queue.cut_at(finder.finish() if finder else [])
    yield from queue.overflow()
    if frame and queue.waiting:
        last = queue.beyond or sampled(frame)
        following = last if last.time > queue.waiting[-1].time else None
        yield queue.take(stop if queue.beyond else frame.end, len(queue.waiting), following, ends_shot=not queue.beyond)


class _Queue:
    """The samples of a range that are not yet in a piece."""

    def __init__(self, time_base: Fraction, start: int, stop: int) -> None:
        self._time_base, self._start = time_base, start
        self._first_step, self._end_step = step_count(start, time_base), step_count(stop, time_base)
        self._cuts: list[int] = []
        self.waiting: list[Sample] = []
        self.beyond: Sample | None = None

    def wants(self, frame: Frame) -> bool:
        return not self.beyond and step_count(frame.end, self._time_base) > self._first_step + len(self.waiting)

    def add(self, frame: Frame, sample: Sample) -> None:
        steps = step_count(frame.end, self._time_base)
        self.waiting += [sample] * (min(steps, self._end_step) - self._first_step - len(self.waiting))
        if steps > self._end_step:
            self.beyond = sample

    def cut_at(self, cuts: list[int]) -> Iterator[Piece]:
        """Every shot must have a step: a cut waits for the one after it, and a second cut in one step is dropped."""
        self._cuts += cuts
        while self._cuts:
            count = step_count(self._cuts[0], self._time_base) - self._first_step
            if count >= len(self.waiting) + bool(self.beyond) and count > 0:
                return
            cut = self._cuts.pop(0)
            if count > 0:
                later = len(self.waiting) - count
                yield from self.overflow(leaving=later)
                yield self.take(cut, len(self.waiting) - later, None, ends_shot=True)

    def overflow(self, *, decided: int = NO_END, leaving: int = 0) -> Iterator[Piece]:
        """No piece reaches past `decided`: while one frame is held, a cut just before it is still unreported."""
        while len(self.waiting) - leaving >= _PIECE_STEPS + SPARE_STEPS:
            end = int((self._first_step + _PIECE_STEPS) / self._time_base / STEPS_PER_SECOND)
            if end > decided:
                return
            yield self.take(end, _PIECE_STEPS, self.waiting[_PIECE_STEPS], ends_shot=False)

    def take(self, end: int, count: int, following: Sample | None, *, ends_shot: bool) -> Piece:
        samples, self.waiting = self.waiting[:count], self.waiting[count:]
        piece = Piece(
            self._start, end, self._first_step, ends_shot, samples, following, None if self.waiting else self.beyond
        )
        self._start, self._first_step = end, self._first_step + count
        return piece
