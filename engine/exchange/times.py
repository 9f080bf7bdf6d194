"""Times as lists write them: seconds, h:mm:ss.sss, or timecode."""

import re
from dataclasses import dataclass
from fractions import Fraction

from shotseek.engine.errors import ShotseekError

_TIMECODE = re.compile(r"(\d{1,2})[:;]([0-5]\d)[:;]([0-5]\d)[:;](\d{1,3})")
_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]?\d(?:[.,]\d{1,20})?)")
_SECONDS = re.compile(r"\+?((?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d\d?)?)\s*(?:s|secs?|seconds?)?", re.I)
_HEADINGS = ("{} time seconds", "{} seconds", "{} sec", "{} s", "{}", "{} time", "{} timecode", "{} tc")


@dataclass(frozen=True)
class Timecode:
    """A frame's label. Which frame that is depends on the rate."""

    seconds: int
    frames: int
    drop: bool  # written with a semicolon

    def __str__(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{';' if self.drop else ':'}{self.frames:02}"

    def elapsed(self, rate: Fraction, drop: bool) -> Fraction:
        """Seconds since 00:00:00:00."""
        labels = max(round(rate), 1)  # a second
        minutes = self.seconds // 60
        dropped = labels // 15 * (minutes - minutes // 10) if drop and labels % 30 == 0 and rate != labels else 0
        return (self.seconds * labels + self.frames - dropped) / rate


Time = Fraction | Timecode  # a fraction is seconds


def time_headings(*words: str) -> list[str]:
    return [form.format(word) for word in words for form in _HEADINGS]


def parse_timecode(text: str) -> Timecode | None:
    if not (match := _TIMECODE.fullmatch(text)):
        return None
    hours, minutes, seconds, frames = map(int, match.groups())
    return Timecode(hours * 3600 + minutes * 60 + seconds, frames, ";" in text)


def parse_time(text: str, place: str, what: str) -> Time:
    if timecode := parse_timecode(text):
        return timecode
    if match := _CLOCK.fullmatch(text):
        return int(match[1] or 0) * 3600 + int(match[2]) * 60 + Fraction(match[3].replace(",", "."))
    if match := _SECONDS.fullmatch(text):
        return Fraction(match[1].replace(",", "."))
    if not text:
        raise ShotseekError(f"{place}the {what} is missing.")
    raise ShotseekError(f'{place}cannot read the {what} "{text[:40]}". Write seconds, h:mm:ss.sss or hh:mm:ss:ff.')
