"""Files that only grow, holding features and thumbnails. The database says how much of each counts.

Bytes are on the disk before the transaction that records them, so a kill leaves at most an
unrecorded tail, which the next append writes over.
"""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.features.streams import STREAMS
from shotseek.engine.media import keyframes

FOLDER = "stores"
FEATURE_TYPE = np.dtype("<f2")
KEYFRAMES = f"keyframes-v{keyframes.VERSION}"


def stream_store(stream: str) -> str:
    """A store's name carries the version of the code that fills it."""
    return f"{stream}-v{STREAMS[stream].version}"


def current_stores() -> list[str]:
    return [KEYFRAMES, *map(stream_store, STREAMS)]


def feature_bytes(values: np.ndarray) -> bytes:
    largest = float(np.finfo(FEATURE_TYPE).max)
    return np.clip(np.nan_to_num(values), -largest, largest).astype(FEATURE_TYPE).tobytes()


@dataclass(frozen=True)
class Store:
    library: Path
    name: str
    size: int  # recorded bytes

    @property
    def path(self) -> Path:
        return self.library / FOLDER / self.name

    def append(self, source: BinaryIO) -> "Store":
        """The store as it will be once the caller records it."""
        self._check()
        self.path.parent.mkdir(exist_ok=True)
        self.path.touch()
        with self.path.open("r+b") as file:
            file.seek(self.size)
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
            return Store(self.library, self.name, file.tell())

    def mapped(self) -> np.ndarray:
        """The recorded bytes, read from the disk only when touched."""
        self._check()
        return np.asarray(np.memmap(self.path, mode="r", shape=self.size)) if self.size else np.empty(0, "u1")

    def _check(self) -> None:
        if self.size and not (self.path.is_file() and self.path.stat().st_size >= self.size):
            raise ShotseekError(f"The library is incomplete: {self.path} is missing or cut short.")
