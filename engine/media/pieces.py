"""A video as pieces: runs of sampled pictures, each inside one shot and of bounded length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shotseek.engine.media.boundaries import GLIMPSE_SIZE, CutDetector
from shotseek.engine.media.geometry import with_area
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.timeline import STEPS_PER_SECOND, step_count

_PICTURE_PIXELS = 320 * 240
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
    ends_shot: bool
    samples: list[Sample]  # one for each step that begins inside the piece
    following: Sample | None  # a later frame of the same shot, for the last step's motion


def pieces(reader: VideoReader, *, find_cuts: bool) -> Iterator[Piece]:
    """Decode the video once. Memory does not depend on its length."""
    time_base = reader.time_base
    size = with_area((reader.geometry.width, reader.geometry.height), _PICTURE_PIXELS, least=32)
    detector = CutDetector(time_base)
    waiting: list[Sample] = []
    start = first_step = 0

    def take(end: int, count: int, following: Sample | None, *, ends_shot: bool) -> Piece:
        nonlocal start, first_step
        piece = Piece(start, end, ends_shot, waiting[:count], following)
        del waiting[:count]
        start, first_step = end, first_step + count
        return piece

    for frame in reader.frames():
        if (due := step_count(frame.end, time_base) - first_step - len(waiting)) > 0:
            waiting += [Sample(frame.start, float(frame.start * time_base), reader.picture(frame, size))] * due
        cut = detector.push(frame.start, reader.picture(frame, GLIMPSE_SIZE)) if find_cuts else None
        if cut is not None and 0 < (count := step_count(cut, time_base) - first_step) < len(waiting):
            yield take(cut, count, None, ends_shot=True)
        while len(waiting) >= _PIECE_STEPS + _SPARE_STEPS:
            end = int((first_step + _PIECE_STEPS) / time_base / STEPS_PER_SECOND)
            yield take(end, _PIECE_STEPS, waiting[_PIECE_STEPS], ends_shot=False)

    last = Sample(frame.start, float(frame.start * time_base), reader.picture(frame, size))
    yield take(frame.end, len(waiting), last if last.time > waiting[-1].time else None, ends_shot=True)
