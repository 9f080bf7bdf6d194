"""Which of the best hits are copies or near duplicates of better ones."""

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.spans import rows_holding, seconds_of, shot_spans
from shotseek.engine.search.teaching import shot_directions

MOST_HITS = 500
_SAME_CODE, _SAME_SCENE, _SAME_LENGTH = 0.8, 0.8, 0.8  # two cosines, and a ratio


def originals(catalogue: Catalogue, spans: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """For each, the place of the first that it repeats, or its own. Those under the mask repeat nothing."""
    seconds, rows = seconds_of(catalogue, spans), rows_holding(catalogue, spans)
    contents = np.unique(
        [catalogue.videos[each].source.fingerprint for each in spans["video_id"].tolist()], return_inverse=True
    )[1]
    common = np.minimum.outer(spans["end"], spans["end"]) - np.maximum.outer(spans["start"], spans["start"])
    same = (contents[:, None] == contents) & (common > _SAME_LENGTH * (spans["end"] - spans["start"]))
    if catalogue.vocabulary and len(whole := np.flatnonzero(spans == shot_spans(catalogue, rows))):
        codes, scenes = shot_directions(catalogue, rows[whole])
        own = seconds[whole]
        alike = (codes @ codes.T >= _SAME_CODE) & (scenes @ scenes.T >= _SAME_SCENE)
        # One camera that sees much the same again is seeing another event.
        elsewhere = spans["video_id"][whole, None] != spans["video_id"][whole]
        same[np.ix_(whole, whole)] |= (
            alike & elsewhere & (np.minimum.outer(own, own) >= _SAME_LENGTH * np.maximum.outer(own, own))
        )
    found = np.arange(len(spans))
    for place in np.flatnonzero(np.tril(same, -1).any(axis=1) & ~apart):
        leading = np.flatnonzero(same[place, :place] & (found[:place] == np.arange(place)))
        found[place] = leading[0] if len(leading) else place
    return found
