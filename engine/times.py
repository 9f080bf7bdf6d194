"""Times as people and lists write them: seconds, h:mm:ss.sss, or timecode."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from shotseek.engine.errors import ShotseekError

_TIMECODE = re.compile(r"(\d{1,2})[:;]([0-5]\d)[:;]([0-5]\d)[:;](\d{1,3})")
# [[h:]m:]s, with a decimal point or comma. It has no group, so that it can stand inside other patterns.
SECONDS_PATTERN = r"(?i:\+?(?:\d{1,6}:){0,2}(?:\d{1,12}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d\d?)?\s*(?:seconds?|secs?|s)?)"
_UNIT = re.compile(r"\s*s[a-z]*$", re.IGNORECASE)
_OVER_59 = re.compile(r":0*(?:[6-9]\d|[1-9]\d\d)")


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


def parse_timecode(text: str) -> Timecode | None:
    if not (match := _TIMECODE.fullmatch(text)):
        return None
    hours, minutes, seconds, frames = map(int, match.groups())
    return Timecode(hours * 3600 + minutes * 60 + seconds, frames, ";" in text)


def parse_seconds(text: str) -> Fraction | None:
    if not re.fullmatch(SECONDS_PATTERN, text):
        return None
    parts = _UNIT.sub("", text).replace(",", ".").split(":")
    return sum((Fraction(Decimal(part)) * 60**power for power, part in enumerate(reversed(parts))), Fraction())


def parse_time(text: str, place: str, what: str) -> Time:
    """A cell of a table, where 1:75 is likelier to be a broken timecode than 135 seconds."""
    if timecode := parse_timecode(text):
        return timecode
    if (seconds := parse_seconds(text)) is not None and not _OVER_59.search(text):
        return seconds
    if not text:
        raise ShotseekError(f"{place}the {what} is missing.")
    raise ShotseekError(f'{place}cannot read the {what} "{text[:40]}". Write seconds, h:mm:ss.sss or hh:mm:ss:ff.')
