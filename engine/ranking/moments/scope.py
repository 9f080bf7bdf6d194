"""Which shots are searched inside, and which stretches of them."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.ranking.auto.shortlist import all_pieces
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.settings import Settings
from shotseek.engine.ranking.spans import seconds_of

_TAKE_SECONDS = 20.0
_TAKE, _WELL_LONGER, _LONGER = 3.0, 2.0, 1.25  # times the examples' length


@dataclass(frozen=True)
class Scope:
    inside: np.ndarray  # (shots,): whether each is searched inside

    @classmethod
    def of(
        cls, catalogue: Catalogue, examples: Examples, allowed: np.ndarray | None, settings: Settings
    ) -> "Scope | None":
        """None where the ranking is of whole shots alone."""
        if settings.moments is False:
            return None
        usual = float(np.median(seconds_of(catalogue, span_array(examples.positives))))
        least = max(_TAKE_SECONDS, _TAKE * usual)
        if ranged := any(span in examples.ranges for span in examples.positives):
            least = _WELL_LONGER * usual
        if settings.moments:
            least = _LONGER * usual
        if not examples.ranges and catalogue.derived("longest", lambda: catalogue.seconds.max()) <= least:
            return None
        inside = catalogue.seconds > least
        inside[examples.marked_rows] = False
        inside[[row for span in examples.ranges for row in catalogue.rows_under(span)]] = True
        inside &= np.diff(Pieces.of(catalogue).bounds) > 0
        inside &= True if allowed is None else allowed
        return cls(inside) if ranged or inside.any() else None

    def stretches(self, pieces: Pieces, rows: np.ndarray, direction: np.ndarray, most: int) -> np.ndarray:
        """Spans of at most `most` pieces: the best by the first stage, each with its neighbours. `rows` are ranked."""
        rows = np.sort(rows[self.inside[rows]][:most])
        found, owners = all_pieces(pieces, rows)
        if len(found) > most:
            own = pieces.codes[pieces.rows[found]] @ direction
            near, joined = own.copy(), np.flatnonzero(np.diff(owners) == 0)
            near[joined] = np.maximum(near[joined], own[joined + 1])
            near[joined + 1] = np.maximum(near[joined + 1], own[joined])
            kept = np.sort(np.argsort(-near, kind="stable")[:most])
            found, owners = found[kept], owners[kept]
        firsts = np.flatnonzero((np.diff(found, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0))
        spans = pieces.spans(found[firsts])
        spans["end"] = pieces.spans(found[np.append(firsts, len(found))[1:] - 1])["end"]
        return spans
