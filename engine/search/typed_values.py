"""Dates, numbers and sizes as people type them. What cannot be read is None, or has no readings."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime

Date = tuple[int, ...]  # year, month, day, hour, minute and second, as far as they are given

_MONTHS = "january february march april may june july august september october november december"
_TIME = re.compile(r"(.+?)(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *([ap]m)? *(?:z|utc|[-+]\d\d:?\d\d)?")
_DATE_PART = re.compile(r"([0-9]{1,8})(?:st|nd|rd|th)?|([a-z]{3,})|[-/.:, ]+|(.)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,18}(?:[.,][0-9]+)?|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}")
_SIZE = re.compile(r"(.+?) *(?:([kmgt])(i?)b?|b|bytes?)?")


def date_readings(text: str) -> set[Date]:
    """There are two where the day cannot be told from the month. A time zone is dropped."""
    text, clock = text.strip().lower(), list[int]()
    if timed := _TIME.fullmatch(text):
        text, clock = timed[1], [int(part) for part in timed.group(2, 3, 4) if part]
        if timed[5]:
            clock[0] = clock[0] % 12 + 12 * (timed[5] == "pm")
    readings = set()
    for day in _days(text):
        with suppress(ValueError):
            datetime(*(*day, 1, 1)[:3], *clock)  # type: ignore[arg-type]
            if len(day) == 3 or not clock:
                readings.add((*day, *clock))
    return readings


def _days(text: str) -> list[Date]:
    parts = _DATE_PART.findall(text)
    numbers, names = [digits for digits, _, _ in parts if digits], [name for _, name, _ in parts if name]
    if any(stray for _, _, stray in parts) or len(names) > 1:
        return []
    if not names and len(numbers) == 1 and len(joined := numbers[0]) == 8:
        numbers = [joined[:4], joined[4:6], joined[6:]]
    years, rest = [each for each in numbers if len(each) == 4], [int(each) for each in numbers if len(each) < 3]
    if len(years) != 1 or len(rest) != len(numbers) - 1 or len(rest) + len(names) > 2:
        return []
    year = int(years[0])
    if names:
        return [(year, month, *rest) for month, name in enumerate(_MONTHS.split(), 1) if name.startswith(names[0])]
    return [(year, *rest)] if numbers[0] == years[0] else [(year, *rest), (year, *rest[::-1])]


def number(text: str) -> float | None:
    """With a decimal point or comma."""
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def count(text: str) -> float | None:
    """As `number`, where 1,080 is over a thousand."""
    return number(text.replace(",", "") if _GROUPED.fullmatch(text) else text)


def frame_rate(text: str) -> float | None:
    frames, divided, seconds = re.sub(r" *(?:fps|p)$", "", text.lower()).partition("/")
    above, below = number(frames.strip()), number(seconds.strip()) if divided else 1
    return above / below if above is not None and below else None


def byte_count(text: str) -> float | None:
    """A GB is 10^9 bytes, and a GiB 2^30. 1,500 MB could be either of two sizes, so it is neither."""
    if not (match := _SIZE.fullmatch(text.lower())):
        return None
    if not match[2]:
        return count(match[1])
    amount = None if _GROUPED.fullmatch(match[1]) else number(match[1])
    return None if amount is None else amount * (1024 if match[3] else 1000) ** ("kmgt".index(match[2]) + 1)
