"""Which shots are searched inside, and which stretches of them."""

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.auto.shortlist import all_pieces, scan_pieces
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.ranking import RankedShots
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.spans import seconds_of

TAKE_SECONDS = 20.0
_TAKE, _WELL_LONGER, _LONGER = 3.0, 2.0, 1.25  # times the examples' length


def searched_inside(
    catalogue: Catalogue, examples: Examples, allowed: np.ndarray | None, settings: Settings
) -> np.ndarray | None:
    """Whether each shot is, or None where the ranking is of whole shots alone."""
    if settings.moments is False:
        return None
    usual = float(np.median(seconds_of(catalogue, span_array(examples.positives))))
    ranged = not set(examples.ranges).isdisjoint(examples.positives)
    least = (
        _LONGER * usual if settings.moments else _WELL_LONGER * usual if ranged else max(_TAKE * usual, TAKE_SECONDS)
    )
    if not examples.ranges and catalogue.derived("longest", catalogue.seconds.max) <= least:
        return None
    inside = catalogue.seconds > least
    inside[examples.marked_rows] = False
    inside[[row for span in examples.ranges for row in catalogue.rows_under(span)]] = True
    inside &= (np.diff(Pieces.of(catalogue).bounds) > 0) & (True if allowed is None else allowed)
    return inside if ranged or inside.any() else None


def stretches_of(ranked: RankedShots, inside: np.ndarray, most: int) -> np.ndarray:
    """Spans that hold at most `most` pieces: the best by the first stage, each with its neighbours."""
    assert ranked.scan is not None
    pieces = Pieces.of(ranked.catalogue)
    found, owners = all_pieces(pieces, np.sort(ranked.rows[inside[ranked.rows]][:most]))
    if len(found) > most:
        own = scan_pieces(pieces, found, ranked.scan)
        near, joined = own.copy(), np.flatnonzero(np.diff(owners) == 0)
        near[joined] = np.maximum(near[joined], own[joined + 1])
        near[joined + 1] = np.maximum(near[joined + 1], own[joined])
        kept = np.sort(np.argpartition(-near, most)[:most])
        found, owners = found[kept], owners[kept]
    firsts = np.flatnonzero((np.diff(found, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0))
    spans = pieces.spans(found[firsts])
    spans["end"] = pieces.spans(found[np.append(firsts, len(found))[1:] - 1])["end"]
    return spans
