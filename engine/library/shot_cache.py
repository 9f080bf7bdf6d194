"""A copy of the sorted shot table, so that a large library opens at once. Deleting it loses nothing."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from shotseek.engine.library.disks import flush

LEAST_SHOTS = 20_000  # fewer are read from the database as quickly


def load(folder: Path, revision: int) -> np.ndarray | None:
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(_path(folder, revision), mmap_mode="r"))
    return None


def save(folder: Path, revision: int, shots: np.ndarray) -> None:
    path = _path(folder, revision)
    with suppress(OSError):
        discard(folder, but=path)
        if len(shots) >= LEAST_SHOTS and not path.exists():
            unfinished = folder / "shots-unfinished.npy"
            with unfinished.open("wb") as file:
                np.save(file, shots)
                file.flush()
                flush(file.fileno())
            unfinished.replace(path)


def discard(folder: Path, but: Path | None = None) -> None:
    for old in set(folder.glob("shots-*.npy")) - {but}:
        old.unlink()


def _path(folder: Path, revision: int) -> Path:
    return folder / f"shots-{revision}.npy"
