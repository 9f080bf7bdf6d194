"""Which pictures are the frames of one video, by their names."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError

with deferred_imports():
    import hashlib

_STILLS = "avif bmp heic heif hif insp jfif jpe jpeg jpg png tif tiff webp"
STILL_SUFFIXES = frozenset(f".{suffix}" for suffix in _STILLS.split())
FRAME_SUFFIXES = frozenset({".dpx", ".exr", ".j2k", ".jp2", ".pgm", ".ppm", ".tga"})  # footage only as a sequence
PICTURE_SUFFIXES = STILL_SUFFIXES | FRAME_SUFFIXES
SLOWEST, FASTEST = Fraction(1, 10), 1000  # frames a second
_NUMBER = re.compile(r"([0-9]+)")
_RATE = re.compile(r"[0-9]{1,9}([.][0-9]{1,20}|/[1-9][0-9]{0,8})?")
_SAMPLED_FILES, _SAMPLED_BYTES = 64, 1 << 14


def is_still(path: PurePath) -> bool:
    """By its suffix."""
    return path.suffix.lower() in STILL_SUFFIXES


def is_picture(path: PurePath) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def sequence_rate_of(given: float | str | Fraction) -> Fraction:
    """29.97 stands for 30000/1001, and likewise for the other NTSC rates."""
    text = str(given).strip().replace(",", ".")
    if not _RATE.fullmatch(text) or not SLOWEST <= (rate := Fraction(text)) <= FASTEST:
        raise ShotseekError(
            f"A sequence's rate is from {float(SLOWEST)} to {FASTEST} frames a second, "
            f'such as 25, 29.97 or 30000/1001, and not "{text[:40]}".'
        )
    whole = round(rate)
    ntsc = Fraction(whole * 1000, 1001)
    return ntsc if abs(rate - ntsc) < 0.005 and 0 in (whole % 24, whole % 30) else rate.limit_denominator(1001)


class Pattern(NamedTuple):
    before: str
    after: str
    first: int
    digits: int


@dataclass(frozen=True)
class Numbered:
    """Files of one folder whose names differ in one number, in its order. A stack is one file."""

    files: tuple[Path, ...]
    numbers: tuple[int, ...] = (0,)

    @classmethod
    def around(cls, path: Path) -> "Numbered":
        """Those that a file is among, whether or not it is still there."""
        shape = _shape(path.name)
        listing = os.listdir(path.parent)  # noqa: PTH208 (quicker)
        names = {name for name in listing if name.startswith(shape[0]) and _shape(name) == shape}
        return next(each for each in runs_in(path.parent, names | {path.name}) if path in each.files).among(names)

    def among(self, names: Container[str]) -> "Numbered":
        """Those that have these names, if any do."""
        there = [pair for pair in zip(self.files, self.numbers, strict=True) if pair[0].name in names]
        return Numbered(*zip(*there, strict=True)) if there else self

    @property
    def missing(self) -> int:
        """Numbers that it skips. They may go up in steps."""
        return self._steps[-1] + 1 - len(set(self.numbers))

    @property
    def places(self) -> list[int]:
        """Each file's frame. A few missing numbers are dropped frames. With many, the numbers count something else."""
        counts = self.missing <= max(2, len(self.files) // 4) and len(set(self.numbers)) == len(self.numbers)
        return self._steps if counts else list(range(len(self.files)))

    @property
    def pattern(self) -> Pattern | None:
        """If each frame's number is one more than the last one's, and is written alike."""
        name, first = self.files[0].name, self.numbers[0]
        if self.places == [number - first for number in self.numbers]:
            for found in _NUMBER.finditer(name):
                before, after, digits = name[: found.start()], name[found.end() :], len(found[0])
                if [file.name for file in self.files] == [f"{before}{each:0{digits}}{after}" for each in self.numbers]:
                    return Pattern(before, after, first, digits)
        return None

    @property
    def _steps(self) -> list[int]:
        step = math.gcd(*(later - earlier for earlier, later in pairwise(self.numbers))) or 1
        return [(number - self.numbers[0]) // step for number in self.numbers]

    def stamp(self) -> tuple[int, int]:
        """Their size in all, and when the last of them was modified."""
        statuses = [file.stat() for file in self.files]
        return sum(each.st_size for each in statuses), max(each.st_mtime_ns for each in statuses)

    def digest(self) -> str:
        """Of every file's size and place, and 1 MB from all through them."""
        sizes = [file.stat().st_size for file in self.files]
        digest = hashlib.blake2b(repr((sizes, self.places)).encode(), digest_size=16)
        for index in sorted({(len(sizes) - 1) * each // (_SAMPLED_FILES - 1) for each in range(_SAMPLED_FILES)}):
            if self.files[index].is_file():
                with self.files[index].open("rb") as file:
                    file.seek(max(0, sizes[index] - _SAMPLED_BYTES) // 2)
                    digest.update(file.read(_SAMPLED_BYTES))
        return digest.hexdigest()


def runs_in(folder: Path, names: Iterable[str]) -> list[Numbered]:
    """Every name is in one. Where names have several numbers, the one with most values counts the frames."""
    alike = defaultdict(list)
    for name in names:
        alike[_shape(name)].append(name)
    runs = defaultdict(list)
    for shape, own in alike.items():
        numbers = [_NUMBER.findall(name.rpartition(".")[0]) or ["0"] for name in own]
        _, counter = max((len(set(values)), place) for place, values in enumerate(zip(*numbers, strict=True)))
        for name, values in zip(own, numbers, strict=True):
            runs[shape, *values[:counter], *values[counter + 1 :]].append((int(values[counter]), name))
    return [
        Numbered(tuple(folder / name for _, name in run), tuple(number for number, _ in run))
        for run in map(sorted, runs.values())
    ]


def _shape(name: str) -> tuple[str, ...]:
    """What stands between its numbers."""
    stem, _, suffix = name.rpartition(".")
    return *_NUMBER.split(stem)[::2], suffix.lower()
