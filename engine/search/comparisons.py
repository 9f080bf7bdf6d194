"""The kinds of value that conditions compare. Each makes a test from an operator and the text that follows it."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.ratings import MOST_STARS
from shotseek.engine.library.spelling import heading_key, natural_key, plain
from shotseek.engine.search import typed_values
from shotseek.engine.search.conditions import OPERATORS
from shotseek.engine.search.typed_values import Date, date_readings
from shotseek.engine.times import parse_seconds, parse_timecode

Test = Callable[[Any], bool]
Parts = TypeVar("Parts", str, Date)

_ORDERS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MATCHING, _ORDERING = ("=", "!=", "~", "!~"), ("=", "!=", "<", "<=", ">", ">=")
_CLOCK = re.compile(r"[0-9]{1,2}(?:[:;.][0-5][0-9]){1,2}|[0-9]{1,2}(?:[:;.][0-5][0-9]){2}[:;.][0-9]{1,3}")
_DIGITS = re.compile(r"[0-9]+")
_CODECS = {"avc": "h264", "h265": "hevc", "mpeg1": "mpeg1video", "mpeg2": "mpeg2video", "dv": "dvvideo"}


@dataclass(frozen=True)
class Kind:
    operators: tuple[str, ...]
    test: Callable[[str, str], Test]  # it is never given an operator that begins with !


def _text(equals: Callable[[str], Test]) -> Kind:
    """`equals` is given `plain` text, and so is its test."""

    def test(sign: str, text: str) -> Test:
        wanted = plain(text)
        if sign == "~":
            return lambda own: wanted in plain(own)
        same = equals(wanted)
        return lambda own: same(plain(own))

    return Kind(_MATCHING, test)


def _same_camera(wanted: str) -> Test:
    """All of it, its make, or its model. Sony ends a model with letters for its market and its kit, as in FX6VK."""
    name = re.escape(wanted)
    pattern = re.compile(rf"{name}|(?:.*[ -]){name}|(?:sony .*\b){name}(?<=[0-9])[tv]k?")
    return lambda own: bool(pattern.fullmatch(own)) or own.partition(" ")[0] == wanted


def _same_codec(wanted: str) -> Test:
    name = _CODECS.get(heading_key(wanted), heading_key(wanted))
    return lambda own: heading_key(own) == name


def _folder(sign: str, text: str) -> Test:
    """Any folder that the file is under, by its name or by as much of its path as is given."""
    wanted = plain(text).replace("\\", "/")
    if wanted.startswith("~/"):
        wanted = plain(Path.home().as_posix()) + wanted[1:]
    if sign == "~":
        return lambda own: wanted in plain(own)
    if wanted.startswith("/"):
        return lambda own: f"{plain(own)}/".startswith(f"{wanted.rstrip('/')}/")
    return lambda own: f"/{wanted.removeprefix('./').rstrip('/')}/" in f"{plain(own)}/"


def _number(read: Callable[[str], float | None], meaning: str, near: float = 0) -> Kind:
    """Two that differ by less than the share `near` are equal."""

    def test(sign: str, text: str) -> Test:
        if (wanted := read(text.strip())) is None:
            raise ShotseekError(f"It takes {meaning}.")
        return lambda own: _ORDERS[sign](wanted if math.isclose(own, wanted, rel_tol=near) else own, wanted)

    return Kind(_ORDERING, test)


def _stars(text: str) -> float | None:
    stars = len(text) if re.fullmatch(r"[*★]+", text) else typed_values.count(re.sub(r" *stars?$", "", text.lower()))
    return stars if stars is not None and 0 <= stars <= MOST_STARS else None


def _seconds(text: str) -> float | None:
    return None if (seconds := parse_seconds(text)) is None else float(seconds)


def _in_order(sign: str, own: Parts, wanted: Parts) -> bool:
    """As far as both go, so all of March is =2020-03, and none of it is >2020-03."""
    return _ORDERS[sign](own[: len(wanted)], wanted[: len(own)])


def _one_date(text: str) -> Date | None:
    readings = sorted(date_readings(text))
    if len(readings) > 1:
        first, second = ("{:04}-{:02}-{:02}".format(*each) for each in readings)
        raise ShotseekError(f"It could mean {first} or {second}. Write one of those.")
    return readings[0] if readings else None


def _date(sign: str, text: str) -> Test:
    if sign == "=" and not text:
        return operator.not_
    if not (wanted := _one_date(text)):
        raise ShotseekError("It takes a date, such as 2020, 2020-03, 2020-03-25, 25 March 2020 or 2020-03-25 14:30.")
    stated = f"{wanted[0]:04}" + "".join(f"{mark}{part:02}" for mark, part in zip("-- ::", wanted[1:], strict=False))
    return lambda own: bool(own) and _in_order(sign, own, stated)  # as text, since every file has a time of its own


def _timecode(sign: str, text: str) -> Test:
    if sign == "=" and not text:
        return operator.not_
    if not _CLOCK.fullmatch(text):
        raise ShotseekError("It takes a timecode, such as 10:00:00:00, or its hours and minutes.")
    wanted = _parts(text)
    return lambda own: bool(parse_timecode(own)) and _in_order(sign, _parts(own), wanted)


def _parts(time: str) -> tuple[int, ...]:
    return tuple(map(int, _DIGITS.findall(time)))


def _cell(sign: str, text: str) -> Test:
    """A catalogue's column has no one kind, so cells are ordered as numbers, dates or text, as the value is."""
    if sign == "~":
        return TEXT.test(sign, text)
    if sign == "=":
        same, dates = TEXT.test(sign, text), date_readings(text)
        if len(dates) != 1:
            return same
        period = dates.pop()
        return lambda own: same(own) or (str(period[0]) in own and _dated(sign, own, period, max(2, len(period))))
    amount, date, key = typed_values.count(text), _one_date(text), natural_key(text)

    def holds(own: str) -> bool:
        is_day = bool(date) and len(own) == 8 and bool(date_readings(own))  # 20200325 is a number too
        if amount is not None and not is_day and (own_amount := typed_values.count(own)) is not None:
            return _ORDERS[sign](own_amount, amount)
        if date:
            return _dated(sign, own, date)
        return amount is None and bool(own) and _ORDERS[sign](natural_key(own), key)

    return holds


def _dated(sign: str, cell: str, wanted: Date, least: int = 1) -> bool:
    """However the cell is read, where it has `least` parts of a date or more."""
    readings = date_readings(cell)
    return bool(readings) and all(len(each) >= least and _in_order(sign, each, wanted) for each in readings)


TEXT = _text(lambda wanted: wanted.__eq__)
NAME = _text(lambda wanted: lambda own: wanted in (own, own.rpartition(".")[0] or own))
CAMERA = _text(_same_camera)
CODEC = _text(_same_codec)
FOLDER = Kind(_MATCHING, _folder)
DATE = Kind(_ORDERING, _date)
TIMECODE = Kind(_ORDERING, _timecode)
CELL = Kind(OPERATORS, _cell)
COUNT = _number(typed_values.count, "a number")
PIXELS = _number(lambda text: typed_values.count(re.sub(r" *(?:px|p|i)$", "", text)), "a number of pixels")
RATE = _number(typed_values.frame_rate, "frames a second, such as 25, 29.97 or 24000/1001", 3e-4)
SIZE = _number(typed_values.byte_count, "a size, such as 500MB, 1.5GB or 2GiB, with no thousands separators")
STARS = _number(_stars, f"0 to {MOST_STARS} stars")
SECONDS = _number(_seconds, "a length, such as 90 or 1:30")
