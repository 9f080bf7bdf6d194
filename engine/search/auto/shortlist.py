"""The first stage: every shot scored by its compact codes."""

from typing import NamedTuple

import numpy as np

from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.rows import Runs
from shotseek.engine.parallel import in_threads
from shotseek.engine.search.auto import loops

_SHOTS_A_TASK = 1 << 17
_PIECES_A_CANDIDATE = 3


class Scan(NamedTuple):
    """What the first stage scores by."""

    direction: np.ndarray  # for codes
    extras: np.ndarray = np.empty(0, np.float32)  # added to each piece's score, unless it is empty


def scan_shots(pieces: Pieces, scan: Scan) -> np.ndarray:
    """(shots,) float32"""
    return _scan(pieces.codes, pieces.rows, pieces.bounds, *scan)


def scan_pieces(pieces: Pieces, which: np.ndarray, scan: Scan) -> np.ndarray:
    """The scores of some pieces, in their own order."""
    extras = scan.extras[which] if len(scan.extras) else scan.extras
    return _scan(pieces.codes, pieces.rows[which], np.arange(len(which) + 1), scan.direction, extras)


def _scan(
    codes: np.ndarray, rows: np.ndarray, bounds: np.ndarray, direction: np.ndarray, extras: np.ndarray
) -> np.ndarray:
    # 256 of the direction's values times a byte, and an extra, cannot overflow 32 bits.
    unit = max(float(np.abs(direction).max()) / 32_000, float(np.abs(extras).max(initial=0)) / 1e9) or 1.0
    whole, added = np.rint(direction / unit).astype(np.int16), (extras / unit).astype(np.int32)
    scores = np.empty(len(bounds) - 1, np.float32)

    def scan(first: int) -> None:
        loops.scan(codes, rows, bounds, whole, added, first, unit, scores[first : first + _SHOTS_A_TASK])

    list(in_threads(scan, range(0, len(scores), _SHOTS_A_TASK)))
    return scores


def all_pieces(pieces: Pieces, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pieces of some shots, and for each, its shot's place in `rows`."""
    runs = Runs.between(pieces.bounds[rows], pieces.bounds[rows + 1])
    return runs.numbers(), np.repeat(np.arange(len(rows)), runs.lengths)


def best_pieces(pieces: Pieces, rows: np.ndarray, scan: Scan) -> tuple[np.ndarray, np.ndarray]:
    """As `all_pieces`, but only the few most promising of each shot."""
    found, owners = all_pieces(pieces, rows)
    within = found - pieces.bounds[rows][owners]
    if within.max(initial=0) >= _PIECES_A_CANDIDATE:
        found = found[np.lexsort((-scan_pieces(pieces, found, scan), owners))]
    return found[within < _PIECES_A_CANDIDATE], owners[within < _PIECES_A_CANDIDATE]
