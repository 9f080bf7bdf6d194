"""The spans that a search weighs: moments, and whole shots."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.spans import rows_holding, seconds_of, shot_spans


@dataclass(frozen=True)
class Candidates:
    """The moments come first. A whole shot is held as its row alone, since there may be millions."""

    catalogue: Catalogue
    moments: np.ndarray  # SPAN_TYPE
    moment_faces: np.ndarray  # whether each shows a frontal face
    shots: np.ndarray  # rows

    def __len__(self) -> int:
        return len(self.moments) + len(self.shots)

    def spans(self, places: np.ndarray) -> np.ndarray:
        spans, own = shot_spans(self.catalogue, self.rows(places)), places < len(self.moments)
        spans[own] = self.moments[places[own]]
        return spans

    def rows(self, places: np.ndarray) -> np.ndarray:
        """Of the shots that they are in."""
        if not len(self.moments):
            return places if len(self.shots) == len(self.catalogue.shots) else self.shots[places]
        rows, own = np.empty(len(places), np.int64), places < len(self.moments)
        rows[own] = rows_holding(self.catalogue, self.moments[places[own]])
        rows[~own] = self.shots[places[~own] - len(self.moments)]
        return rows

    def faces(self, places: np.ndarray) -> np.ndarray:
        faces, own = self.catalogue.shots["face"][self.rows(places)], places < len(self.moments)
        faces[own] = self.moment_faces[places[own]]
        return faces

    @property
    def seconds(self) -> np.ndarray:
        return np.append(seconds_of(self.catalogue, self.moments), self.catalogue.seconds[self.shots])

    def keeping(self, kept: np.ndarray) -> "Candidates":
        """Those under a mask."""
        moments, shots = np.split(kept, [len(self.moments)])
        return Candidates(self.catalogue, self.moments[moments], self.moment_faces[moments], self.shots[shots])
