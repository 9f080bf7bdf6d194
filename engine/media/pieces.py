"""A video as pieces: runs of sampled pictures, each inside one shot and of bounded length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from shotseek.engine.media.boundaries import GLIMPSE_SIZE, CutDetector
from shotseek.engine.media.geometry import with_area
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.timeline import STEPS_PER_SECOND, step_count

_PICTURE_PIXELS = 320 * 240
_NO_END = 2**63
_PIECE_STEPS = 10 * STEPS_PER_SECOND
_SPARE_STEPS = 5 * STEPS_PER_SECOND  # held back, so that no piece is a sliver and cuts can be decided


@dataclass(frozen=True, eq=False)
class Sample:
    """The frame on show when a step begins. Steps that share a frame share its sample."""

    time: int  # the frame's own start, in ticks
    seconds: float
    picture: np.ndarray  # BGR, upright, in the displayed shape


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    first_step: int
    ends_shot: bool
    samples: list[Sample]  # one for each step that begins inside the piece
    following: Sample | None  # a later frame of the same shot, for the last step's motion


def pieces(
    reader: VideoReader, *, cuts: Sequence[int] | None = None, within: tuple[int, int] | None = None
) -> Iterator[Piece]:
    """Decode the video, or a range of it, once. Memory does not depend on its length.

    Cuts are found unless they are given.
    """
    time_base = reader.time_base
    size = with_area((reader.geometry.width, reader.geometry.height), _PICTURE_PIXELS, least=32)
    detector, known = CutDetector(time_base), set(cuts or ())
    waiting: list[Sample] = []
    start, stop = within or (0, _NO_END)
    first_step = step_count(start, time_base)

    def sample_of(frame: Frame) -> Sample:
        return Sample(frame.start, float(frame.start * time_base), reader.picture(frame, size))

    def take(end: int, count: int, following: Sample | None, *, ends_shot: bool) -> Piece:
        nonlocal start, first_step
        piece = Piece(start, end, first_step, ends_shot, waiting[:count], following)
        del waiting[:count]
        start, first_step = end, first_step + count
        return piece

    for frame in takewhile(lambda frame: frame.start < stop, reader.frames(start)):
        if (due := step_count(min(frame.end, stop), time_base) - first_step - len(waiting)) > 0:
            waiting += [sample_of(frame)] * due
        cut = frame.start if frame.start in known else None
        if cuts is None:
            cut = detector.push(frame.start, reader.picture(frame, GLIMPSE_SIZE))
        # A detected cut must leave a step for the shot after it, in case the video ends here.
        if cut is not None and 0 < (count := step_count(cut, time_base) - first_step) <= len(waiting) - (cuts is None):
            yield take(cut, count, None, ends_shot=True)
        while len(waiting) >= _PIECE_STEPS + _SPARE_STEPS:
            end = int((first_step + _PIECE_STEPS) / time_base / STEPS_PER_SECOND)
            yield take(end, _PIECE_STEPS, waiting[_PIECE_STEPS], ends_shot=False)

    if waiting:
        following = sample_of(frame) if frame.start > waiting[-1].time else None
        yield take(min(frame.end, stop), len(waiting), following, ends_shot=True)
