"""What a worker process does to sample one video for a vocabulary."""

import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from shotseek.engine.indexing.tasks import Split
from shotseek.engine.media.pieces import pieces
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.streams.actors.described import closeups
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.local.points import Points, find_points, find_points_in
from shotseek.engine.streams.material import Material

_WINDOW_SECONDS = 5
_SAMPLED_SHARE = 0.1  # of a long video
_CHEAP_PIXELS = 300_000  # a larger picture costs more to decode, and so is owed fewer windows
_WINDOWS_A_TASK = 3
_SMALL = 0.05  # of the picture
_POINTS = 500  # for each piece


def probe(path: Path, folder: Path, *, report: Callable[[float], None], sequence_rate: Fraction | None = None) -> None:
    """Raises unless the file has a frame to show."""
    VideoReader(path, threads=1, sequence_rate=sequence_rate).close()


def sample_points(
    path: Path,
    folder: Path,
    *,
    report: Callable[[float], None],
    least: float,
    most: int,
    starts: list[float] | None = None,
    sequence_rate: Fraction | None = None,
) -> list[Points] | Split:
    """From `least` to `most` evenly spaced windows, if the video holds them. A short video is taken whole."""
    with VideoReader(path, threads=1, for_analysis=True, sequence_rate=sequence_rate) as reader:
        seconds = reader.stated_seconds or 0
        room = max(1, round(seconds / _WINDOW_SECONDS))
        if starts is None:
            least *= min(1, _CHEAP_PIXELS / (reader.geometry.width * reader.geometry.height))
            count = min(room, max(math.ceil(least), min(most, round(room * _SAMPLED_SHARE))))
            starts = [max(0.0, (window + 0.5) * seconds / count - _WINDOW_SECONDS / 2) for window in range(count)]
            if count > _WINDOWS_A_TASK:
                return Split(
                    [{"starts": starts[first : first + _WINDOWS_A_TASK]} for first in range(0, count, _WINDOWS_A_TASK)]
                )

        sample = []
        for number, start in enumerate(starts):
            window = (start, start + _WINDOW_SECONDS) if room > 1 else (0, 2 * _WINDOW_SECONDS)
            first, last = (math.ceil(time / reader.time_base) for time in window)
            report(number / len(starts))
            # A cut inside a window spoils a few points, which matters less than the time to find it.
            for piece in pieces(reader, cuts=(), within=(first, last)):
                material = Material(piece)
                sample.append((whole := find_points(material, _POINTS)).compact())
                # A small actor's motion is not that of its few pixels in the frame.
                small = [each for each, wanted in closeups(material) if wanted and each.size < _SMALL]
                sample += [find_points_in(each, whole, _POINTS).compact() for each in small[:1]]
        # Nothing is there if the stated duration was wrong.
        return sample or [find_points(Movement(next(pieces(reader, cuts=()))), _POINTS).compact()]
