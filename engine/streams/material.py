"""What streams are computed from."""

from dataclasses import dataclass
from functools import cached_property

from shotseek.engine.media.keyframes import choose_described, choose_keyframes
from shotseek.engine.media.pieces import Sample
from shotseek.engine.streams.flow import Movement


@dataclass(frozen=True)
class Material(Movement):
    """One piece, with its flow and its keyframes. Each is worked out once, and only if a stream asks for it."""

    vocabulary: bytes = b""  # the library's, as it is stored
    last_keyframe: int = -1  # the time of the one before this piece: a frame may be held for many pieces

    @cached_property
    def keyframes(self) -> list[Sample]:
        return [sample for sample in choose_keyframes(self.piece) if sample.time > self.last_keyframe]

    @cached_property
    def described(self) -> list[Sample]:
        """The keyframes that get features, about one in 2.5 s."""
        return choose_described(self.piece, self.keyframes)
