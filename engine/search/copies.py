"""Which of the best hits are copies or near duplicates of better ones."""

import numpy as np

from shotseek.engine.library.actors import NOBODY
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.auto.space import Space
from shotseek.engine.search.spans import rows_holding, seconds_of, shot_spans
from shotseek.engine.search.teaching import shot_directions
from shotseek.engine.streams import sound

MOST_HITS = 500
_SAME_CODE, _SAME_SCENE, _SAME_LENGTH = 0.8, 0.8, 0.8  # two cosines, and a ratio
_OTHER_SOUND, _SILENT = 0.3, 0.05  # square lengths


def originals(catalogue: Catalogue, spans: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """For each, the place of the first that it repeats, or its own. Those under the mask repeat nothing."""
    rows = rows_holding(catalogue, spans)
    shots, lengths = shot_spans(catalogue, rows), seconds_of(catalogue, spans)
    starts = catalogue.seconds_in(spans["video_id"], spans["start"] - shots["start"])
    common = np.minimum.outer(starts + lengths, starts + lengths) - np.maximum.outer(starts, starts)
    same = _same_shots(catalogue, rows) & (common >= _SAME_LENGTH * np.maximum.outer(lengths, lengths))
    found = np.arange(len(spans))
    for place in np.flatnonzero(np.tril(same, -1).any(axis=1) & ~apart):
        leading = np.flatnonzero(same[place, :place] & (found[:place] == np.arange(place)))
        found[place] = leading[0] if len(leading) else place
    return found


def _same_shots(catalogue: Catalogue, rows: np.ndarray) -> np.ndarray:
    """(rows, rows): whether they are of equal files, or look and sound alike."""
    shots, seconds = shot_spans(catalogue, rows), catalogue.seconds[rows]
    ids, files = shots["video_id"], [catalogue.videos[each].source.fingerprint for each in shots["video_id"].tolist()]
    contents = np.unique(files, return_inverse=True)[1]
    same = np.equal.outer(contents, contents) & np.equal.outer(shots["start"], shots["start"])
    if not catalogue.vocabulary or not len(rows):
        return same
    codes, scenes = shot_directions(catalogue, rows)
    alike = (codes @ codes.T >= _SAME_CODE) & (scenes @ scenes.T >= _SAME_SCENE)
    alike &= np.minimum.outer(seconds, seconds) >= _SAME_LENGTH * np.maximum.outer(seconds, seconds)
    alike &= np.not_equal.outer(ids, ids)  # one camera that sees much the same again is seeing another event
    space = Space.of(catalogue)
    for heard in space.pooled_vectors(shots, np.full(len(rows), NOBODY), [sound.STREAM.name]).values():
        squares = np.square(heard).sum(axis=1)  # a silent proxy is still a copy
        apart = np.add.outer(squares, squares) - 2 * heard @ heard.T
        alike &= (apart < _OTHER_SOUND) | (np.minimum.outer(squares, squares) < _SILENT)
    return same | alike
