"""What streams are computed from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from shotseek.engine.media.keyframes import choose_described, choose_keyframes
from shotseek.engine.media.pieces import Sample
from shotseek.engine.streams.flow import Movement

SOUND_RATE = 16_000

Found = TypeVar("Found")


@dataclass(frozen=True)
class Material(Movement):
    """One piece, with its flow and its keyframes. Each is worked out once, and only if a stream asks for it."""

    vocabulary: bytes = b""  # the library's, as it is stored
    last_keyframe: int = -1  # the time of the one before this piece: a frame may be held for many pieces
    sound: np.ndarray | None = None  # through its steps, where the video has any
    _shared: dict[Callable, Any] = field(default_factory=dict, compare=False)

    def once(self, compute: Callable[["Material"], Found]) -> Found:
        """For what two streams both need."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]

    @cached_property
    def keyframes(self) -> list[Sample]:
        return [sample for sample in choose_keyframes(self.piece) if sample.time > self.last_keyframe]

    @cached_property
    def described(self) -> list[Sample]:
        """The keyframes that get features, about one in 2.5 s."""
        return choose_described(self.piece, self.keyframes)
