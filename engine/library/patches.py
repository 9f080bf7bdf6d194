"""What shot edits have changed in a video's part of each store.

An edit appends only the rows that it made, and a record of which rows they stand in for. Each record points to
the one before it, and the video's extent in the store of patches is the latest.
"""

import zlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError

with deferred_imports():
    import json

PATCHES = "patches-v1"

Place = tuple[int, int]  # an offset and a size


@dataclass(frozen=True)
class Splice:
    """In bytes. `at` counts from the start of the video's own, as the splices before it left them."""

    at: int
    replaced: int
    offset: int  # of the new bytes, in the same store
    size: int
    checksum: int


def record_of(splices: Mapping[str, Splice], earlier: Place | None) -> bytes:
    """Compressed, which gives it a checksum too."""
    return zlib.compress(json.dumps([earlier, {store: astuple(each) for store, each in splices.items()}]).encode())


def read_splices(records: np.ndarray, latest: Place | None) -> dict[str, list[Splice]]:
    """By store, in the order made."""
    splices: dict[str, list[Splice]] = {}
    while latest:
        try:
            latest, changes = json.loads(zlib.decompress(records[latest[0] :][: latest[1]].data))
        except zlib.error as error:
            raise ShotseekError("The features of edited shots are damaged. `shotseek check` rebuilds them.") from error
        for store, values in changes.items():
            splices.setdefault(store, []).insert(0, Splice(*values))
    return splices


def spliced(rows: np.ndarray, splices: list[Splice], row_bytes: int) -> np.ndarray:
    """Where a video's rows lie in a store now, from where they lay when it was indexed."""
    for splice in splices:
        at, replaced, first, count = (
            each // row_bytes for each in (splice.at, splice.replaced, splice.offset, splice.size)
        )
        rows = np.concatenate([rows[:at], np.arange(first, first + count), rows[at + replaced :]])
    return rows
