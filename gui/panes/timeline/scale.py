"""Which part of a video is in sight, and where its ticks lie on the screen."""

from dataclasses import dataclass, replace
from math import floor

import numpy as np

from shotseek.engine.api.window.footage import Span, Video

_WIDEST_FRAME = 48  # pixels


@dataclass(frozen=True)
class Scale:
    video: Video
    left: int  # pixels
    width: int
    first: float  # ticks
    length: float

    @classmethod
    def of_whole(cls, video: Video, left: int, width: int) -> "Scale":
        return cls(video, left, width, 0, video.track.duration)

    @property
    def last(self) -> float:
        return self.first + self.length

    @property
    def per_pixel(self) -> float:
        return self.length / self.width

    @property
    def is_whole(self) -> bool:
        return self.length >= self.video.track.duration

    @property
    def frame_length(self) -> float:
        """In ticks, at the nominal rate."""
        return float(1 / (self.video.track.rate * self.video.track.time_base))

    @property
    def pixel_edges(self) -> np.ndarray:
        return np.linspace(self.first, self.last, self.width + 1)

    def x(self, tick: float) -> float:
        """Kept near the screen, since Qt is slow to draw what is miles wide."""
        return self.left + min(max((tick - self.first) / self.per_pixel, -self.width), 2 * self.width)

    def tick(self, x: float) -> float:
        return min(max(self.first + (x - self.left) * self.per_pixel, 0), self.video.track.duration)

    def shows(self, start: float, end: float) -> bool:
        """Any of that time."""
        return start <= self.last and self.first <= end

    def nominal_frame(self, tick: float) -> Span:
        """Where the frame at a tick would lie if the rate were constant."""
        duration, length = self.video.track.duration, self.frame_length
        number = floor((min(max(tick, 0), duration - 1) + 0.5) / length)
        start = min(round(number * length), duration - 1)
        return Span(self.video.id, start, min(max(round((number + 1) * length), start + 1), duration))

    def showing(self, first: float, length: float) -> "Scale":
        """As nearly as the video allows."""
        length = self._possible(length)
        return replace(self, first=min(max(first, 0), self.video.track.duration - length), length=length)

    def moved(self, pixels: float) -> "Scale":
        return self.showing(self.first + pixels * self.per_pixel, self.length)

    def zoomed(self, factor: float, about: float) -> "Scale":
        """The tick `about` stays where it is on the screen."""
        length = self._possible(self.length / factor)
        return self.showing(about - (about - self.first) * length / self.length, length)

    def _possible(self, length: float) -> float:
        return min(max(length, self.frame_length * self.width / _WIDEST_FRAME), self.video.track.duration)
