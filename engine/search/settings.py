"""How a search by example is done."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from shotseek.engine.boxes import Region
from shotseek.engine.errors import ShotseekError
from shotseek.engine.search.conditions import listed_conditions
from shotseek.engine.search.fields import checked
from shotseek.engine.streams.local.vocabulary import STEP_SIZE
from shotseek.engine.streams.registry import STREAMS, shares, single_streams

METHODS = ("auto", "modified", "fisher", "linear", "rbf")
_CONTRADICTED: dict[str, dict[str, Any]] = {
    "stream": {"weights": {}},
    "no_faces": {"only_faces": False},
    "only_faces": {"no_faces": False},
}
MOST_STATES = 8
MOST_GAUSSIANS = 32


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What is left as None is chosen for each query by auto, and is the paper's value for the other methods."""

    method: str = "auto"
    stream: str | None = None
    states: int | None = None
    c: float | None = None
    no_faces: bool = False
    only_faces: bool = False
    min_seconds: float = 0.0
    max_seconds: float | None = None
    zone: str | None = None  # a box, in which something must move
    where: Sequence[str] = field(default_factory=list, hash=False)  # conditions, which must all hold

    # For auto only
    weights: Mapping[str, float] = field(default_factory=dict)  # fixed shares; the other streams get the rest
    dimensions: int | None = None
    candidates: int = 1000
    moments: bool | None = None  # whether to find the matching spans inside shots

    # For the paper's score kernels only
    gaussians: int = 4
    negative_gaussians: int = 2
    covariance_gradients: bool = False
    diagonal_information: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "where", listed_conditions(self.where))  # a list, as it is when read back from JSON
        for condition in self.where:
            checked(condition)
        _require(self.method in METHODS, f"The method must be one of {', '.join(METHODS)}")
        _require(self.stream in (None, *single_streams()), f"The stream must be one of {', '.join(single_streams())}")
        _require(self.states in (None, *range(1, MOST_STATES + 1)), f"There must be 1 to {MOST_STATES} states")
        _require(self.c is None or 0 < self.c < math.inf, "C must be a number above 0")
        _require(0 <= self.min_seconds < math.inf, "The minimum length must be 0 seconds or more")
        _require(self.max_seconds is None or self.max_seconds > 0, "The maximum length must be above 0 seconds")
        _require(not (self.no_faces and self.only_faces), "Ask for shots with faces or without them, not both")
        _require(set(self.weights) <= set(self.weighted), f"A weight must be for one of {', '.join(self.weighted)}")
        _require(all(0 <= share <= 1 for share in self.weights.values()), "A weight must be a share from 0 to 1")
        _require(sum(self.weights.values()) < 1.001, "The weights must not add up to more than 1")
        _require(any(self.weights.get(name, 1) for name in self.weighted), "At least one weight must be above 0")
        _require(self.dimensions in (None, *range(1, STEP_SIZE + 1)), f"There must be 1 to {STEP_SIZE} dimensions")
        if self.zone is not None:
            Region.parsed(self.zone)
        _require(self.candidates >= 1, "There must be at least one candidate")
        for count in (self.gaussians, self.negative_gaussians):
            _require(count in range(1, MOST_GAUSSIANS + 1), f"A state must have 1 to {MOST_GAUSSIANS} Gaussians")

    @property
    def weighted(self) -> tuple[str, ...]:
        """The shares that auto may use."""
        if not self.stream:
            return tuple(shares())
        return STREAMS[self.stream].alone or tuple(share.name for share in STREAMS[self.stream].shares)

    @property
    def filters(self) -> bool:
        return bool(self.no_faces or self.only_faces or self.min_seconds or self.max_seconds or self.where)

    def passing(self, seconds: np.ndarray, faces: np.ndarray) -> np.ndarray:
        """Which shots pass the filters, given their lengths and face flags. A `Filter` sees to `where`."""
        long_enough = (seconds >= self.min_seconds) & (seconds <= (self.max_seconds or math.inf))
        return long_enough & ~np.where(faces, self.no_faces, self.only_faces)

    def overridden(self, **changes: Any) -> "Settings":
        """With these values, and without those of its own that they contradict."""
        giving_way = {key: value for name in changes for key, value in _CONTRADICTED.get(name, {}).items()}
        return replace(self, **giving_way | changes)

    def applies(self, name: str) -> bool:
        """Whether the method makes any use of a field."""
        if name in ("weights", "dimensions", "candidates", "moments"):
            return self.method == "auto"
        if name in ("gaussians", "negative_gaussians", "covariance_gradients", "diagonal_information"):
            return self.method in ("modified", "fisher")
        return name != "states" or self.method not in ("linear", "rbf")


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise ShotseekError(f"{message}.")
