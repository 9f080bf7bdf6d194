"""Counting a video's frames as an editing program does."""

import math
from dataclasses import dataclass
from fractions import Fraction

from shotseek.engine.library.records import Track
from shotseek.engine.times import Timecode, parse_timecode

_USUAL = (*map(Fraction, (60, 50, 48, 30, 25, 24)), *(Fraction(each * 1000, 1001) for each in (60, 48, 30, 24)))
_SAME_RATE = 3e-4  # 23.98 is 24000/1001, and 24 is not
_FASTEST = 240  # a container that claims more is stating its time base
_DAY_SECONDS = 24 * 3600


@dataclass(frozen=True)
class FrameClock:
    """A rate, and the labels that its frames carry."""

    rate: Fraction  # whole, or a whole number's 1000/1001
    drop: bool = False
    first: int = 0  # frames from 00:00:00:00 to the first one

    @classmethod
    def of(cls, track: Track, fastest: int | None = None) -> "FrameClock":
        """Where timecode cannot count at the track's rate, it counts real time at a usual one that fits."""
        rate = _countable(track.rate, fastest or _FASTEST)
        if not (label := parse_timecode(track.timecode or "")):
            return cls(rate)
        frames = label.frames * round(rate) // max(1, round(track.rate))
        return cls(rate, label.drop and rate.denominator > 1 and round(rate) % 30 == 0).from_label(
            label.seconds, frames
        )

    def from_label(self, seconds: int, frames: int = 0) -> "FrameClock":
        elapsed = Timecode(seconds, frames, self.drop).elapsed(self.rate, self.drop)
        return FrameClock(self.rate, self.drop, int(elapsed * self.rate))

    def follows(self, track: Track) -> bool:
        """Whether its frames are the track's own."""
        return math.isclose(self.rate, track.rate, rel_tol=_SAME_RATE)

    def frame(self, track: Track, ticks: int) -> int:
        """The frame that begins nearest, since containers round their timestamps."""
        return math.floor(ticks * track.time_base * (track.rate if self.follows(track) else self.rate) + Fraction(1, 2))

    def frames(self, track: Track, start: int, end: int) -> range:
        """At least one, and all inside the video."""
        first = max(0, min(self.frame(track, start), self.frame(track, track.duration) - 1))
        return range(first, max(self.frame(track, end), first + 1))

    def label(self, frame: int) -> Timecode:
        count, labels = self.first + frame, round(self.rate)
        if self.drop:  # each minute but every tenth skips its first labels
            skipped = labels // 15
            tens, rest = divmod(count, 600 * labels - 9 * skipped)
            count += skipped * (9 * tens + max(0, rest - skipped) // (60 * labels - skipped))
        return Timecode(count // labels % _DAY_SECONDS, count % labels, self.drop)

    def __str__(self) -> str:
        return f"{float(self.rate):.5g}"


def _countable(rate: Fraction, fastest: int) -> Fraction:
    whole = max(1, round(rate))
    for each in (Fraction(whole), Fraction(whole * 1000, 1001)):
        if each <= fastest and math.isclose(each, rate, rel_tol=_SAME_RATE):
            return each
    dividing = [each for each in _USUAL if (max(each, rate) / min(each, rate)).denominator == 1]
    return min(dividing or _USUAL, key=lambda each: abs(each - rate))
