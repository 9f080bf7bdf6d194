"""The first stage: every shot scored by its compact codes."""

from typing import NamedTuple

import numpy as np

from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.rows import Runs
from shotseek.engine.parallel import in_threads
from shotseek.engine.search.auto import loops
from shotseek.engine.search.auto.framings import Framings

_SHOTS_A_TASK = 1 << 17
_PIECES_A_CANDIDATE, _ACTORS_A_CANDIDATE = 3, 6


class Scan(NamedTuple):
    """What the first stage scores by."""

    direction: np.ndarray  # for codes
    extras: np.ndarray = np.empty(0, np.float32)  # added to each piece's score, unless it is empty
    close_extras: np.ndarray = np.empty(0, np.float32)  # the same for each close-up


def scan_shots(framings: Framings, scan: Scan) -> np.ndarray:
    """(shots,) float32: each by its best framing."""
    pieces = framings.pieces
    scores = _scan(pieces.codes, pieces.rows, pieces.bounds, scan.direction, scan.extras)
    if len(framings.close):
        close = _scan(framings.actors.codes, framings.close_rows, framings.bounds, scan.direction, scan.close_extras)
        np.maximum(scores, close, out=scores, where=np.diff(framings.bounds) > 0)
    return scores


def scan_pieces(framings: Framings, which: np.ndarray, scan: Scan) -> np.ndarray:
    """The scores of some pieces, in their own order, each by its best framing."""
    scores = _scan_some(framings.pieces.codes, framings.pieces.rows, which, scan.direction, scan.extras)
    runs = Runs.between(*framings.actors.owners[framings.close].searchsorted([which, which + 1]))
    close = _scan_some(framings.actors.codes, framings.close_rows, runs.numbers(), scan.direction, scan.close_extras)
    np.maximum.at(scores, np.arange(len(which)).repeat(runs.lengths), close)
    return scores


def _scan_some(
    codes: np.ndarray, rows: np.ndarray, which: np.ndarray, direction: np.ndarray, extras: np.ndarray
) -> np.ndarray:
    return _scan(codes, rows[which], np.arange(len(which) + 1), direction, extras[which] if len(extras) else extras)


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
    return _all(pieces.bounds, rows)


def best_framings(framings: Framings, rows: np.ndarray, scan: Scan, zone: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The few most promising frames and close-ups of some shots, and for each, its shot's place in `rows`."""
    pieces, actors = framings.pieces, framings.actors
    wide, close = _all(pieces.bounds, rows), _all(framings.bounds, rows)
    if zone:
        inside = actors.in_zone(zone)[0]
        kept = np.isin(wide[0], actors.owners[inside & ~actors.close]), inside[framings.close[close[0]]]
        wide, close = (wide[0][kept[0]], wide[1][kept[0]]), (close[0][kept[1]], close[1][kept[1]])

    def best(
        codes: np.ndarray, own: np.ndarray, found: np.ndarray, owners: np.ndarray, extras: np.ndarray, most: int
    ) -> tuple[np.ndarray, np.ndarray]:
        within = np.arange(len(owners)) - owners.searchsorted(owners)
        if within.max(initial=0) >= most:
            found = found[np.lexsort((-_scan_some(codes, own, found, scan.direction, extras), owners))]
        return found[within < most], owners[within < most]

    wide = best(pieces.codes, pieces.rows, *wide, scan.extras, _PIECES_A_CANDIDATE)
    close = best(actors.codes, framings.close_rows, *close, scan.close_extras, _ACTORS_A_CANDIDATE)
    return np.append(wide[0], framings.frames + framings.close[close[0]]), np.append(wide[1], close[1])


def _all(bounds: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    runs = Runs.between(bounds[rows], bounds[rows + 1])
    return runs.numbers(), np.repeat(np.arange(len(rows)), runs.lengths)
