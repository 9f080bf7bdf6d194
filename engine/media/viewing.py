"""How a player keeps up with a picture that is slow to decode."""

from collections.abc import Callable
from dataclasses import dataclass

LARGE_PIXELS = 1_500_000  # a smaller picture is decoded whole, and on the processor


@dataclass(frozen=True)
class Viewing:
    """Both are asked before each packet, on the thread that decodes."""

    is_late: Callable[[], bool]
    check: Callable[[], None]  # raises where the frames are no longer wanted


class Skipping:
    """Which packets may go undecoded, as long as no other frame is predicted from them, after a seek to a stamp."""

    def __init__(self, viewing: Viewing, target: int) -> None:
        self._viewing, self._target, self._nearest = viewing, target, -(1 << 63)

    def may_skip(self, stamp: int) -> bool:
        """The frame on show at the target is always decoded. A later one's time goes to the frame before it."""
        self._viewing.check()
        if stamp > self._target:
            return self._viewing.is_late()
        self._nearest = max(self._nearest, stamp)
        return stamp < self._nearest
