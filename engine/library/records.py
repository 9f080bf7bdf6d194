"""What a library holds."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from shotseek.engine.timeline import Span

_FINGERPRINT_BLOCKS = 16
_FINGERPRINT_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class SourceFile:
    """A file as it was when indexed."""

    path: Path
    fingerprint: str
    size: int
    modified: int

    @classmethod
    def of(cls, path: Path) -> "SourceFile":
        """The fingerprint covers the size and 1 MB from all through the file, so it is quick on any."""
        status = path.stat()
        digest = hashlib.blake2b(str(status.st_size).encode(), digest_size=16)
        with path.open("rb") as file:
            for block in range(_FINGERPRINT_BLOCKS):
                file.seek(max(0, status.st_size - _FINGERPRINT_BLOCK_BYTES) * block // (_FINGERPRINT_BLOCKS - 1))
                digest.update(file.read(_FINGERPRINT_BLOCK_BYTES))
        return cls(path, digest.hexdigest(), status.st_size, status.st_mtime_ns)

    @property
    def stamp(self) -> tuple[int, int]:
        return self.size, self.modified

    def is_untouched(self) -> bool:
        """By its size and date alone."""
        with suppress(OSError):
            status = self.path.stat()
            return (status.st_size, status.st_mtime_ns) == self.stamp
        return False

    def as_now(self) -> "SourceFile":
        return self if self.is_untouched() else SourceFile.of(self.path)


@dataclass(frozen=True)
class Track:
    """A video's picture track. Sizes are as displayed, and times are in ticks of `time_base`."""

    time_base: Fraction
    origin: int  # the first displayed frame's timestamp in the file
    duration: int
    width: int
    height: int
    rate: Fraction = Fraction(25)  # nominal frames a second, for timecodes only
    timecode: str | None = None  # of the first frame
    recorded: str | None = None  # the day in the file's tags, as YYYY-MM-DD

    @property
    def is_one_frame(self) -> bool:
        return self.duration * self.time_base * self.rate < 1.5

    def seconds(self, ticks: int) -> float:
        return ticks * self.time_base.numerator / self.time_base.denominator

    def ticks(self, seconds: float) -> int:
        return round(seconds / self.time_base)


@dataclass(frozen=True)
class Video:
    id: int
    source: SourceFile
    track: Track
    cutting: str = ""  # how its shots were arrived at
    guest: bool = False  # whether it came from outside as an example, and is no part of the footage

    @property
    def path(self) -> Path:
        return self.source.path


@dataclass(frozen=True)
class Shot:
    """A shot. Times are seconds from the video's first displayed frame, and `end` is exclusive."""

    id: int
    video: Path
    start: float
    end: float
    width: int
    height: int
    has_face: bool
    span: Span


@dataclass(frozen=True)
class Keyframe:
    time: int  # ticks
    jpeg: bytes
