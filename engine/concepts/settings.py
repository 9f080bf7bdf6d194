"""How concepts are trained."""

from dataclasses import dataclass

from shotseek.engine.errors import ShotseekError
from shotseek.engine.streams.blocks import PARTS

SYSTEMS = ("baseline", "rows", "text", "source", "svm", "maxent", "auto")
ALL_FEATURES = "".join(PARTS)
MOST_GAUSSIANS = 256


@dataclass(frozen=True, kw_only=True)
class ConceptSettings:
    system: str = "auto"
    features: str = ALL_FEATURES  # any of C, E and T, in any order or case
    gaussians: int = 100  # at most, in a concept's state
    row_gaussians: bool = False

    def __post_init__(self) -> None:
        if self.system not in SYSTEMS:
            raise ShotseekError(f"The system must be one of {', '.join(SYSTEMS)}.")
        letters = set(self.features.upper()) - set(" ,+")
        if not letters or not letters <= set(PARTS):
            raise ShotseekError("The features must be some of C (colour), E (edges) and T (texture), as in CT.")
        if self.gaussians not in range(1, MOST_GAUSSIANS + 1):
            raise ShotseekError(f"A state must have 1 to {MOST_GAUSSIANS} Gaussians.")
        object.__setattr__(self, "features", "".join(letter for letter in PARTS if letter in letters))
