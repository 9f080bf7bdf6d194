"""The first stage: every shot scored by its compact codes."""

from typing import NamedTuple

import numpy as np

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.rows import Runs
from shotseek.engine.parallel import in_threads
from shotseek.engine.search.auto import loops
from shotseek.engine.search.auto.framings import Framings

_SHOTS_A_TASK = 1 << 17
_PIECES_A_CANDIDATE, _ACTORS_A_CANDIDATE = 3, 6


class Extras(NamedTuple):
    """What is added to the score of each piece, or of each close-up. It may be nothing."""

    values: np.ndarray = np.empty(0, np.float32)
    known: np.ndarray | None = None  # those that they are for, in order, if not all

    def of(self, which: np.ndarray) -> np.ndarray:
        if not len(self.values):
            return self.values
        return self.values[which if self.known is None else self.known.searchsorted(which)]


class Scan(NamedTuple):
    """What the first stage scores by."""

    direction: np.ndarray  # for codes
    extras: Extras = Extras()
    close_extras: Extras = Extras()


def scan_shots(framings: Framings, scan: Scan, rows: np.ndarray | None = None) -> np.ndarray:
    """float32: for the shots that the scan was made for, or for all, each by its best framing."""

    def scanned(
        codes: np.ndarray, own: np.ndarray, bounds: np.ndarray, extras: Extras, earlier: np.ndarray | None = None
    ) -> np.ndarray:
        if rows is not None:
            runs = Runs.between(bounds[rows], bounds[rows + 1])
            own, bounds = own[runs.numbers()], bounds_of(runs.lengths)
        return _scan(codes, own, bounds, scan.direction, extras.values, earlier)

    scores = scanned(framings.pieces.codes, framings.pieces.rows, framings.pieces.bounds, scan.extras)
    if len(framings.close):
        scanned(framings.actors.codes, framings.close_rows, framings.bounds, scan.close_extras, scores)
    return scores


def scan_pieces(framings: Framings, which: np.ndarray, scan: Scan) -> np.ndarray:
    """The scores of some pieces, in their own order, each by its best framing."""
    scores = _scan_some(framings.pieces.codes, framings.pieces.rows, which, scan.direction, scan.extras)
    runs = Runs.between(*framings.close_owners.searchsorted([which, which + 1]))
    close = _scan_some(framings.actors.codes, framings.close_rows, runs.numbers(), scan.direction, scan.close_extras)
    np.maximum.at(scores, np.arange(len(which)).repeat(runs.lengths), close)
    return scores


def _scan_some(
    codes: np.ndarray, rows: np.ndarray, which: np.ndarray, direction: np.ndarray, extras: Extras
) -> np.ndarray:
    return _scan(codes, rows[which], np.arange(len(which) + 1), direction, extras.of(which))


def _scan(
    codes: np.ndarray,
    rows: np.ndarray,
    bounds: np.ndarray,
    direction: np.ndarray,
    extras: np.ndarray,
    earlier: np.ndarray | None = None,
) -> np.ndarray:
    """It raises any `earlier` scores in place."""
    unit = float(np.abs(direction).max()) / 32_000 or 1.0  # 256 such values times a byte cannot overflow 32 bits
    whole, added = np.rint(direction / unit).astype(np.int16), extras.astype(np.float32, copy=False)
    scores = np.empty(len(bounds) - 1, np.float32) if earlier is None else earlier

    def scan(first: int) -> None:
        part = scores[first : first + _SHOTS_A_TASK]
        loops.scan(codes, rows, bounds[first:], whole, unit, added, part, earlier is not None)

    list(in_threads(scan, range(0, len(scores), _SHOTS_A_TASK)))
    return scores


def best_framings(framings: Framings, rows: np.ndarray, scan: Scan, zone: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The few most promising frames and close-ups of some shots, and for each, its shot's place in `rows`."""
    pieces, actors = framings.pieces, framings.actors
    wide, close = members(pieces.bounds, rows), members(framings.bounds, rows)
    if zone:
        inside = actors.in_zone(zone)[0]
        kept = np.isin(wide[0], actors.owners[inside & ~actors.close]), inside[framings.close[close[0]]]
        wide, close = (wide[0][kept[0]], wide[1][kept[0]]), (close[0][kept[1]], close[1][kept[1]])

    def best(
        codes: np.ndarray, own: np.ndarray, found: np.ndarray, owners: np.ndarray, extras: Extras, most: int
    ) -> tuple[np.ndarray, np.ndarray]:
        within = np.arange(len(owners)) - owners.searchsorted(owners)
        if within.max(initial=0) >= most:
            found = found[np.lexsort((-_scan_some(codes, own, found, scan.direction, extras), owners))]
        return found[within < most], owners[within < most]

    wide = best(pieces.codes, pieces.rows, *wide, scan.extras, _PIECES_A_CANDIDATE)
    close = best(actors.codes, framings.close_rows, *close, scan.close_extras, _ACTORS_A_CANDIDATE)
    return np.append(wide[0], framings.frames + framings.close[close[0]]), np.append(wide[1], close[1])


def members(bounds: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pieces or close-ups of some shots, by their bounds, and for each, its shot's place in `rows`."""
    runs = Runs.between(bounds[rows], bounds[rows + 1])
    return runs.numbers(), np.repeat(np.arange(len(rows)), runs.lengths)
