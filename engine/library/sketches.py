"""FAISS indexes of a very large library's scanned stores. Without them, a search scans every row.

A sketch holds a store's first rows, at one bit or so for each value. Stores only grow, so it stays true as footage is
added, edited or removed: the newer rows are its tail, and a row that is no longer used leads nowhere.
"""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.disks import flush
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.scanned import Scanned, scanned_stores
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.progress import Progress
from shotseek.engine.streams.local.local_motion import CODES, STREAM

LEAST_PIECES = 2_000_000  # fewer are scanned exactly about as quickly
LONGEST_TAIL = 1 << 14  # rows, before they are taken in
_MOST_GROUPS, _AXES_A_GROUP, _BITS = 64, 4, 4  # for each group
_TRAINING_ROWS, _TELLING_ROWS, _ROWS_AT_ONCE = 1 << 15, 256, 1 << 16
_NAME = re.compile(r"sketch-(.+)-(\d+)-([0-9a-f]{8})-([0-9a-f]{8})\.faiss")  # store, rows, their checksum, its own


@dataclass(frozen=True)
class Sketch:
    path: Path
    index: Any
    sample: np.ndarray  # some rows, as they are seen
    errors: np.ndarray  # what it loses of them

    @classmethod
    def of(cls, path: Path, data: np.ndarray, scanned: Scanned) -> "Sketch":
        import faiss

        index: Any = faiss.deserialize_index(data)
        turn: Any = faiss.downcast_VectorTransform(index.chain.at(0))
        rows = np.linspace(0, index.ntotal - 1, _TELLING_ROWS).astype(int)
        kept = index.index.reconstruct_batch(rows) @ faiss.vector_to_array(turn.A).reshape(turn.d_out, -1)
        return cls(path, index, sample := scanned.seen(scanned.values[rows]), sample - kept)

    def variances(self, direction: np.ndarray) -> tuple[float, float]:
        """Of the rows' products with it, and of the errors in those."""
        return float((self.sample @ direction).var()), float((self.errors @ direction).var())

    def __len__(self) -> int:
        return self.index.ntotal

    def best(self, direction: np.ndarray, count: int) -> np.ndarray:
        """The rows whose products with it are about the highest."""
        rows = self.index.search(direction[None].astype(np.float32), min(count, len(self)))[1][0]
        return rows[rows >= 0]


def needs_sketches(catalogue: Catalogue) -> bool:
    codes = catalogue.stores.get(store_of(STREAM, CODES, catalogue.vocabulary))
    return codes is not None and codes.size >= LEAST_PIECES * CODES.row_bytes


def sketch_of(catalogue: Catalogue, scanned: Scanned) -> Sketch | None:
    """None if there is none, or it is damaged, or of other rows than the store has now."""
    known: dict[str, Sketch] = catalogue.lasting.setdefault("sketches", {})
    for path in _files(scanned.store.library):
        store, rows, of_rows, own = path.stem.removeprefix("sketch-").rsplit("-", 3)
        if store == scanned.store.path.name and of_rows == _checksum(scanned.values, int(rows)):
            if (found := known.get(scanned.store.name)) and found.path == path:
                return found
            with suppress(OSError):
                if f"{zlib.crc32((data := np.fromfile(path, np.uint8)).data):08x}" == own:
                    known[scanned.store.name] = found = Sketch.of(path, data, scanned)
                    return found
    return None


def update_sketches(library: StoredLibrary, progress: Progress) -> None:
    """Each is written whole or not at all, and those of no more use are deleted. Another program may be at it."""
    catalogue, kept = library.catalogue(), set()
    if not library.database.writable or not (needs_sketches(catalogue) or _files(library.folder)):
        return
    with suppress(Timeout), FileLock(library.folder / "sketch.lock", timeout=0):
        for scanned in scanned_stores(catalogue) if needs_sketches(catalogue) else ():
            sketch = sketch_of(catalogue, scanned)
            if len(scanned.values) - len(sketch or ()) > LONGEST_TAIL:
                kept.add(_write(scanned, _extended(scanned, sketch, progress)))
            elif sketch:
                kept.add(sketch.path)
        for path in set(_files(library.folder)) - kept:
            path.unlink()


def _extended(scanned: Scanned, sketch: Sketch | None, progress: Progress) -> Any:
    import faiss

    # A copy, since a search may be reading it.
    index = faiss.deserialize_index(faiss.serialize_index(sketch.index)) if sketch else _trained(scanned)
    start, end = index.ntotal, len(scanned.values)
    for first in range(start, end, _ROWS_AT_ONCE):
        progress.report("Preparing quick searches", (first - start) / (end - start))
        index.add(scanned.seen(scanned.values[first : first + _ROWS_AT_ONCE]))
    return index


def _trained(scanned: Scanned) -> Any:
    """The main axes are dealt among the groups, so that each has one that matters much and some that matter little."""
    import faiss

    sample = scanned.seen(scanned.values[:: 1 + len(scanned.values) // _TRAINING_ROWS])
    groups = min(_MOST_GROUPS, sample.shape[1] // _AXES_A_GROUP)
    size, axes = groups * _AXES_A_GROUP, np.linalg.eigh(np.cov(sample.T))[1].T[::-1]
    turn = faiss.LinearTransform(sample.shape[1], size, False)
    faiss.copy_array_to_vector(np.float32(axes[np.arange(size).reshape(-1, groups).T.ravel()]).ravel(), turn.A)
    turn.is_trained = True
    index = faiss.IndexPreTransform(turn, faiss.IndexPQFastScan(size, groups, _BITS, faiss.METRIC_INNER_PRODUCT))
    index.train(sample)
    return index


def _write(scanned: Scanned, index: Any) -> Path:
    import faiss

    data, folder = faiss.serialize_index(index).data, scanned.store.library
    unfinished = folder / "sketch-unfinished.faiss"
    name = f"{scanned.store.path.name}-{index.ntotal}-{_checksum(scanned.values, index.ntotal)}-{zlib.crc32(data):08x}"
    try:
        with unfinished.open("wb") as file:
            file.write(data)
            file.flush()
            flush(file.fileno())
        return unfinished.replace(folder / f"sketch-{name}.faiss")
    finally:
        unfinished.unlink(missing_ok=True)


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("sketch-*.faiss") if _NAME.fullmatch(path.name)]


def _checksum(values: np.ndarray, rows: int) -> str | None:
    """Of a few of the first rows. After an older backup is restored, other rows are written in their place."""
    if 0 < rows <= len(values):
        return f"{zlib.crc32(values[np.linspace(0, rows - 1, _TELLING_ROWS).astype(int)].data):08x}"
    return None
