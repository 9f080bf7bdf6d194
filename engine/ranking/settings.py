"""How a search by example is done."""

import math
from dataclasses import dataclass

from shotseek.engine.errors import ShotseekError
from shotseek.engine.features.streams import STREAMS

METHODS = ("auto", "modified", "fisher", "linear", "rbf")
MOST_STATES = 8
MOST_GAUSSIANS = 32


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's, but for the filters, which are off."""

    method: str = "auto"
    stream: str = "motion"
    states: int = 2
    gaussians: int = 4
    negative_gaussians: int = 2
    c: float = 8000.0
    covariance_gradients: bool = False
    diagonal_information: bool = False
    no_faces: bool = False
    min_seconds: float = 0.0

    def __post_init__(self) -> None:
        _require(self.method in METHODS, f"The method must be one of {', '.join(METHODS)}")
        _require(self.stream in STREAMS, f"The stream must be one of {', '.join(STREAMS)}")
        _require(self.states in range(1, MOST_STATES + 1), f"There must be 1 to {MOST_STATES} states")
        for count in (self.gaussians, self.negative_gaussians):
            _require(count in range(1, MOST_GAUSSIANS + 1), f"A state must have 1 to {MOST_GAUSSIANS} Gaussians")
        _require(0 < self.c < math.inf, "C must be a number above 0")
        _require(0 <= self.min_seconds < math.inf, "The minimum length must be 0 seconds or more")


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise ShotseekError(f"{message}.")
