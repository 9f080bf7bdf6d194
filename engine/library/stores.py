"""Files that only grow, holding features and thumbnails. The database says how much of each counts.

Bytes are on the disk before the transaction that records them, so a kill leaves at most an
unrecorded tail, which the next append writes over.
"""

import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.media import keyframes

FOLDER = "stores"
TIME_TYPE = np.dtype("<i8")
KEYFRAMES = f"keyframes-v{keyframes.VERSION}"


@dataclass(frozen=True)
class Extent:
    store: str
    offset: int
    size: int
    checksum: int


@dataclass(frozen=True)
class Store:
    library: Path
    name: str
    size: int  # recorded bytes

    @property
    def path(self) -> Path:
        return self.library / FOLDER / self.name

    def append(self, chunks: Iterable[bytes]) -> "Extent":
        """It counts only once the caller records it."""
        self._check()
        self.path.parent.mkdir(exist_ok=True)
        self.path.touch()
        checksum = 0
        with self.path.open("r+b") as file:
            file.seek(self.size)
            for chunk in chunks:
                file.write(chunk)
                checksum = zlib.crc32(chunk, checksum)
            file.flush()
            os.fsync(file.fileno())
            return Extent(self.name, self.size, file.tell() - self.size, checksum)

    def fill_out(self) -> None:
        """Pad a file that was cut short with zeros, which the checksums then show to be damage."""
        self.path.parent.mkdir(exist_ok=True)
        self.path.touch()
        if self.path.stat().st_size < self.size:
            os.truncate(self.path, self.size)

    def mapped(self, copies: Sequence[tuple[int, int, int]] = ()) -> np.ndarray:
        """The recorded bytes, read from the disk only when touched. `copies` (to, from, size) stay in memory."""
        self._check()
        if not self.size:
            return np.empty(0, "u1")
        values = np.asarray(np.memmap(self.path, mode="c" if copies else "r", shape=self.size))
        for target, source, size in copies:
            values[target : target + size] = values[source : source + size]
        values.flags.writeable = False
        return values

    def is_cut_short(self) -> bool:
        return self.size > 0 and not (self.path.is_file() and self.path.stat().st_size >= self.size)

    def _check(self) -> None:
        if self.is_cut_short():
            raise ShotseekError(
                f"The library is incomplete: {self.path} is missing or cut short. `shotseek check` rebuilds it."
            )
