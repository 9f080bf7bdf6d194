"""Before the first stage, in a very large library: the shots that are worth scanning, by its sketches."""

from collections.abc import Mapping

import numpy as np

from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.scanned import UNUSED, Scanned, scanned_stores
from shotseek.engine.library.sketches import Sketch, needs_sketches, sketch_of
from shotseek.engine.parallel import in_threads
from shotseek.engine.search.request import Request
from shotseek.engine.search.spans import rows_holding

_ROWS_A_CANDIDATE = 24  # from each store
_MOST_LOST = 0.5  # of the scores' variance. A search by a stream that is faint in the codes may lose more.
_MOST = 0.1  # of the pieces. Picking out more takes longer than scanning all.


def likely_shots(request: Request, directions: Mapping[str, np.ndarray], allowed: np.ndarray) -> np.ndarray | None:
    """A mask of the allowed ones that are among the best by any one store, or that the person has spoken of.

    None where all should be scanned.
    """
    catalogue, candidates = request.catalogue, request.settings.candidates
    stores = (
        [each for each in scanned_stores(catalogue) if each.share in directions] if needs_sketches(catalogue) else []
    )
    if not stores or not set(directions) <= {each.share for each in stores}:
        return None
    sketches, most = [sketch_of(catalogue, each) for each in stores], _MOST * len(stores[0].values)
    wanted, share = _ROWS_A_CANDIDATE * candidates, np.count_nonzero(allowed) / len(allowed)
    tails = sum(len(each.values) - len(sketch or ()) for each, sketch in zip(stores, sketches, strict=True))
    if tails > most or wanted > most * share:
        return None
    variances = [own.variances(directions[each.share]) for each, own in zip(stores, sketches, strict=True) if own]
    if sum(errors - _MOST_LOST * scores for scores, errors in variances) > 0:
        return None

    def best(scanned: Scanned, sketch: Sketch | None) -> np.ndarray:
        """It asks for more while the filters, or removed footage, leave too few."""
        count, shots = int(wanted / share), scanned.shots[:0]
        while sketch:
            shots = scanned.shots[sketch.best(directions[scanned.share], count)]
            shots = shots[(shots != UNUSED) & allowed[shots]]
            if 2 * len(shots) >= wanted or count >= len(sketch):
                break
            count *= 4
        return np.append(shots, (tail := scanned.shots[len(sketch or ()) :])[tail != UNUSED])

    found = np.zeros(len(allowed), bool)
    spoken_of = request.examples.marked_rows, rows_holding(catalogue, span_array(request.verdicts.coded.having))
    for shots in (*spoken_of, *in_threads(lambda pair: best(*pair), zip(stores, sketches, strict=True))):
        found[shots] = allowed[shots]
    return found
