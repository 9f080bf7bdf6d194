"""Timecode that FFmpeg gives no tag for."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from shotseek.engine.times import Timecode

_DV_BLOCK, _DV_SEQUENCE = 80, 150 * 80  # bytes
_DV_TIMECODE_PACK = 0x13
_MOST_BOXES = 1000  # side by side

Extent = tuple[int, int]  # of a box's contents, in its file


def in_dv_frame(frame: bytes) -> str | None:
    """The second and third block of each of its sequences hold six packs each (IEC 61834)."""
    for sequence in range(0, len(frame) - _DV_SEQUENCE + 1, _DV_SEQUENCE):
        for at in (sequence + block * _DV_BLOCK + 6 + 8 * pack for block in (1, 2) for pack in range(6)):
            if frame[at] == _DV_TIMECODE_PACK:
                digits = bytes(
                    byte & mask for byte, mask in zip(frame[at + 1 : at + 5], b"\x3f\x7f\x7f\x3f", strict=True)
                )
                drop = frame[at + 1] & 0x40 and not frame[3] & 0x80  # at 25 frames, that bit means nothing
                if digits.hex().isdecimal():
                    frames, seconds, minutes, hours = digits.hex(" ").split()
                    return f"{hours}:{minutes}:{seconds}{';' if drop else ':'}{frames}"
    return None


class TimecodeTrack(NamedTuple):
    """QuickTime's `tmcd`. FFmpeg gives up on one that counts no frames, or drops frames at a rate that cannot."""

    first: int | None  # frames from 00:00:00:00
    labels: int  # a second, or 0

    @classmethod
    def of(cls, path: Path) -> "TimecodeTrack | None":
        with suppress(OSError, struct.error), path.open("rb") as file:
            for table in _inside(file, (0, path.stat().st_size), b"moov", b"trak", b"mdia", b"minf", b"stbl"):
                for start, _ in _inside(file, table, b"stsd"):
                    kind, labels = _read(file, start, ">12x4s24xB")
                    if kind == b"tmcd":
                        return cls(_first_sample(file, table), labels)
        return None

    def label(self, rate: Fraction) -> str | None:
        """In frames of the picture, which has that rate."""
        if self.first is None:
            return None
        labels = self.labels or max(1, round(rate))
        seconds, frames = divmod(self.first, labels)
        return str(Timecode(seconds % (24 * 3600), frames * round(rate) // labels, drop=False))


def _first_sample(file: BinaryIO, table: Extent) -> int | None:
    for kind, form in ((b"stco", ">4xII"), (b"co64", ">4xIQ")):
        for start, _ in _inside(file, table, kind):
            with suppress(OSError, ValueError, struct.error):
                count, offset = _read(file, start, form)
                return _read(file, offset, ">i")[0] if count else None
    return None


def _inside(file: BinaryIO, extent: Extent, kind: bytes, *deeper: bytes) -> Iterator[Extent]:
    for own, inner in islice(_boxes(file, *extent), _MOST_BOXES):
        if own == kind:
            yield from _inside(file, inner, *deeper) if deeper else [inner]


def _boxes(file: BinaryIO, at: int, end: int) -> Iterator[tuple[bytes, Extent]]:
    while at + 8 <= end:
        (size, kind), header = _read(file, at, ">I4s"), 8
        if size == 1:
            (size,), header = _read(file, at + 8, ">Q"), 16
        if (size := size or end - at) < header:
            return
        yield kind, (at + header, min(at + size, end))
        at += size


def _read(file: BinaryIO, at: int, form: str) -> tuple:
    file.seek(at)
    return struct.unpack(form, file.read(struct.calcsize(form)))
