"""What a library holds."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.media.sequences import Numbered, is_still
from shotseek.engine.timeline import Span

with deferred_imports():
    import hashlib

if TYPE_CHECKING:
    from shotseek.engine.media.reader import VideoReader
    from shotseek.engine.media.viewing import Viewing

_FINGERPRINT_BLOCKS = 16
_FINGERPRINT_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class SourceFile:
    """A file as it was when indexed. Numbered pictures that are one video go by the first one's path.

    Pictures at another rate are another video, so the rate is in their fingerprint: DIGEST@RATE for a stack, and
    DIGEST*FILES@RATE for numbered ones.
    """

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

    @classmethod
    def of_numbered(cls, pictures: Numbered) -> "SourceFile":
        stamp = pictures.stamp()
        return cls(pictures.files[0], f"{pictures.digest()}*{len(pictures.files)}", *stamp)

    def at_rate(self, rate: Fraction | None) -> "SourceFile":
        return replace(self, fingerprint=f"{self.contents}@{rate}") if rate else self

    @property
    def contents(self) -> str:
        return self.fingerprint.partition("@")[0]

    @property
    def sequence_rate(self) -> Fraction | None:
        """Of pictures that are played as video."""
        return Fraction(rate) if (rate := self.fingerprint.partition("@")[2]) else None

    @property
    def is_numbered(self) -> bool:
        return "*" in self.fingerprint

    @property
    def is_still(self) -> bool:
        return is_still(self.path) and "@" not in self.fingerprint

    @property
    def stamp(self) -> tuple[int, int]:
        return self.size, self.modified

    def is_untouched(self) -> bool:
        """By its size and date alone."""
        with suppress(OSError):
            return self.stamp_now() == self.stamp
        return False

    def stamp_now(self) -> tuple[int, int]:
        status = self.path.stat()
        return Numbered.around(self.path).stamp() if self.is_numbered else (status.st_size, status.st_mtime_ns)

    def as_now(self) -> "SourceFile":
        if self.stamp_now() == self.stamp:
            return self
        now = self.of_numbered(Numbered.around(self.path)) if self.is_numbered else self.of(self.path)
        return replace(now, path=self.path).at_rate(self.sequence_rate)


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
        tick, rate = self.time_base, self.rate  # in whole numbers, since it is asked of every mark
        return 2 * self.duration * tick.numerator * rate.numerator < 3 * tick.denominator * rate.denominator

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

    def open(self, *, threads: int = 0, for_analysis: bool = False, viewing: "Viewing | None" = None) -> "VideoReader":
        """To read it as it was indexed."""
        from shotseek.engine.media.reader import VideoReader

        rate, end = self.source.sequence_rate, self.track.duration
        return VideoReader(
            self.path, threads=threads, for_analysis=for_analysis, sequence_rate=rate, end=end, viewing=viewing
        )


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
