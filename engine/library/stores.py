"""Files that only grow, holding features and thumbnails. The database says how much of each counts.

Bytes are on the disk before the transaction that records them, so a kill leaves at most an
unrecorded tail, which the next append writes over. Compacting a store makes a new file: its next generation.
"""

import mmap
import os
import re
import sqlite3
import weakref
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.disks import flush, flush_folder
from shotseek.engine.media import keyframes

FOLDER = "stores"
TIME_TYPE = np.dtype("<i8")
KEYFRAMES = f"keyframes-v{keyframes.VERSION}"
_FILE_NAME = re.compile(r".+-v\d+(-\d+)?(\.\d+)?")


@dataclass(frozen=True)
class Extent:
    store: str
    offset: int
    size: int
    checksum: int
    generation: int = 0  # of the store, in which alone the offset holds

    @property
    def row(self) -> tuple[str, int, int, int]:
        """As in the table of extents."""
        return self.store, self.offset, self.size, self.checksum


class _OpenFile:
    def __init__(self, path: Path) -> None:
        self.descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self.descriptor)


_open_files = weakref.WeakValueDictionary[tuple[Path, int], _OpenFile]()  # so that catalogues share descriptors


@dataclass(frozen=True)
class Store:
    library: Path
    name: str
    size: int  # recorded bytes
    generation: int = 0
    _file: _OpenFile | None = field(default=None, compare=False, repr=False)

    @property
    def path(self) -> Path:
        return self.library / FOLDER / (f"{self.name}.{self.generation}" if self.generation else self.name)

    def held(self) -> "Store":
        """One that can still be read once a compaction has deleted its file."""
        with suppress(OSError):
            key = self.path, self.path.stat().st_ino
            _open_files[key] = file = _open_files.get(key) or _OpenFile(self.path)
            return replace(self, _file=file)
        return self

    @property
    def is_held(self) -> bool:
        return self._file is not None or not self.size

    def append(self, chunks: Iterable[bytes]) -> "Extent":
        """It counts only once the caller records it."""
        if self.is_cut_short():
            raise self._incomplete()
        self._make()
        checksum = 0
        with self.path.open("r+b") as file:
            file.seek(self.size)
            for chunk in chunks:
                file.write(chunk)
                checksum = zlib.crc32(chunk, checksum)
            file.flush()
            flush(file.fileno())
            return Extent(self.name, self.size, file.tell() - self.size, checksum, self.generation)

    def fill_out(self) -> None:
        """Pad a file that was cut short with zeros, which the checksums then show to be damage."""
        self._make()
        if self.path.stat().st_size < self.size:
            os.truncate(self.path, self.size)

    def mapped(self, copies: Sequence[tuple[int, int, int]] = ()) -> np.ndarray:
        """The recorded bytes, read from the disk only when touched. `copies` (to, from, size) stay in memory."""
        if not self.size:
            return np.empty(0, "u1")
        try:
            file: _OpenFile | None = _OpenFile(self.path)
        except FileNotFoundError:
            file = self._file
        if not file or os.fstat(file.descriptor).st_size < self.size:
            raise self._incomplete()
        access = mmap.ACCESS_COPY if copies else mmap.ACCESS_READ
        values = np.frombuffer(mmap.mmap(file.descriptor, self.size, access=access), np.uint8)
        for target, source, size in copies:
            values[target : target + size] = values[source : source + size]
        values.flags.writeable = False
        return values

    def is_cut_short(self) -> bool:
        return size_of(self.path) < self.size

    def _make(self) -> None:
        if not self.path.exists():
            self.path.parent.mkdir(exist_ok=True)
            self.path.touch()
            flush_folder(self.path.parent)

    def _incomplete(self) -> ShotseekError:
        return ShotseekError(
            f"The library is incomplete: {self.path} is missing or cut short. `shotseek check` rebuilds it."
        )


def read_stores(library: Path, connection: sqlite3.Connection) -> dict[str, Store]:
    return {row[0]: Store(library, *row) for row in connection.execute("SELECT name, size, generation FROM stores")}


def files_in(library: Path) -> list[Path]:
    """The stores' files, whether the database knows of them or not."""
    return [path for path in (library / FOLDER).glob("*") if _FILE_NAME.fullmatch(path.name)]


def size_of(path: Path) -> int:
    """0 for a file that is not there."""
    with suppress(OSError):
        return path.stat().st_size
    return 0
